// Runs `rolecall check`, then writes its results: fixes or a patch, the baseline, and each report.

#include <ostream>

#include "commands.h"
#include "destinations.h"
#include "rolecall/commands/baseline.h"
#include "rolecall/fs/overlay.h"
#include "rolecall/fs/write.h"
#include "rolecall/report/report.h"
#include "rolecall/text/format.h"
#include "rolecall/text/strings.h"

namespace rolecall {
namespace {

std::string render(const Outcome& outcome, std::string_view format, bool colour,
                   const FileSystem& files, std::string& remark) {
  if (format == "json") return json_report(outcome);
  if (format == "sarif") {
    SarifReport report = sarif_report(outcome, files);
    remark = std::move(report.remark);
    return std::move(report.text);
  }
  if (format == "github") return github_report(outcome, files);
  if (format == "markdown") return markdown_report(outcome);
  return text_report(outcome, colour);
}

CheckOptions check_options(const Arguments& arguments, const std::vector<Destination>& reports,
                           const Console& console) {
  CheckOptions options = arguments.check;
  options.with_roll_tables = std::ranges::count(reports, "markdown", &Destination::format) > 0;
  options.with_fixes =
      options.with_roll_tables || std::ranges::count(reports, "sarif", &Destination::format) > 0;
  if (console.err_is_terminal) {
    options.project.progress = [&console](size_t done, size_t total) {
      console.err << "\r\x1b[K"
                  << (total == 0 ? "" : format_text("Checked {} of {} files", done, total))
                  << std::flush;
    };
  }
  return options;
}

void tell_fixes(const FixedFile& file, std::string_view verb, const Console& console) {
  for (const std::string& title : file.titles)
    console.err << printable(format_text("{} {}: {}", verb, file.path.shown(), title)) << '\n';
}

void print_patch(const Fixed& fixed, const Console& console) {
  for (const FixedFile& file : fixed.files) {
    const std::string patch = patch_report(file, console.out_is_terminal);
    console.out << patch;
    tell_fixes(file, "would fix", console);
    if (patch.empty())
      console.err << printable(format_text("no patch for {}, as it could reveal a secret or values "
                                           "outside the policy; --fix applies the change",
                                           file.path.shown()))
                  << '\n';
  }
}

/// Writes each fixed file that can be written. The fixed text of standard input is printed instead.
void save_fixes(Fixed& fixed, const CheckOptions& options, const FileSystem& files,
                const Console& console) {
  const Path piped = options.project.piped_file(files);
  Overlay saved(&files);
  std::vector<std::string> errors;
  for (const FixedFile& file : fixed.files) {
    try {
      if (piped && files.target(file.path) == files.target(piped)) {
        saved.set(piped, file.after);
      } else {
        replace_file(file.path.shown(), file.before, file.after);
      }
      tell_fixes(file, "fixed", console);
    } catch (const Error& error) {
      errors.emplace_back(error.what());
    }
  }
  if (piped) console.out << saved.read_all(piped);
  if (errors.empty()) return;
  // Check again, as the files that could not be written still have their findings.
  fixed.outcome = check(options, saved);
  std::ranges::move(errors, std::back_inserter(fixed.outcome.errors));
}

}  // namespace

int run_check(const Arguments& arguments, const FileSystem& files, const Console& console) {
  const std::vector<Destination> reports = destinations(arguments);
  CheckOptions options = check_options(arguments, reports, console);
  if (!arguments.base.empty())
    options.old_findings = findings_at_base(arguments.base, options, files);
  const bool fixing = arguments.fix || arguments.diff;
  Fixed fixed = fixing ? fix_findings(options, files) : Fixed{.outcome = check(options, files)};
  if (!fixing && options.with_fixes) vet_fixes(fixed.outcome, options.project, files);
  refuse_overwrites(reports, options, fixed.outcome, files);
  if (arguments.diff) print_patch(fixed, console);
  if (arguments.fix) save_fixes(fixed, options, files, console);
  for (const std::string& refusal : fixed.refusals) console.err << printable(refusal) << '\n';
  const Outcome& outcome = fixed.outcome;
  if (!options.write_baseline.empty()) write_baseline(options.write_baseline, outcome, files);

  // If standard output carries a patch or the fixed text, the report goes to standard error.
  const bool out_is_taken =
      arguments.diff || (arguments.fix && contains(options.project.paths, "-"));
  std::string remark;
  for (const Destination& report : reports) {
    const auto& [format, path] = report;
    if (report.is_standard_output()) {
      (out_is_taken ? console.err : console.out)
          << render(outcome, format, arguments.colour && !out_is_taken, files, remark);
    } else {
      console.out.flush();  // the path may lead to standard output too
      write_file(path, render(outcome, format, false, files, remark));
    }
  }
  if (!remark.empty()) console.err << remark << '\n';
  for (const std::string& error : outcome.errors)
    console.err << "rolecall: " << printable(error) << '\n';
  if (!outcome.errors.empty()) return kFailed;
  const bool would_change = arguments.diff && !fixed.files.empty() && options.fail_on != "never";
  return outcome.fails || would_change ? kFindings : kClean;
}

}  // namespace rolecall
