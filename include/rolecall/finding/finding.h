#pragma once

#include <string>
#include <vector>

#include "rolecall/finding/rule.h"
#include "rolecall/syntax/editable_value.h"
#include "rolecall/syntax/excerpt.h"

namespace rolecall {

/// A span, resolved so that it outlives its source.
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

/// A change to one file that mends a finding.
struct Fix {
  std::string title;
  bool safe = false;               // else it needs a decision, and is shown but never applied
  std::vector<std::string> gains;  // the actions that it means to allow more of
  Location where;
  std::string replaced;
  Edit edit;
  /// What showing the edit would show beside the policy, from nothing to the most.
  enum class Exposure : uint8_t {
    None,        // the file is a bare policy
    OtherLines,  // only a patch's context would hold other values
    SameLines,   // a patch's changed lines would; reports show only the policy's part of them
    Secret,      // the edit itself may hold a secret, so nothing shows it
  };
  Exposure exposure = Exposure::None;

  void needs_decision(std::string_view reason) {
    safe = false;
    title.append(" (").append(reason).append(")");
  }
  bool may_be_shown() const { return exposure != Exposure::Secret; }
};

/// What every rule makes and every reporter shows. The setters chain.
struct Finding {
  Finding(std::string_view rule_id, Span where, std::string what);

  Finding& at(Severity level);
  Finding& label(std::string text);
  Finding& also(Span other, std::string text);
  Finding& advise(std::string text);
  Finding& assume(const std::string& text);
  Finding& about(std::string_view action);

  const Rule* rule;
  Severity severity;
  std::string message;
  std::string help;
  std::vector<std::string> effects;
  std::vector<std::string> assumptions;
  std::vector<std::string> actions;
  Label primary;
  std::vector<Label> related;
  std::vector<Label> flow;  // the steps of a path, in order
  std::vector<Fix> fixes;
  std::string correction;  // for generated text: the statements to write in its source
  Span span;  // the primary one; cleared once the rules have run, as the source may then go
  std::vector<Span> related_spans;  // likewise
  Span yields_at;  // it is a general remark, and goes if an earlier finding marks this place
  std::vector<EditableValue> grant;  // the statements behind an exposure, if a baseline needs them
  std::string sid;                   // of the statement that the finding is in
  std::string identity;              // what it is about, without any line number
  std::string subject;               // tells it from others that quote the same text
  size_t unit = 0;                   // the job that found it
  bool of_deployment = false;  // about a cluster as a whole, which only a module's callers show
};

/// Adds statements to a finding's grant, which has each once, in the order of their texts.
void add_statements(std::vector<EditableValue>& grant, std::vector<EditableValue> more);

/// The order of every report: by place, then by rule and message.
bool comes_before(const Finding& a, const Finding& b);

}  // namespace rolecall
