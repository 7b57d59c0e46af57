// `Finding`, the problem that a rule reports, with its source locations and suggested fixes.

#pragma once

#include <string>
#include <vector>

#include "rolecall/finding/rule.h"
#include "rolecall/syntax/editable_value.h"
#include "rolecall/syntax/excerpt.h"

namespace rolecall {

/// A span resolved to a path, positions and an excerpt, so that it stays valid after its source is
/// freed.
struct Location {
  Path path;
  Position begin;
  Position end;
  Excerpt excerpt;

  bool starts_at(const Location& other) const { return begin == other.begin && path == other.path; }
};

Location locate(Span span);

struct Label {
  Location where;
  std::string text;
};

/// An edit to one file that resolves a finding.
struct Fix {
  std::string title;
  /// Whether `--fix` may apply it. Otherwise it needs the user's decision, and is only shown.
  bool safe = false;
  std::vector<std::string> gains;  // the actions for which it is meant to widen access
  Location where;
  std::string replaced;  // the old text that `edit` replaces
  Edit edit;
  /// How much of the file outside the policy would be revealed by printing the edit, from least to
  /// most. That text may hold secrets.
  enum class Exposure : uint8_t {
    None,        // the file is a bare policy
    OtherLines,  // only a patch's context would hold other values
    SameLines,   // a patch's changed lines would; reports show only the policy's part of them
    Secret,      // the edit itself may hold a secret, so nothing shows it
  };
  Exposure exposure = Exposure::None;

  /// Marks the fix as unsafe to apply, and adds the reason to its title.
  void needs_decision(std::string_view reason) {
    safe = false;
    title.append(" (").append(reason).append(")");
  }
  bool may_be_shown() const { return exposure != Exposure::Secret; }
};

/// One problem, as rules create it and reporters print it. The setters can be chained.
struct Finding {
  Finding(std::string_view rule_id, Span where, std::string what);

  Finding& at(Severity level);
  Finding& label(std::string text);             // sets the text shown at the primary location
  Finding& also(Span other, std::string text);  // adds a related location
  Finding& advise(std::string text);            // sets `help`
  Finding& assume(const std::string& text);
  Finding& about(std::string_view action);  // adds to `actions`

  const Rule* rule;
  Severity severity;
  std::string message;
  std::string help;
  std::vector<std::string> effects;  // what goes wrong in practice
  std::vector<std::string> assumptions;
  std::vector<std::string> actions;
  Label primary;
  std::vector<Label> related;
  std::vector<Label> flow;  // the steps of a path, in order
  std::vector<Fix> fixes;
  /// For a policy that cannot be edited in place: the corrected statements, as JSON, for the user
  /// to write into the code that generates it.
  std::string correction;
  /// The spans behind `primary` and `related`. They are cleared once the rules have run, because
  /// their sources may then be freed.
  Span span;
  std::vector<Span> related_spans;
  /// Set on a general finding that gives way to a specific one: it is dropped if an earlier finding
  /// points at this place.
  Span yields_at;
  /// The statements that grant the reported access, if a baseline needs them. The baseline uses
  /// them to notice when accepted access has grown.
  std::vector<EditableValue> grant;
  std::string sid;  // of the statement that the finding is in
  /// What the finding is about, without line numbers, so that it can be recognised after edits.
  std::string identity;
  /// Optional: distinguishes the finding from others that quote the same text.
  std::string subject;
  size_t unit = 0;  // the index of the unit in which it was found
  /// The finding is about a cluster as a whole. For a Terraform module that other code calls, it is
  /// reported only as the callers deploy the module, and not for the module alone.
  bool of_deployment = false;
};

/// Adds `more` to a finding's `grant`, which stays free of duplicates and sorted by JSON text.
void add_statements(std::vector<EditableValue>& grant, std::vector<EditableValue> more);

/// The order of every report: by place, then by rule and message.
bool comes_before(const Finding& a, const Finding& b);

}  // namespace rolecall
