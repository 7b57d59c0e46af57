// Parses the built-in YAML files, such as workload profiles, and writes them as constant `Value`
// trees. Parsing them at each start would take longer than checking a policy.

#include <map>
#include <sstream>

#include "embed.h"
#include "rolecall/fs/disk.h"
#include "rolecall/syntax/parse.h"

namespace {

using rolecall::Value;

class DocumentWriter {
 public:
  explicit DocumentWriter(std::ostream& out) : out_(out) {}

  /// Writes an array that holds `values`, after the arrays for their children, and returns its
  /// name.
  std::string define(std::span<const Value> values) {
    if (values.empty()) return "nullptr";
    if (const auto shared = names_.find(values.data()); shared != names_.end())
      return shared->second;
    std::ostringstream rows;
    for (const Value& value : values) {
      rows << "{.kind = Value::Kind(" << static_cast<int>(value.kind) << "), .text = ";
      write_literal(rows, value.text);
      rows << ", .first_item = " << define(value.items()) << ", .item_count = " << value.item_count
           << ", .key = ";
      write_literal(rows, value.key);
      rows << "},\n";
    }
    const std::string name = "kValues" + std::to_string(names_.size());
    out_ << "constexpr Value " << name << "[] = {\n" << rows.str() << "};\n";
    return names_[values.data()] = name;
  }

 private:
  std::ostream& out_;
  std::map<const Value*, std::string> names_;
};

}  // namespace

void write_documents(std::ostream& out, const std::string& root,
                     std::span<const std::string> paths) {
  out << "#include \"rolecall/syntax/builtin.h\"\nnamespace rolecall {\n";
  DocumentWriter writer(out);
  std::vector<rolecall::SourcePtr> sources;
  std::ostringstream index;
  for (const std::string& path : paths) {
    const rolecall::Source& source =
        *sources.emplace_back(std::make_shared<rolecall::Source>(path, rolecall::read_file(path)));
    index << '{';
    write_literal(index, std::string_view(path).substr(root.size() + 1));
    index << ',' << writer.define({&keep(parse_settings(source), source), 1}) << "},\n";
  }
  out << "constexpr BuiltinDocument kDocuments[] = {\n"
      << index.str() << "};\n"
      << "constinit const std::span<const BuiltinDocument> kBuiltinDocuments = kDocuments;\n}\n";
}
