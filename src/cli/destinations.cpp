#include "destinations.h"

#include <re2/re2.h>

#include <filesystem>
#include <set>

#include "rolecall/fs/disk.h"
#include "rolecall/fs/write.h"
#include "rolecall/import/import.h"
#include "rolecall/syntax/parse.h"
#include "rolecall/text/say.h"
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
bool may_be_input(const std::string& path, bool was_read) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) return false;
  const std::string text = read_start(path, size_t{1} << 16);
  const std::string_view content = trim(text);
  if (content.empty() || content == "{}" || is_report(content)) return false;
  if (was_read || after_last(path, '/').starts_with(".git")) return true;
  const bool has_structure = content.find_first_of(":={") != std::string_view::npos;
  return is_terraform_code(path) || looks_like_json(content) || shows_marks(content) ||
         (has_policy_extension(path) && has_structure);
}

/// The files that the flags and the configuration give to the run.
std::vector<std::string> given_files(const CheckOptions& options) {
  const Facts facts = configured_facts(options);
  std::vector<std::string> files = {options.config, options.baseline, options.write_baseline,
                                    facts.boundary};
  for (const auto* more : {&options.paths, &facts.resources, &facts.scp, &facts.variable_files,
                           &facts.workload.workloads})
    files.insert(files.end(), more->begin(), more->end());
  return files;
}

}  // namespace

std::vector<Destination> destinations(const Arguments& arguments) {
  const std::vector<std::string_view> formats = split(kCheckFormats, '|');
  std::vector<Destination> all = {{arguments.format, arguments.output}};
  for (const std::string& report : arguments.reports) {
    const std::string_view format = before(report, "=");
    if (after(report, "=").empty())
      throw Error(say("--report {} is not of the form FORMAT=FILE", report));
    if (!contains(formats, format))
      throw Error(say("unknown format \"{}\"{}", format, suggestion(format, formats)));
    all.push_back({std::string(format), std::string(after(report, "="))});
  }
  return all;
}

void refuse_overwrites(const std::vector<Destination>& reports, const CheckOptions& options,
                       const Outcome& outcome) {
  std::set<std::string> given;
  std::set<std::string> written;
  for (const Destination& report : reports) {
    if (report.is_standard_output() || is_stream(report.path)) continue;
    for (const std::string& file :
         given.empty() ? given_files(options) : std::vector<std::string>())
      given.insert(real_path(file));
    const std::string real = real_path(report.path);
    if (!written.insert(real).second)
      throw Error(say("two reports would both be written to {}", report.path));
    if (given.contains(real) || after_last(real, '/').starts_with(".rolecall.y") ||
        may_be_input(report.path, names_file(outcome.read_files, real)))
      throw Error(say(
          "the report would replace {}, which is an input and no earlier report; name another file",
          report.path));
  }
}

}  // namespace rolecall
