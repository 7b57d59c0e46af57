// The fuzz targets. Each feeds arbitrary bytes to a parser or to the fixer, and checks invariants
// that must hold for any input.

#include "targets.h"

#include <nlohmann/json.hpp>

#include <array>

#include "rolecall/commands/rewrite.h"
#include "rolecall/fs/overlay.h"
#include "rolecall/report/report.h"
#include "rolecall/syntax/parse.h"
#include "rolecall/syntax/placeholder.h"
#include "rolecall/text/format.h"
#include "rolecall/text/strings.h"

namespace rolecall::test {
namespace {

void promise(bool kept, const char* what) {
  if (!kept) throw std::logic_error(what);
}

void expect_safe(const std::string& json, const std::string& text) {
  promise(nlohmann::json::accept(json), "a JSON report is valid");
  promise(!text.contains("\x1b"), "no terminal escape gets through");
}

/// One file in memory, and the options that name it.
struct OneFile {
  OneFile(const std::string& name, std::string_view text)
      : options{{.paths = {name}, .jobs = 1, .no_config = true}} {
    files.set(files.path(name), std::string(text));
  }

  Overlay files{"/fuzz/"};
  CheckOptions options;
};

void check_as(const std::string& name, std::string_view text) {
  OneFile input(name, text);
  input.options.with_roll_tables = input.options.with_fixes = true;
  const Outcome outcome = check(input.options, input.files);
  expect_safe(json_report(outcome), text_report(outcome, false) + markdown_report(outcome));
  if (!outcome.findings.empty())
    expect_safe(sarif_report(outcome, input.files).text, github_report(outcome, input.files));
}

void fuzz_policy(std::string_view input) {
  check_as("policy.json", input);
  try {
    const OneFile policy("policy.json", input);
    split_file(policy.options.project, policy.files, input.size() % 2 == 0);
  } catch (const Error&) {
    return;  // a refusal is a proper end
  }
}

void fuzz_placeholders(std::string_view input) {
  promise(placeholder_size(input) <= input.size(), "a placeholder lies within its text");
  with_placeholders(input);
  const std::string text =
      nlohmann::json(input).dump(-1, ' ', false, nlohmann::json::error_handler_t::ignore);
  check_as(
      "quoted.json",
      format_text(R"({{"Version": "2012-10-17", "Statement": {{"Effect": "Allow", "Resource": {0},
               "Action": ["autoscaling:SetDesiredCapacity", "eks:DescribeNodegroup", {0}],
               "Condition": {{"StringLike": {{{0}: {0}}}}}}}}})",
                  text));
  check_as("bare.json", R"({"Statement": {"Effect": "Allow", "Action": "s3:*", "Resource": )" +
                            std::string(input) + "}}");
}

void fuzz_hcl(std::string_view input) { check_as("main.tf", input); }

void fuzz_hcl_json(std::string_view input) { check_as("main.tf.json", input); }

/// With this name, the content alone says whether it is JSON or YAML, and of which tool.
void fuzz_intrinsics(std::string_view input) { check_as("stack.template", input); }

std::vector<Denial> denials_in(std::string_view log, size_t piece) {
  DenialScanner scanner({});
  for (size_t at = 0; at < log.size(); at += piece) scanner.feed(log.substr(at, piece));
  return scanner.finish();
}

void fuzz_logs(std::string_view input) {
  const auto same = [](const Denial& a, const Denial& b) {
    return std::tie(a.action, a.resource, a.count) == std::tie(b.action, b.resource, b.count);
  };
  const std::vector<Denial> whole = denials_in(input, input.size());
  promise(std::ranges::equal(whole, denials_in(input, 7), same), "a log may be cut anywhere");
  if (whole.empty()) return;
  const OneFile policy("policy.json", R"({"Statement": {"Effect": "Allow", "Resource": "*",
          "Action": ["autoscaling:*", "eks:DescribeNodegroup"],
          "Condition": {"StringEquals": {"aws:ResourceTag/team": "a"}}}})");
  const DenialExplanations explanations =
      explain_denials(policy.options.project, policy.files, std::string(input), "");
  expect_safe(json_report(explanations), text_report(explanations, false));
}

size_t syntax_errors_in(const Outcome& outcome) {
  return static_cast<size_t>(std::ranges::count_if(
      outcome.findings, [](const Finding& finding) { return finding.rule->id == "syntax-error"; }));
}

void fuzz_fixer(std::string_view input) {
  std::string name = looks_like_json(input) ? "policy.json" : "stack.yaml";
  if (input.contains("resource \"") || input.contains("data \"")) name = "main.tf";
  const OneFile before(name, input);
  const Fixed fixed = fix_findings(before.options, before.files);
  if (fixed.files.empty()) return;
  promise(!patch_report(fixed.files[0], true).contains("\x1b"), "no terminal escape gets through");
  const OneFile after(name, fixed.files[0].after);
  const Fixed again = fix_findings(after.options, after.files);
  promise(again.files.empty(), "fixing settles");
  promise(syntax_errors_in(again.outcome) <= syntax_errors_in(check(before.options, before.files)),
          "a fix keeps the syntax");
}

constexpr auto kFuzzTargets = std::to_array<FuzzTarget>({
    {"policy", fuzz_policy},
    {"placeholders", fuzz_placeholders},
    {"hcl", fuzz_hcl},
    {"hcl-json", fuzz_hcl_json},
    {"intrinsics", fuzz_intrinsics},
    {"logs", fuzz_logs},
    {"fixer", fuzz_fixer},
});

}  // namespace

std::span<const FuzzTarget> fuzz_targets() { return kFuzzTargets; }

}  // namespace rolecall::test
