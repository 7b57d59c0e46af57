// Changes one token of a corpus unit. Whenever `diff` passes the change, both sides are loaded as
// `check` loads them, with sampled values for their unknowns, and no role may gain anything.

#include <re2/re2.h>

#include <filesystem>
#include <set>

#include "random.h"
#include "rolecall/commands/diff.h"
#include "rolecall/fs/overlay.h"
#include "rolecall/project/loader.h"
#include "support.h"

namespace rolecall::test {
namespace {

using UnitFiles = std::map<std::string, std::string>;

/// Replaces a word, a string's content or an operator: by another of the file, or by one that tends
/// to widen access.
std::string with_one_token_changed(const std::string& text, Random& random) {
  static const LazyRE2 kToken = {R"(([\w:*/-]+|==|!=|&&|\|\|))"};
  static const std::vector<std::string_view> kWidening = {
      "*",  "Allow", "true", "false", "0",     "1",         "==",
      "!=", "||",    "dev",  "prod",  "iam:*", "NotAction", "AdministratorAccess"};
  std::vector<std::string_view> tokens;
  re2::StringPiece rest(text);
  for (re2::StringPiece token; RE2::FindAndConsume(&rest, *kToken, &token);)
    tokens.emplace_back(token.data(), token.size());
  if (tokens.empty()) return text;
  const std::string_view old = random.pick(tokens);
  const auto start = static_cast<size_t>(old.data() - text.data());
  const std::string_view replacement = random.pick(random.one_in(2) ? tokens : kWidening);
  // Terraform refuses `aws_iam_role.app.*` where a name belongs, which rolecall does not check.
  if (replacement == "*" && text.substr(0, start).ends_with('.')) return text;
  return std::string(text).replace(start, old.size(), replacement);
}

/// A value for each variable or parameter that has no default.
std::vector<std::string> sampled_variables(const UnitFiles& files, Random& random) {
  static const LazyRE2 kUnknown = {
      R"re((?:variable "(\w+)" \{\s*(?:type += \S+\s*)?\}|(\w+): \{Type: String\}))re"};
  static const std::vector<std::string> kValues = {"dev", "prod", "test", "true", "false", "shop"};
  std::vector<std::string> variables;
  for (const auto& [name, text] : files) {
    re2::StringPiece rest(text);
    for (std::string variable, parameter;
         RE2::FindAndConsume(&rest, *kUnknown, &variable, &parameter);)
      variables.push_back(format_text("{}{}={}", variable, parameter, random.pick(kValues)));
  }
  return variables;
}

/// The first role of the new side that gains a request or a caller; empty if there is none.
std::string role_that_gains(const Overlay& files, const std::string& name,
                            std::vector<std::string> variables) {
  Project project({.settings = {.variables = std::move(variables)}, .no_config = true}, files);
  const auto load = [&](std::string_view side) {
    const Path path = files.path(format_text("{}/{}", side, name));
    return load_one(project, files, {&path, 1}, Grouping::OneRole);
  };
  const Unit before = load("old");
  const Unit after = load("new");
  // Code that cannot be deployed gains nothing.
  if (std::ranges::contains(after.model.diagnostics, "invalid-template", &Diagnostic::rule))
    return {};
  for (const Role& role : after.model.roles) {
    const Role* old =
        find_first(before.model.roles, [&](const Role& each) { return each.name == role.name; });
    const Layers was = old == nullptr ? Layers() : old->layers;
    if (!find_bounded_gains(was, role.layers).found.empty() ||
        !find_gains(was.resource, role.layers.resource).found.empty())
      return "role " + role.name;
  }
  return {};
}

/// The folders of the corpus that hold one unit, each with its files.
std::map<std::string, UnitFiles> corpus_units() {
  std::map<std::string, UnitFiles> units;
  for (const std::string& path : files_below(in_project("corpus"))) {
    for (const std::string_view side : {"/good/", "/old/"}) {
      if (path.contains(side))
        units[std::string(before(path, side))][std::string(after(path, side))] = get(path);
    }
  }
  return units;
}

}  // namespace

TEST_CASE("when diff passes a change of one token, no sampled deployment gains access") {
  const char* wanted = std::getenv("ROLECALL_TEST_ROUNDS");
  const size_t rounds = wanted == nullptr ? 6 : std::stoul(wanted);
  Random random(13);
  size_t passed = 0;
  size_t stopped = 0;
  for (const auto& [folder, texts] : corpus_units()) {
    const std::string main = texts.contains("main.tf") ? "main.tf" : texts.begin()->first;
    for (size_t round = 0; round < rounds; ++round) {
      const auto changed =
          std::next(texts.begin(), static_cast<ptrdiff_t>(random.below(texts.size())));
      const std::string new_text = with_one_token_changed(changed->second, random);
      Overlay files("/work/");
      for (const auto& [name, text] : texts) {
        files.set(files.path("old/" + name), text);
        files.set(files.path("new/" + name), name == changed->first ? new_text : text);
      }
      const Relation relation =
          diff({{.paths = {"old", "new"}, .jobs = 1, .no_config = true}}, files).relation();
      if (relation != Relation::Equal && relation != Relation::Narrower) {
        ++stopped;
        continue;
      }
      INFO(folder, "\n", new_text);
      for (int sample = 0; sample < 2; ++sample) {
        try {
          CHECK(role_that_gains(files, main, sampled_variables(texts, random)) == "");
          ++passed;
        } catch (const Error&) {
          break;  // the file holds no role, or is no longer a policy
        }
      }
    }
  }
  CHECK(passed > 50);
  CHECK(stopped > 50);
}

}  // namespace rolecall::test
