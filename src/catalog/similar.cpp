// Suggests the real action or condition key that a misspelt name was meant to be.

#include <algorithm>
#include <array>

#include "rolecall/catalog/catalog.h"
#include "rolecall/text/strings.h"

namespace rolecall::catalog {
namespace {

constexpr size_t kLongestName = 128;

std::vector<std::string_view> camel_words(std::string_view name) {
  std::vector<std::string_view> words;
  size_t start = 0;
  for (size_t i = 1; i <= name.size(); ++i) {
    if (i == name.size() || to_lower(name[i]) != name[i]) {
      words.push_back(name.substr(start, i - start));
      start = i;
    }
  }
  return words;
}

/// Whether `real` is `words` with some of the middle ones left out.
bool abridges(std::string_view real, const std::vector<std::string_view>& words) {
  if (words.empty() || !real.starts_with(words.front()) || !real.ends_with(words.back())) {
    return false;
  }
  for (const std::string_view word : words) {
    if (real.starts_with(word)) real.remove_prefix(word.size());
  }
  return real.empty();
}

struct Scored {
  size_t distance;
  std::string_view name;
  auto operator<=>(const Scored&) const = default;
};

/// Real actions within `limit` edits: in the named service, or the same name in another.
std::vector<Scored> neighbours(std::string_view name, size_t limit) {
  std::vector<Scored> found;
  if (name.size() > kLongestName) return found;
  const std::string_view service = before(name, ":");
  const std::string_view verb = name.substr(name.find(':') + 1);
  const auto words = camel_words(verb);
  for (const Action& action :
       is_service(service) ? actions_of(service) : std::span<const Action>()) {
    const std::string_view real = action.name().substr(service.size() + 1);
    const size_t distance = edit_distance(verb, real, limit);
    if (distance <= limit) {
      found.push_back({distance, action.name()});
    } else if (abridges(real, words)) {
      found.push_back({3, action.name()});
    }
  }
  std::string elsewhere;
  for (const Text& other : kTables.services) {
    elsewhere.assign(other.view()).append(":").append(verb);
    if (const Action* action = find_action(elsewhere)) {
      found.push_back({edit_distance(service, other.view(), 3), action->name()});
    }
  }
  std::ranges::sort(found);
  return found;
}

/// Whether `name` could be a new action rather than a typo of `real`. AWS does add GetX beside SetX
/// or PutX, and XV2 beside X.
bool could_be_sibling(std::string_view name, std::string_view real) {
  constexpr auto kVerbs = std::to_array<std::string_view>(
      {"Get", "Set", "Put", "Tag", "Untag", "Create", "Update", "List"});
  const auto ours = camel_words(after(name, ":"));
  if (ours.empty() || !iequals(before(name, ":"), before(real, ":"))) return false;
  const bool other_verb =
      contains(kVerbs, ours.front()) && !istarts_with(after(real, ":"), ours.front());
  return other_verb || (ours.back().size() == 2 && ours.back()[0] == 'V');
}

}  // namespace

std::string_view similar_key(std::string_view key) {
  const auto actions = actions_of(before(key, ":"));
  const std::string_view stem = before(key, "/");
  for (const auto keys : {kTables.global_keys, actions.empty() ? std::span<const Key>()
                                                               : actions.front().service_keys()}) {
    for (const Key& known : keys) {
      const std::string_view name = known.name.view();
      const size_t distance = edit_distance(before(name, "/"), stem, 2);
      // A tag's name follows a slash, not a colon.
      const bool wrong_separator =
          name.ends_with("/*") && istarts_with(key, std::string(before(name, "/")) + ":");
      if (wrong_separator || (distance > 0 && distance <= (stem.size() > 14 ? 2U : 1U)))
        return name;
    }
  }
  return {};
}

Resemblance resemblance(std::string_view name) {
  Resemblance result;
  const auto found = neighbours(name, std::clamp<size_t>(after(name, ":").size() / 3, 2, 5));
  for (const Scored& scored : found) {
    // Leave out names that are much further away than the best one.
    if (result.names.size() == 3 || scored.distance > (2 * found[0].distance) + 1) break;
    add_unique(result.names, scored.name);
  }
  result.near_miss =
      !found.empty() && found[0].distance <= 2 && !could_be_sibling(name, found[0].name);
  return result;
}

}  // namespace rolecall::catalog
