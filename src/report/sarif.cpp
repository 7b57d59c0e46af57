// SARIF 2.1.0, with the fields that GitHub's code scanning needs.

#include <boost/beast/zlib/deflate_stream.hpp>

#include <map>
#include <ranges>

#include "json_text.h"
#include "rolecall/eval/scalars.h"
#include "rolecall/fs/repository.h"
#include "rolecall/report/report.h"
#include "rolecall/text/format.h"
#include "rolecall/text/version.h"
#include "terminal.h"

namespace rolecall {
namespace {

// GitHub rejects a file with over 25,000 results, over 1,000 locations in one result, or over 10 MB
// once gzipped. Its upload action adds fingerprints and encodes the file, so our size limit leaves
// room for that.
constexpr size_t kMostResults = 25'000;
constexpr size_t kMostLocations = 100;  // GitHub keeps no more than this
constexpr size_t kLargestCompressed = 7'000'000;
constexpr size_t kMostNotifications = 1000;
constexpr size_t kLargestFix = 100'000;

std::string uri_of(std::string_view path) {
  std::string uri = path.starts_with('/') ? "file://" : "";
  for (const char c : path) {
    const bool plain = is_alphanumeric(c) || std::string_view("/-._~").contains(c);
    uri += plain ? std::string(1, c) : format_text("%{:02X}", static_cast<unsigned char>(c));
  }
  return uri;
}

/// A SARIF message. Braces and brackets are escaped, as SARIF reads them as placeholders and links.
Json message(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    if (c == '{' || c == '}') escaped += c;
    if (c == '[' || c == ']' || c == '\\') escaped += '\\';
    escaped += c;
  }
  return {{"text", escaped}};
}

Json region(const Location& where) {
  return {{"startLine", where.begin.line},
          {"startColumn", where.begin.utf16_column},
          {"endLine", where.end.line},
          {"endColumn", where.end.utf16_column}};
}

Json rule_json(const Rule& rule) {
  const std::string_view why = trim(before(rule.page, "\n\n"));
  Json properties = {{"tags", {rule.category}}, {"precision", "high"}};
  if (!rule.security_severity.empty()) {
    properties["tags"].push_back("security");
    properties["security-severity"] = rule.security_severity;
  }
  return {{"id", rule.id},
          {"shortDescription", {{"text", rule.summary}}},
          {"fullDescription", {{"text", replace_all(why, "\n", " ")}}},
          {"help", {{"text", trim(before(rule.page, "\n## "))}, {"markdown", rule.page}}},
          {"defaultConfiguration", {{"level", name_of(rule.severity)}}},
          {"properties", properties}};
}

class Results {
 public:
  explicit Results(const FileSystem& files) : files_(files) {}

  Json result(const Finding& finding) {
    std::string text = finding.message + ".";
    for (const auto& [kind, remark] : remarks_of(finding))
      text += format_text("\n{}: {}", kind, remark);
    Json json = {{"ruleId", finding.rule->id},
                 {"ruleIndex", finding.rule - all_rules().data()},
                 {"level", name_of(finding.severity)},
                 {"message", message(text)},
                 {"locations", Json::array({location(finding.primary.where)})},
                 {"partialFingerprints", {{"rolecall/v1", fingerprint(finding)}}}};
    for (const Label& label : finding.related | std::views::take(kMostLocations)) {
      Json& related = json["relatedLocations"].emplace_back(location(label.where));
      related["id"] = json["relatedLocations"].size();
      if (!label.text.empty()) related["message"] = message(label.text);
    }
    for (const Label& step : finding.flow | std::views::take(kMostLocations)) {
      Json place = location(step.where);
      place["message"] = message(step.text);
      json["codeFlows"][0]["threadFlows"][0]["locations"].push_back({{"location", place}});
    }
    for (const Fix& fix : finding.fixes) {
      if (!fix.may_be_shown() || fix.edit.text.size() > kLargestFix) continue;
      const Json replacement = {{"deletedRegion", region(fix.where)},
                                {"insertedContent", {{"text", fix.edit.text}}}};
      const Json change = {{"artifactLocation", artifact(fix.where.path)},
                           {"replacements", Json::array({replacement})}};
      json["fixes"].push_back({{"description", message(fix.title)},
                               {"artifactChanges", Json::array({change})},
                               {"properties", {{"safe", fix.safe}}}});
    }
    return json;
  }

  Json notification(std::string_view level, const std::string& text, const Path& path = {}) {
    Json json = {{"level", level}, {"message", message(text)}};
    if (path)
      json["locations"].push_back({{"physicalLocation", {{"artifactLocation", artifact(path)}}}});
    return json;
  }

 private:
  const std::string& from_root(const Path& path) {
    const auto [entry, is_new] = paths_.try_emplace(path);
    if (is_new) entry->second = path_from_root(files_, path);
    return entry->second;
  }

  Json artifact(const Path& path) { return {{"uri", uri_of(from_root(path))}}; }

  Json location(const Location& where) {
    return {{"physicalLocation",
             {{"artifactLocation", artifact(where.path)}, {"region", region(where)}}}};
  }

  /// Identifies a finding across runs, without line numbers. GitHub's own fingerprint,
  /// primaryLocationLineHash, is left for its upload action to fill in.
  std::string fingerprint(const Finding& finding) {
    const std::string hash = stable_hash(format_text("{}\n{}\n{}\n{}", finding.rule->id,
                                                     from_root(finding.primary.where.path),
                                                     finding.sid, finding.identity));
    return format_text("{}:{}", hash, ++seen_[hash]);
  }

  const FileSystem& files_;
  std::map<Path, std::string> paths_;
  std::map<std::string, size_t> seen_;
};

/// The `count` most severe findings, in the order of the report.
std::vector<const Finding*> gravest(const std::vector<Finding>& findings, size_t count) {
  std::vector<const Finding*> kept;
  kept.reserve(findings.size());
  for (const Finding& finding : findings) kept.push_back(&finding);
  if (count >= kept.size()) return kept;
  std::ranges::stable_sort(kept, std::greater(), [](const Finding* finding) {
    // Within a severity, by code scanning's score; a rule without one counts as middling.
    return std::pair(finding->severity, parse_number(finding->rule->security_severity).value_or(5));
  });
  kept.resize(count);
  std::ranges::sort(kept);
  return kept;
}

size_t compressed_size(const std::string& text) {
  namespace zlib = boost::beast::zlib;
  zlib::deflate_stream stream;
  std::string output(stream.upper_bound(text.size()), '\0');
  zlib::z_params state{.next_in = text.data(),
                       .avail_in = text.size(),
                       .next_out = output.data(),
                       .avail_out = output.size()};
  boost::beast::error_code end_of_stream;
  stream.write(state, zlib::Flush::finish, end_of_stream);
  return state.total_out;
}

SarifReport report_of(const Outcome& outcome, size_t count, const FileSystem& files) {
  SarifReport report;
  Results results(files);
  Json rules = Json::array();
  for (const Rule& rule : all_rules()) rules.push_back(rule_json(rule));
  Json notifications = Json::array();
  if (count < outcome.findings.size()) {
    report.remark = format_text(
        "{} of {} findings are left out of the SARIF, the least severe first, to stay within "
        "GitHub's limits",
        outcome.findings.size() - count, outcome.findings.size());
    notifications.push_back(results.notification("warning", report.remark));
  }
  for (const std::string& error : outcome.errors | std::views::take(kMostNotifications))
    notifications.push_back(results.notification("error", error));
  for (const Skipped& file : outcome.skipped | std::views::take(kMostNotifications))
    notifications.push_back(results.notification("note", "Skipped: " + file.reason, file.path));
  if (outcome.skipped.size() > kMostNotifications)
    notifications.push_back(results.notification(
        "note", format_text("Skipped: {} more", outcome.skipped.size() - kMostNotifications)));
  const Json invocation = {{"executionSuccessful", outcome.errors.empty()},
                           {"toolExecutionNotifications", notifications}};
  const Json run = {
      {"tool",
       {{"driver", {{"name", "rolecall"}, {"semanticVersion", version()}, {"rules", rules}}}}},
      {"columnKind", "utf16CodeUnits"},
      {"results", "@items"},
      {"invocations", Json::array({invocation})}};
  const Json log = {{"$schema",
                     "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/"
                     "sarif-schema-2.1.0.json"},
                    {"version", "2.1.0"},
                    {"runs", Json::array({run})}};
  report.text = dump_with_list(log, gravest(outcome.findings, count),
                               [&](const Finding* finding) { return results.result(*finding); });
  return report;
}

}  // namespace

SarifReport sarif_report(const Outcome& outcome, const FileSystem& files) {
  for (size_t count = std::min(outcome.findings.size(), kMostResults);;) {
    SarifReport report = report_of(outcome, count, files);
    const size_t size = report.text.size() <= kLargestCompressed ? 0 : compressed_size(report.text);
    if (size <= kLargestCompressed || count == 0) return report;
    count = count * (kLargestCompressed / 20 * 19) / size;
  }
}

}  // namespace rolecall
