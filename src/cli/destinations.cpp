// Parses `--report`, and inspects each existing output file to tell an earlier report, which may be
// overwritten, from an input, which may not.

#include "destinations.h"

#include <re2/re2.h>

#include <set>

#include "rolecall/fs/write.h"
#include "rolecall/import/import.h"
#include "rolecall/syntax/parse.h"
#include "rolecall/text/format.h"
#include "rolecall/text/strings.h"

namespace rolecall {
namespace {

/// Whether the text starts as a report does, in any of the formats.
bool is_report(std::string_view start) {
  static const LazyRE2 kReport = {
      R"(\s*\{\s*("version":\s*1,\s*"findings"|"\$schema":\s*"[^"]*sarif|"version":\s*"2\.1\.0")"
      R"(|"runs":)|## rolecall\n|(error|warning|note)\[[a-z-]+\]: )"
      R"(|::(error|warning|notice) file=|skipped |No (findings|policy found))",
      RE2::Latin1};
  re2::StringPiece text(start.data(), start.size());
  return RE2::Consume(&text, *kReport);
}

/// Whether the file holds what a check could read: code, data, a configuration or a baseline.
bool may_be_input(const FileSystem& files, const Path& file, bool was_read) {
  if (files.kind(file) != FileKind::File) return false;
  const std::string& path = file.shown();
  const std::string text = files.read_start(file, size_t{1} << 16);
  const std::string_view content = trim(text);
  if (content.empty() || content == "{}" || is_report(content)) return false;
  if (was_read || after_last(path, '/').starts_with(".git")) return true;
  const bool has_structure = content.find_first_of(":={") != std::string_view::npos;
  return is_terraform_code(path) || looks_like_json(content) || shows_known_format(content) ||
         (has_policy_extension(path) && has_structure);
}

/// The files that the flags and the configuration give to the run, with links resolved.
std::set<Path> given_files(const CheckOptions& options, const FileSystem& files) {
  Project project(options.project, files);
  std::vector<Path> paths = project.main_settings().given_files();
  append(paths, project.inputs());
  for (const std::string& path : {options.project.config, options.baseline, options.write_baseline})
    paths.push_back(files.path(path));
  std::set<Path> targets;
  for (const Path& path : paths) targets.insert(files.target(path));
  return targets;
}

}  // namespace

std::vector<Destination> destinations(const Arguments& arguments) {
  const std::vector<std::string_view> formats = split(kCheckFormats, '|');
  std::vector<Destination> all = {{arguments.format, arguments.output}};
  for (const std::string& report : arguments.reports) {
    const std::string_view format = before(report, "=");
    if (after(report, "=").empty())
      throw Error(format_text("--report {} is not of the form FORMAT=FILE", report));
    if (!contains(formats, format))
      throw Error(format_text("unknown format \"{}\"{}", format, suggestion(format, formats)));
    all.push_back({std::string(format), std::string(after(report, "="))});
  }
  return all;
}

void refuse_overwrites(const std::vector<Destination>& reports, const CheckOptions& options,
                       const Outcome& outcome, const FileSystem& files) {
  std::set<Path> given;
  std::set<Path> written;
  for (const Destination& report : reports) {
    if (report.is_standard_output() || is_stream(report.path)) continue;
    if (given.empty()) given = given_files(options, files);
    const Path path = files.path(report.path);
    const Path real = files.target(path);
    if (!written.insert(real).second)
      throw Error(format_text("two reports would both be written to {}", report.path));
    if (given.contains(real) || real.name().starts_with(".rolecall.y") ||
        may_be_input(files, path, contains(outcome.read_files, real)))
      throw Error(
          format_text("the report would replace {}, which looks like an input file, not an earlier "
                      "report; name another file",
                      report.path));
  }
}

}  // namespace rolecall
