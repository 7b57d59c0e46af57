// Searches depth first, along one path through each `inside` pattern, while tracking every path
// through the `outside` ones. So the outside patterns are never determinized in full.

#include "rolecall/text/language.h"

#include <array>
#include <set>

#include "rolecall/text/strings.h"
#include "rolecall/text/symbol.h"

namespace rolecall {
namespace {

using Kind = Token::Kind;

/// Stands for a character that no pattern names. Where the inside patterns leave the next character
/// free, this is the best choice, as it keeps the fewest outside paths alive. So the alphabet is
/// never enumerated. `find_text` replaces it with a real character at the end.
constexpr std::string_view kFresh = "\xFB";

bool takes(const Token& token, std::string_view unit) {
  if (token.kind == Kind::Literal) {
    return token.letters == Case::Ignore ? iequals(token.unit, unit) : token.unit == unit;
  }
  return ((token.stops & Token::kColon) == 0 || unit[0] != ':') &&
         ((token.stops & Token::kSlash) == 0 || unit[0] != '/') &&
         ((token.stops & Token::kSymbol) == 0 || unit[0] != kSymbolLead);
}

/// A position in one of a list of languages, as two indexes.
struct Place {
  uint32_t language;
  uint32_t token;
  auto operator<=>(const Place&) const = default;
};

/// Runs a list of languages as one nondeterministic automaton. Its state is the sorted list of
/// places that the text so far can have reached.
class Paths {
 public:
  explicit Paths(std::span<const Language* const> languages) : languages_(languages) {}

  std::vector<Place> start() const {
    std::vector<Place> places;
    for (uint32_t i = 0; i < languages_.size(); ++i) add(places, {i, 0});
    return places;
  }

  std::vector<Place> step(const std::vector<Place>& from, std::string_view unit) const {
    std::vector<Place> places;
    for (const Place place : from) {
      if (at_end(place)) continue;
      const Token& token = (*languages_[place.language])[place.token];
      if (takes(token, unit)) {
        add(places, {place.language, place.token + (token.kind == Kind::Run ? 0 : 1)});
      }
    }
    return places;
  }

  bool accepts(const std::vector<Place>& places) const {
    return std::ranges::any_of(places, [&](Place place) { return at_end(place); });
  }

  /// Whether one language accepts whatever follows.
  bool accepts_all(const std::vector<Place>& places) const {
    return std::ranges::any_of(places, [&](Place place) {
      const Language& language = *languages_[place.language];
      return place.token + 1 == language.size() && language.back().kind == Kind::Run &&
             language.back().stops == 0;
    });
  }

 private:
  bool at_end(Place place) const { return place.token == languages_[place.language]->size(); }

  void add(std::vector<Place>& places, Place place) const {
    for (;; ++place.token) {
      if (places.empty() || places.back() < place) places.push_back(place);
      if (at_end(place)) return;
      const Token& token = (*languages_[place.language])[place.token];
      if (token.kind != Kind::Run) return;
      // A `*` without stops matches all that its language's earlier places could, so drop them.
      if (token.stops == 0 && places.back() == place) {
        while (!places.empty() && places.back().language == place.language) places.pop_back();
        places.push_back(place);
      }
    }
  }

  std::span<const Language* const> languages_;
};

class Search {
 public:
  Search(std::span<const Language* const> inside, std::span<const Language* const> outside,
         Budget& budget)
      : inside_(inside), outside_(outside), paths_(outside), budget_(budget) {}

  /// The text may hold `kFresh` characters.
  std::optional<std::string> run() {
    push({std::vector<uint32_t>(inside_.size()), paths_.start()}, "");
    while (!stack_.empty()) {
      auto [state, text] = std::move(stack_.back());
      stack_.pop_back();
      if (finished(*state) && !paths_.accepts(state->outside)) return std::move(text);
      if (!paths_.accepts_all(state->outside)) expand(*state, text);
    }
    return std::nullopt;
  }

 private:
  struct State {
    std::vector<uint32_t> inside;
    std::vector<Place> outside;
    auto operator<=>(const State&) const = default;
  };

  const Token* token(const State& state, size_t i) const {
    return state.inside[i] < inside_[i]->size() ? &(*inside_[i])[state.inside[i]] : nullptr;
  }

  bool finished(const State& state) const {
    for (size_t i = 0; i < inside_.size(); ++i) {
      if (token(state, i) != nullptr) return false;
    }
    return true;
  }

  void push(State state, std::string text) {
    budget_.spend(16 + state.outside.size() + (text.size() / 16));
    const auto [kept, added] = seen_.insert(std::move(state));
    if (added) stack_.emplace_back(&*kept, std::move(text));
  }

  // What is pushed last is tried first. This order favours texts in which each `*` matches one
  // character, as those are the easiest to read.
  void expand(const State& state, const std::string& text) {
    for (size_t i = 0; i < inside_.size(); ++i) {
      if (token(state, i) == nullptr || token(state, i)->kind != Kind::Run) continue;
      State past_star = state;
      ++past_star.inside[i];
      push(std::move(past_star), text);
    }
    for (const std::string_view unit : choices(state)) {
      State next{state.inside, {}};
      bool taken = true;
      for (size_t i = 0; taken && i < inside_.size(); ++i) {
        taken = token(state, i) != nullptr && takes(*token(state, i), unit);
        if (taken && token(state, i)->kind != Kind::Run) ++next.inside[i];
      }
      if (!taken) continue;
      next.outside = paths_.step(state.outside, unit);
      push(std::move(next), text + std::string(unit));
    }
  }

  /// The characters that are worth trying next.
  std::vector<std::string_view> choices(const State& state) const {
    constexpr std::string_view kLetters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    for (size_t i = 0; i < inside_.size(); ++i) {
      const Token* next = token(state, i);
      if (next == nullptr || next->kind != Kind::Literal) continue;
      if (next->letters == Case::Sensitive || !is_letter(next->unit[0])) return {next->unit};
      const size_t other_case = (kLetters.find(next->unit) + 26) % 52;
      return {kLetters.substr(other_case, 1), next->unit};
    }
    // A separator can end an outside wildcard that a fresh character would keep alive.
    uint8_t stops = 0;
    for (const Place place : state.outside) {
      const Language& language = *outside_[place.language];
      if (place.token < language.size()) stops |= language[place.token].stops;
    }
    std::vector<std::string_view> units;
    if ((stops & Token::kColon) != 0) units.emplace_back(":");
    if ((stops & Token::kSlash) != 0) units.emplace_back("/");
    units.push_back(kFresh);
    return units;
  }

  std::span<const Language* const> inside_;
  std::span<const Language* const> outside_;
  Paths paths_;
  Budget& budget_;
  std::set<State> seen_;
  std::vector<std::pair<const State*, std::string>> stack_;
};

/// The n-th stand-in for a fresh character: readable ones first, then some 20,000 ideographs.
std::string filler(size_t n) {
  constexpr std::string_view kReadable = "xyzqj0123456789_~";
  if (n < kReadable.size()) return std::string(kReadable.substr(n, 1));
  const size_t point = 0x4E00 + n;
  return {static_cast<char>(0xE0 | (point >> 12)), static_cast<char>(0x80 | ((point >> 6) & 0x3F)),
          static_cast<char>(0x80 | (point & 0x3F))};
}

}  // namespace

Language glob_language(std::string_view pattern, Case letters, int fields) {
  Language language;
  language.reserve(pattern.size());
  for (size_t size = 0; !pattern.empty(); pattern.remove_prefix(size)) {
    size = unit_size(pattern);
    const uint8_t stops = fields > 0 ? Token::kColon : 0;
    switch (pattern[0]) {
      case '*': language.push_back({Kind::Run, stops}); break;
      case '?':
        language.push_back({Kind::One, static_cast<uint8_t>(stops | Token::kSymbol)});
        break;
      case kLiteralStar: language.push_back({.unit = "*"}); break;
      case kLiteralMark: language.push_back({.unit = "?"}); break;
      default: language.push_back({.letters = letters, .unit = pattern.substr(0, size)});
    }
    if (pattern[0] == ':') --fields;
  }
  return language;
}

Language literal_language(std::string_view text, Case letters) {
  Language language;
  language.reserve(text.size());
  while (!text.empty()) {
    language.push_back({.letters = letters, .unit = text.substr(0, unit_size(text))});
    text.remove_prefix(language.back().unit.size());
  }
  return language;
}

bool accepts(const Language& language, std::string_view text) {
  // A shortcut: most texts that do not match already differ in the pattern's literal prefix.
  std::string_view rest = text;
  for (const Token& token : language) {
    if (token.kind != Kind::Literal) break;
    if (rest.empty() || !takes(token, rest.substr(0, unit_size(rest)))) return false;
    rest.remove_prefix(token.unit.size());
  }
  const std::array languages = {&language};
  const Paths paths(languages);
  std::vector<Place> places = paths.start();
  for (size_t size = 0; !text.empty() && !places.empty(); text.remove_prefix(size)) {
    size = unit_size(text);
    places = paths.step(places, text.substr(0, size));
  }
  return paths.accepts(places);
}

std::optional<std::string> find_text(std::span<const Language* const> inside,
                                     std::span<const Language* const> outside, Budget& budget) {
  static const Language anything = glob_language("*");
  const std::array everything = {&anything};
  auto shape = Search(inside.empty() ? everything : inside, outside, budget).run();
  if (!shape || !shape->contains(kFresh)) return shape;
  for (size_t n = 0;; ++n) {
    budget.spend(1 + outside.size());
    std::string text = replace_all(*shape, kFresh, filler(n));
    const auto takes_it = [&](const Language* language) { return accepts(*language, text); };
    if (std::ranges::none_of(outside, takes_it)) return text;
  }
}

}  // namespace rolecall
