// Expands the `{variables}` in a profile's ARNs and tags. {partition}, {region}, {account} and
// {cluster} come from the location. Any other stands for a name or id that the files do not give.

#pragma once

#include <optional>
#include <string>

#include "rolecall/model/resource.h"
#include "rolecall/text/language.h"

namespace rolecall {

/// Fills in the variables that `location` has a value for, and leaves the rest.
std::string fill_location(std::string_view text, const AwsLocation& location);

/// Turns each variable into the literal text `<name>`, which no real name equals.
std::string with_stand_ins(std::string_view text);
/// Turns each variable into a symbol: an unknown that may equal anything.
std::string with_symbols(std::string_view text);

/// Turns each variable into `*`.
std::string with_stars(std::string_view text);
/// The set of all strings that the template could expand to. It points into `text`.
Language language_of_template(std::string_view text);

bool has_template_variable(std::string_view text);

/// Matches `text` against the template `shape`, ignoring case, and returns the value of
/// `{cluster}`. For "kubernetes.io/cluster/{cluster}" and "kubernetes.io/cluster/prod", that is
/// "prod".
std::optional<std::string_view> cluster_in(std::string_view shape, std::string_view text);

}  // namespace rolecall
