#pragma once

// The `{variables}` in a profile's ARNs and tags. {partition}, {region}, {account} and {cluster}
// come from the scope. Any other stands for a name or id that the files do not give.

#include <optional>
#include <string>

#include "rolecall/model/resource.h"
#include "rolecall/text/language.h"

namespace rolecall {

/// Fills the holes that `location` has a value for, and leaves the rest.
std::string fill_location(std::string_view text, const AwsLocation& location);

/// Shows each hole as `<name>`, which no real name equals.
std::string with_stand_ins(std::string_view text);
/// Turns each hole into a symbol, which may equal anything.
std::string with_symbols(std::string_view text);

/// Turns each hole into `*`.
std::string with_stars(std::string_view text);
/// Every text that the holes could make. Views `text`.
Language language_of_template(std::string_view text);

bool has_template_variable(std::string_view text);

/// What stands for `{cluster}` if `text` has the shape of `shape`, ignoring case.
std::optional<std::string_view> cluster_in(std::string_view shape, std::string_view text);

}  // namespace rolecall
