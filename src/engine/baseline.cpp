#include "baseline.h"

#include "rolecall/syntax/draft.h"
#include "rolecall/syntax/file.h"
#include "rolecall/syntax/parse.h"
#include "rolecall/text/say.h"
#include "rolecall/text/strings.h"

namespace rolecall {
namespace {

std::vector<std::string> subjects_of(const Finding& finding) {
  const auto words = split(finding.identity, ' ');
  std::vector<std::string> subjects(words.begin(), words.end());
  std::ranges::sort(subjects);
  return subjects;
}

}  // namespace

Baseline::Baseline(const std::string& file) : source_(read_source(file)) {
  const Value root = parse_settings(*source_);
  if (root["rolecall-baseline"].text != "1")
    throw error_at(
        root.span,
        "this is not a baseline of this version of rolecall; --write-baseline makes one");
  expect_keys(root, {"rolecall-baseline", "findings"});
  for (const Value& node : root["findings"].as_list()) {
    expect_keys(node, {"path", "rule", "severity", "about"});
    const auto subjects = expect_texts(node["about"]);
    Entry entry{
        std::string(expect_text(node, "rule")),
        static_cast<Severity>(expect_choice(node["severity"], {"note", "warning", "error"})),
        {subjects.begin(), subjects.end()},
        node["rule"].span};
    std::ranges::sort(entry.subjects);
    entries_[std::string(expect_text(node, "path"))].push_back(std::move(entry));
  }
}

bool Baseline::take(const std::string& path, const Finding& finding, bool exactly) {
  const auto known = entries_.find(path);
  if (known == entries_.end()) return false;
  const std::vector<std::string> subjects = subjects_of(finding);
  Entry* entry = find_first(known->second, [&](const Entry& old) {
    if (old.used || old.rule != finding.rule->id || finding.severity > old.severity) return false;
    // An entry may quote text that the finding knows only by its hash.
    if (old.subjects.size() == 1 && stable_hash(old.subjects[0]) == finding.identity) return true;
    return exactly ? old.subjects == subjects : std::ranges::includes(old.subjects, subjects);
  });
  if (entry != nullptr) entry->used = true;
  return entry != nullptr;
}

void Baseline::add(const std::string& path, const Finding& finding) {
  entries_[path].push_back({std::string(finding.rule->id), finding.severity, subjects_of(finding)});
}

std::string Baseline::text() const {
  std::vector<Draft> findings;
  for (auto [path, entries] : entries_) {
    std::ranges::sort(entries, {}, [](const Entry& entry) {
      return std::tie(entry.rule, entry.subjects, entry.severity);
    });
    for (const Entry& entry : entries) {
      Draft& draft = findings.emplace_back();
      draft.set("path", Draft::string(path));
      draft.set("rule", Draft::string(entry.rule));
      draft.set("severity", Draft::string(std::string(name_of(entry.severity))));
      draft.set("about", Draft::strings(entry.subjects));
    }
  }
  Draft root;
  root.set("rolecall-baseline", {.kind = Value::Kind::Number, .text = "1"});
  root.set("findings", Draft::list(std::move(findings)));
  return to_json(root);
}

}  // namespace rolecall
