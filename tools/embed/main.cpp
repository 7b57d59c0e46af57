// Build step: turns the files under rules/ into C++ tables that the binary uses in place.
//   embed catalog OUT ACTIONS POLICIES
//   embed documents OUT ROOT FILE...
//   embed files OUT ROOT FILE...

#include <fstream>
#include <iomanip>
#include <iostream>
#include <span>
#include <vector>

#include "embed.h"
#include "rolecall/fs/disk.h"

void write_literal(std::ostream& out, std::string_view bytes) {
  out << '"';
  for (const char c : bytes) {
    if (c < ' ' || c > '~' || c == '"' || c == '\\' || c == '?') {
      out << '\\' << std::oct << std::setw(3) << std::setfill('0')
          << int{static_cast<unsigned char>(c)} << std::dec;
    } else {
      out << c;
    }
  }
  out << '"';
}

namespace {

void write_files(std::ostream& out, const std::string& root, std::span<const std::string> paths) {
  out << "#include \"rolecall/text/embedded.h\"\nnamespace rolecall {\n"
      << "constexpr EmbeddedFile kFiles[] = {\n";
  for (const std::string& path : paths) {
    out << '{';
    write_literal(out, std::string_view(path).substr(root.size() + 1));
    out << ',';
    write_literal(out, rolecall::read_file(path));
    out << "},\n";
  }
  out << "};\nconstinit const std::span<const EmbeddedFile> kEmbeddedFiles = kFiles;\n}\n";
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> args(argv + 1, argv + argc);
  std::ofstream out(args.at(1));
  if (args.at(0) == "catalog") {
    write_catalog(out, args.at(2), args.at(3));
  } else if (args.at(0) == "documents") {
    write_documents(out, args.at(2), std::span(args).subspan(3));
  } else {
    write_files(out, args.at(2), std::span(args).subspan(3));
  }
  return out.flush() ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << "embed: " << error.what() << '\n';
  return 1;
}
