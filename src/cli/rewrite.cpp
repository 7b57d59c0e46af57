// Runs `rolecall split` and `rolecall generate`. Policies go to standard output or to `--out-dir`,
// and remarks to standard error.

#include "rolecall/commands/rewrite.h"

#include <array>

#include "commands.h"
#include "rolecall/fs/repository.h"
#include "rolecall/fs/write.h"
#include "rolecall/report/report.h"
#include "rolecall/text/format.h"
#include "rolecall/text/strings.h"

namespace rolecall {
namespace {

void remark(const Console& console, const std::vector<std::string>& remarks) {
  for (const std::string& text : remarks) console.err << printable(text) << '\n';
}

std::string stem_of(const std::string& path) {
  const std::string_view name = after_last(path, '/');
  if (path == "-") return "policy";
  return std::string(name.substr(0, name.contains(".json") ? name.find(".json") : name.rfind('.')));
}

void write_halves(const SplitResult& split, const Arguments& arguments, const FileSystem& files,
                  const Console& console) {
  const std::string base = arguments.out_dir + (arguments.out_dir.ends_with('/') ? "" : "/") +
                           stem_of(arguments.check.project.paths[0]);
  const std::array halves = {std::pair(base + "-read.json", &split.reads),
                             std::pair(base + "-write.json", &split.writes)};
  const auto exists = [&](const std::string& spelling) {
    const Path path = files.path(spelling);
    return files.kind(path) != FileKind::Missing || files.target(path) != path;
  };
  for (const auto& [path, text] : halves) {
    refuse_link_out_of_repository(files, path);
    if (!arguments.force && exists(path)) {
      throw Error(format_text("{} exists; --force overwrites it", path));
    }
  }
  make_folder(arguments.out_dir);
  for (const auto& [path, text] : halves) {
    if (!text->empty()) write_file(path, *text);
    const bool stale = text->empty() && exists(path);
    const std::string skipped = format_text("did not write {}, which would allow nothing{}", path,
                                            stale ? "; the file that is there is out of date" : "");
    remark(console, {text->empty() ? skipped : "wrote " + path});
  }
}

}  // namespace

int run_split(const Arguments& arguments, const FileSystem& files, const Console& console) {
  const bool in_two = !arguments.out_dir.empty();
  SplitResult split = split_file(arguments.check.project, files, in_two);
  if (!split.faults.empty()) {
    console.err << text_report({.findings = std::move(split.faults), .files = 1, .policies = 1},
                               false);
    return kFindings;
  }
  if (in_two) {
    write_halves(split, arguments, files, console);
  } else {
    console.out << (console.out_is_terminal ? printable_lines(split.whole) : split.whole);
  }
  remark(console, split.remarks);
  return kClean;
}

int run_generate(const Arguments& arguments, const FileSystem& files, const Console& console) {
  const Generated generated =
      generate_policy(Project(arguments.check.project, files).main_settings());
  console.out << generated.policy;
  remark(console, generated.remarks);
  return kClean;
}

}  // namespace rolecall
