// Reads and writes the baseline's JSON file (reading versions 1 and 2, writing 2), and matches
// findings to its entries.

#include "rolecall/commands/baseline.h"

#include "grant.h"
#include "rolecall/fs/write.h"
#include "rolecall/syntax/parse.h"
#include "rolecall/text/strings.h"

namespace rolecall {
namespace {

std::vector<std::string> subjects_of(const Finding& finding) {
  const auto words = split(finding.identity, ' ');
  std::vector<std::string> subjects(words.begin(), words.end());
  std::ranges::sort(subjects);
  return subjects;
}

Baseline::Entry read_entry(const Value& node) {
  expect_keys(node, {"path", "rule", "severity", "about", "grant"});
  const auto subjects = expect_texts(node["about"]);
  Baseline::Entry entry{.rule = std::string(expect_text(node, "rule")),
                        .severity = static_cast<Severity>(
                            expect_choice(node["severity"], {"note", "warning", "error"})),
                        .subjects = {subjects.begin(), subjects.end()},
                        .span = node["rule"].span};
  std::ranges::sort(entry.subjects);
  for (const Value& statement : node["grant"].as_list())
    entry.grant.push_back(EditableValue::of(statement));
  return entry;
}

}  // namespace

Baseline::Baseline(SourcePtr source, const FileSystem& files) : source_(std::move(source)) {
  if (source_->text().empty()) return;
  const Value root = parse_settings(*source_);
  if (const std::string_view version = root["rolecall-baseline"].text;
      version != "1" && version != "2")
    throw error_at(
        root.span,
        "this is not a baseline of this version of rolecall; --write-baseline makes one");
  expect_keys(root, {"rolecall-baseline", "findings"});
  for (const Value& node : root["findings"].as_list()) {
    Entry entry = read_entry(node);
    entries_[files.path(expect_text(node, "path"), source_->path().folder())].push_back(
        std::move(entry));
  }
}

bool Baseline::take(const Finding& finding, Fit fit) {
  const std::vector<std::string> subjects = subjects_of(finding);
  const auto has_subjects = [&](const Entry& old) {
    // Narrowing a grant can change the subjects, as from `s3:*` to `s3:Get*`. So if both have a
    // grant, only the grants are compared.
    if (fit == Fit::Covering && !old.grant.empty() && !finding.grant.empty()) return true;
    // An entry may hold the full text where the finding's identity is only its hash.
    if (old.subjects.size() == 1 && stable_hash(old.subjects[0]) == finding.identity) return true;
    return fit == Fit::Exact ? old.subjects == subjects
                             : std::ranges::includes(old.subjects, subjects);
  };
  const auto has_grant = [&](const Entry& old) {
    if (fit == Fit::Outgrown || old.grant.empty()) return true;
    return fit == Fit::Exact ? to_json(EditableValue::list(old.grant)) ==
                                   to_json(EditableValue::list(finding.grant))
                             : is_no_wider(finding.grant, old.grant);
  };
  Entry* entry = find_first(entries_of(finding.primary.where.path), [&](const Entry& old) {
    return !old.used && old.rule == finding.rule->id && finding.severity <= old.severity &&
           has_subjects(old) && has_grant(old);
  });
  if (entry != nullptr) entry->used = true;
  return entry != nullptr;
}

void Baseline::add(const Finding& finding) {
  entries_of(finding.primary.where.path)
      .push_back(
          {std::string(finding.rule->id), finding.severity, subjects_of(finding), finding.grant});
}

void Baseline::drop_deleted_files(const FileSystem& files) {
  std::erase_if(entries_,
                [&](const auto& file) { return files.kind(file.first) == FileKind::Missing; });
}

std::string Baseline::text() const {
  std::vector<EditableValue> findings;
  for (auto [path, entries] : entries_) {
    std::ranges::stable_sort(entries, {}, [](const Entry& entry) {
      return std::tie(entry.rule, entry.subjects, entry.severity);
    });
    for (Entry& entry : entries) {
      EditableValue& edited = findings.emplace_back();
      edited.set("path", EditableValue::string(path.relative_to(source_->path().folder())));
      edited.set("rule", EditableValue::string(entry.rule));
      edited.set("severity", EditableValue::string(std::string(name_of(entry.severity))));
      edited.set("about", EditableValue::strings(entry.subjects));
      if (!entry.grant.empty()) edited.set("grant", EditableValue::list(std::move(entry.grant)));
    }
  }
  EditableValue root;
  root.set("rolecall-baseline", {.kind = Value::Kind::Number, .text = "2"});
  root.set("findings", EditableValue::list(std::move(findings)));
  return to_json(root);
}

void write_baseline(const std::string& file, const Outcome& outcome, const FileSystem& files) {
  update_file(file, [&](std::string text) {
    Baseline baseline(std::make_shared<Source>(files.path(file), std::move(text)), files);
    for (const Path& path : outcome.checked_files) baseline.entries_of(path).clear();
    baseline.drop_deleted_files(files);
    Baseline kept = baseline;
    for (const Finding& finding : outcome.accepted) {
      if (!kept.take(finding, Baseline::Fit::Exact)) baseline.add(finding);
    }
    return baseline.text();
  });
}

}  // namespace rolecall
