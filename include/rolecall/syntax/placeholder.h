// Recognizes the placeholders that people leave in policy templates: ${NAME}, $NAME, <my-cluster>,
// {{ .X }}, {name}, %s.

#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace rolecall {

/// The size of the placeholder that starts `text`, or zero. IAM's policy variables, such as
/// ${aws:username}, are not placeholders.
size_t placeholder_size(std::string_view text);

/// `text` with each placeholder turned into a symbol; nothing if it holds none. In an ARN, a word
/// like ACCOUNT_ID in place of the partition, region or account counts too.
std::optional<std::string> with_placeholders(std::string_view text);

}  // namespace rolecall
