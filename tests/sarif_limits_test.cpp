// SARIF stays within what GitHub's code scanning accepts.

#include "random.h"
#include "rolecall/fs/disk.h"
#include "rolecall/report/report.h"
#include "support.h"

namespace rolecall::test {
namespace {

/// Notes, and then one error.
Outcome outcome_of(size_t count, const std::function<std::string()>& message) {
  const Source source("policy.json", "{}");
  Outcome outcome;
  for (size_t i = 1; i <= count; ++i) {
    outcome.findings.emplace_back("invalid-arn", source.span(0, 1), message())
        .at(i == count ? Severity::Error : Severity::Note);
  }
  return outcome;
}

size_t count_in(std::string_view text, std::string_view part) {
  size_t count = 0;
  for (; text.contains(part); text = after(text, part)) ++count;
  return count;
}

}  // namespace

TEST_CASE("SARIF keeps the 25,000 gravest results, and says how many it left out") {
  const SarifReport report = sarif_report(outcome_of(25'003, [] { return "wrong"; }), Disk());
  CHECK(count_in(report.text, "\"ruleId\"") == 25'000);
  CHECK(after(report.text, "\"results\"").contains("\"level\": \"error\""));
  CHECK(report.remark.starts_with("3 of 25003 findings are left out"));
  CHECK(report.text.contains(report.remark));
  Outcome errors = outcome_of(25'001, [] { return "wrong"; });
  for (Finding& finding : errors.findings) finding.severity = Severity::Error;
  errors.findings.back().rule = &rule_named("trusts-everyone");
  CHECK(sarif_report(errors, Disk()).text.contains(R"("ruleId": "trusts-everyone")"));
  CHECK(sarif_report(outcome_of(3, [] { return "wrong"; }), Disk()).remark.empty());
}

TEST_CASE("SARIF stays under 10 MB when it is gzipped") {
  Random random(5);
  std::string noise(60'000, ' ');  // longer than gzip can look back
  for (char& c : noise) c = static_cast<char>('#' + random.below(56));
  const SarifReport report = sarif_report(outcome_of(240, [&] { return noise; }), Disk());
  CHECK_FALSE(report.remark.empty());
  CHECK(after(report.text, "\"results\"").contains("\"level\": \"error\""));
  const Workdir dir;
  put("report.sarif", report.text);
  const int size = std::stoi(shell("gzip -c report.sarif | wc -c").out);
  CHECK(size < 10'000'000);
  CHECK(size > 5'000'000);
}

}  // namespace rolecall::test
