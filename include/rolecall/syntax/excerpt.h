// Decides what a report may quote from a user's file. Other values on the same line may be
// passwords, so an excerpt shows only the policy that the finding is in or, outside a policy, the
// one value that the finding is about.

#pragma once

#include <string>

#include "rolecall/syntax/source.h"

namespace rolecall {

/// The first line of a span, with what stands before and after it. "..." marks what is left out.
struct Excerpt {
  std::string before;
  std::string marked;
  std::string after;
};

/// The text that is safe to quote for `span`. Pass false for `parsed` at a syntax error: the value
/// after a key could be anything there, so only its first character is shown.
Excerpt excerpt_of(Span span, bool parsed = true);

/// The first line of a span as the file has it, clipped if it is long. It may hold secrets.
std::string first_line_of(Span span);

/// Marks `secret`, or the string that holds it, so that no excerpt shows it.
void mark_secret(Span secret);

/// Marks values as secret by the names of their keys, such as `MasterUserPassword`, where the
/// format itself does not mark them. Call it before showing more of a file than an excerpt does.
void mark_secrets_by_name(const Source& source);

/// Widens `span` to the start of its first line and the end of its last. A side stays as it is if
/// another value or a comment stands there.
Span with_own_lines(Span span);

}  // namespace rolecall
