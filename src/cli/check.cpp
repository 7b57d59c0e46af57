#include <array>

#include "commands.h"
#include "rolecall/report/report.h"
#include "rolecall/syntax/file.h"
#include "rolecall/text/say.h"
#include "rolecall/text/strings.h"

namespace rolecall {
namespace {

constexpr auto kFormats = std::to_array<std::string_view>({"text", "json", "sarif"});

struct Destination {
  std::string format;
  std::string path;  // empty: standard output
};

std::vector<Destination> destinations(const Arguments& arguments) {
  std::vector<Destination> all = {{arguments.format, arguments.output}};
  for (const std::string& report : arguments.reports) {
    const std::string_view format = before(report, "=");
    if (after(report, "=").empty())
      throw Error(say("--report {} is not of the form FORMAT=FILE", report));
    if (!contains(kFormats, format))
      throw Error(say("unknown format \"{}\"{}", format, suggestion(format, kFormats)));
    all.push_back({std::string(format), std::string(after(report, "="))});
  }
  return all;
}

std::string render(const Outcome& outcome, std::string_view format, bool colour) {
  if (format == "json") return json_report(outcome);
  if (format == "sarif") return sarif_report(outcome);
  return text_report(outcome, colour);
}

/// Writes the fixed files, or the patch. Returns whether there were any.
bool deliver(const std::vector<FixedFile>& files, const CheckOptions& options, bool as_patch,
             const Console& console) {
  if (as_patch) console.out << patch_report(files, console.out_is_terminal);
  std::optional<std::string> piped;
  if (!as_patch && contains(options.paths, "-")) piped = options.overlay.at(stdin_path(options));
  for (const FixedFile& file : files) {
    if (piped && file.path == stdin_path(options)) {
      piped = file.after;
    } else if (!as_patch) {
      write_file(file.path, file.after);
    }
    for (const std::string& title : file.titles)
      console.err << printable(say("{} {}: {}", as_patch ? "would fix" : "fixed", file.path, title))
                  << '\n';
  }
  if (piped) console.out << *piped;
  return !files.empty();
}

}  // namespace

int run_check(const Arguments& arguments, const Console& console) {
  const std::vector<Destination> reports = destinations(arguments);
  CheckOptions options = arguments.check;
  if (options.paths.empty()) options.paths = {options.stdin_filename.empty() ? "." : "-"};
  const bool piped = contains(options.paths, "-");
  if (piped) options.overlay[stdin_path(options)] = read_file("-");
  options.with_fixes = std::ranges::count(reports, "sarif", &Destination::format) > 0;

  const bool fixing = arguments.fix || arguments.diff;
  const auto [files, outcome] = fixing ? fix_findings(options) : Fixed{.outcome = check(options)};
  const bool patched = fixing && deliver(files, options, arguments.diff, console) && arguments.diff;
  // A patch, or the fixed text, has standard output to itself.
  const bool out_is_taken = arguments.diff || (arguments.fix && piped);

  for (const auto& [format, path] : reports) {
    if (path.empty() || path == "-") {
      (out_is_taken ? console.err : console.out)
          << render(outcome, format, arguments.colour && !out_is_taken);
    } else {
      write_file(path, render(outcome, format, false));
    }
  }
  for (const std::string& error : outcome.errors)
    console.err << "rolecall: " << printable(error) << '\n';
  if (!outcome.errors.empty()) return kFailed;
  const std::optional<Severity> bar = severity_named(arguments.fail_on);
  const auto fails = [&](const Finding& finding) { return bar && finding.severity >= *bar; };
  return (patched && bar) || std::ranges::any_of(outcome.findings, fails) ? kFindings : kClean;
}

int run_rules(const Arguments& arguments, const Console& console) {
  console.out << (arguments.rule.empty() ? rule_list() : rule_page(rule_named(arguments.rule)));
  return kClean;
}

}  // namespace rolecall
