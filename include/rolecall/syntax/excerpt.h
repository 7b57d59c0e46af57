#pragma once

// Decides what a report may quote from a user's file. Other values on the same line may be
// passwords, so an excerpt holds only the policy, or outside a policy the one value, that it is
// about.

#include <string>

#include "rolecall/syntax/source.h"

namespace rolecall {

/// The first line of a span, with what stands before and after it. "..." marks what is left out.
struct Excerpt {
  std::string before;
  std::string marked;
  std::string after;
};

/// `parsed` is false for the place of a syntax error, where a key's value may be anything.
Excerpt excerpt_of(Span span, bool parsed = true);

/// The first line of a span as the file has it, clipped if it is long. It may hold secrets.
std::string first_line_of(Span span);

/// Marks `secret`, or the string that holds it, so that no excerpt shows it.
void mark_secret(Span secret);

/// Marks the values of keys such as `MasterUserPassword`, which no format marks. It is for output
/// that shows more of a file than an excerpt does.
void mark_secrets_by_name(const Source& source);

/// `span` widened to the start and the end of its lines, on each side where no other value or
/// comment stands there.
Span with_own_lines(Span span);

}  // namespace rolecall
