// Queries on a parsed policy: which actions a statement covers, where a finding should point, and
// how large IAM considers the document.

#include "rolecall/policy/policy.h"

#include "rolecall/text/glob.h"
#include "rolecall/text/strings.h"
#include "rolecall/text/symbol.h"

namespace rolecall {

bool ActionPattern::matches(const catalog::Action& action) const {
  return glob(text, action.name(), Case::Ignore);
}

AccessMix access_of(const ActionPattern& pattern) {
  AccessMix mix;
  for (const catalog::Action& action : pattern.candidates) {
    bool& seen = action.is_read() ? mix.reads : mix.writes;
    seen = seen || pattern.covers(action);
    if (mix.reads && mix.writes) break;
  }
  return mix;
}

bool Statement::covers(const catalog::Action& action) const {
  const auto covering = [&](const ActionPattern& pattern) { return pattern.covers(action); };
  return std::ranges::any_of(actions.items, covering) != actions.negated;
}

const ActionPattern* Statement::pattern_for(const catalog::Action& action) const {
  const ActionPattern* best = nullptr;
  for (const ActionPattern& pattern : actions.items) {
    if (pattern.covers(action) && (best == nullptr || pattern.exact)) best = &pattern;
  }
  return actions.negated ? nullptr : best;
}

Span Statement::span_for(const catalog::Action* action) const {
  const ActionPattern* pattern = action == nullptr ? nullptr : pattern_for(*action);
  return pattern == nullptr ? actions.node->key_span() : pattern->node->span;
}

bool Statement::on_every_resource() const {
  const auto is_star = [](const Operand& resource) { return resource.text == "*"; };
  return resources.node == nullptr ||
         (!resources.negated && std::ranges::any_of(resources.items, is_star));
}

Span Policy::anchor() const {
  const Value& list = (*node)["Statement"];
  return list ? list.key_span() : node->span.source->span(node->span.begin, node->span.begin + 1);
}

size_t policy_size(const Value& document, bool generous) {
  constexpr size_t kLongName = 32;
  constexpr size_t kLongArn = 100;
  const auto counted_size = [&](std::string_view text) {
    const auto count = [](std::string_view part) {
      return static_cast<size_t>(
          std::ranges::count_if(part, [](char c) { return !is_blank(c) && !is_continuation(c); }));
    };
    size_t size = count(text);
    // The length of a symbol's name says nothing about the length of its real value.
    for (const std::string_view mark : symbols_in(text)) {
      const size_t guess = mark.data() == text.data() ? kLongArn : kLongName;
      size = size - count(mark) + (generous ? guess : 1);
    }
    return size;
  };
  if (!document.is_array() && !document.is_object()) {
    return counted_size(document.text) + (document.is_string() ? 2 : 0);
  }
  size_t size = document.items().empty() ? 2 : 1;
  for (const Value& item : document.items()) {
    size +=
        policy_size(item, generous) + 1 + (document.is_object() ? counted_size(item.key) + 3 : 0);
  }
  return size;
}

}  // namespace rolecall
