// Detects damage from an edit that comparing the old and new policies would miss: a lost comment,
// or a moved or repeated `%s`.

#include <re2/re2.h>

#include <ranges>

#include "hcl_layout.h"
#include "rolecall/syntax/editable_value.h"
#include "rolecall/text/strings.h"

namespace rolecall {
namespace {

/// The comments in `text`, sorted. Any file that is not HCL is read with YAML's comment syntax.
std::vector<std::string_view> comments_of(std::string_view text, std::string_view path) {
  std::vector<std::string_view> comments;
  if (is_hcl_path(path)) {
    comments = hcl_comments(text);
  } else {
    for (const std::string_view line : split(text, '\n')) {
      const size_t at = line.starts_with('#') ? 0 : std::min(line.find(" #"), line.find("\t#"));
      if (at != std::string_view::npos) comments.push_back(trim(line.substr(at)));
    }
  }
  std::ranges::sort(comments);
  return comments;
}

/// Whether `text` has a verb, such as `%s`, that `format` or `printf` fills with its next argument.
/// `%20s` and `%d0` are URL encoding, not verbs.
bool has_positional_verb(std::string_view text) {
  static const LazyRE2 kVerb = {R"((^|[^%])(%%)*%([svq]|d([^0-9a-fA-F]|$)))", RE2::Latin1};
  return text.contains('%') && RE2::PartialMatch({text.data(), text.size()}, *kVerb);
}

/// Whether an unfilled verb remains in `value`. One inside a call to `format` was filled when the
/// call was evaluated, so it does not count.
bool holds_positional_verb(const Value& value) {
  return has_positional_verb(value.key) || has_positional_verb(value.text) ||
         std::ranges::any_of(value.items(), holds_positional_verb);
}

/// Whether a verb lies in the part where the two texts differ.
bool differ_at_verb(std::string_view old, std::string_view now) {
  // Trim the common start and end only as far as a quote, so that no verb is cut in two.
  const size_t same_start = old.substr(0, common_prefix(old, now)).rfind('"') + 1;
  old.remove_prefix(same_start);
  now.remove_prefix(same_start);
  const auto differing = std::ranges::mismatch(std::views::reverse(old), std::views::reverse(now));
  const size_t old_end =
      std::min(old.find('"', static_cast<size_t>(old.rend() - differing.in1)), old.size());
  return has_positional_verb(old.substr(0, old_end)) ||
         has_positional_verb(now.substr(0, now.size() - (old.size() - old_end)));
}

}  // namespace

std::string_view side_effect_of(const Edit& edit, const Value& value) {
  const Source& source = *value.span.source;
  const std::string_view old = source.span(edit.begin, edit.end).text();
  if (holds_positional_verb(value) && differ_at_verb(old, edit.text))
    return "it repeats or moves a placeholder, such as %s, that is filled by its position";
  if (!std::ranges::includes(comments_of(edit.text, source.path().shown()),
                             comments_of(old, source.path().shown())))
    return "it drops a comment";
  return {};
}

}  // namespace rolecall
