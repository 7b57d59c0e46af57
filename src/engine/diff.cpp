#include "rolecall/engine/diff.h"

#include <filesystem>

#include "files.h"
#include "git.h"
#include "load.h"
#include "rolecall/fs/disk.h"
#include "rolecall/text/say.h"
#include "rolecall/text/strings.h"
#include "rolecall/text/symbol.h"

namespace rolecall {
namespace {

Estate load_side(const std::string& name, const Surroundings& surroundings) try {
  std::error_code ignored;
  Estate estate;
  if (!has(name, ":") || name.starts_with('-') || std::filesystem::exists(name, ignored)) {
    const SourcePtr source = read_source(file_standing_for(name));
    try {
      estate = load_alone(source, surroundings, {.paths = {name}});
    } catch (const SyntaxError& error) {
      throw error_at(error.span, error.what());
    }
  } else {
    Workspace workspace{.scope = surroundings.options().scope,
                        .variables = surroundings.facts().variables,
                        .variable_files = surroundings.variable_files()};
    const Imported imported = import_file(open_revision(name, workspace), estate, true, workspace);
    if (imported.fault) throw error_at(imported.fault->span, imported.fault->what());
  }
  require_sound(estate);
  if (estate.documents.empty() && !estate.declared)
    throw Error(say("{}: it holds no IAM policy", name));
  return estate;
} catch (const SyntaxError& error) {
  throw Error(say("{}: {}", name, error.what()));
}

/// What one holder is allowed, or trusts.
struct Holding {
  Policies policies;
  Policies boundary;
  std::vector<uint64_t> unread;  // the fingerprints of its gaps
};

std::map<std::string, Holding> holdings_of(const Estate& estate, bool by_holder) {
  std::map<std::string, Holding> all;
  std::set<const Policy*> placed;
  for (const Role& role : by_holder ? std::span(estate.roles) : std::span<const Role>()) {
    if (!role.span) continue;
    // One that is declared elsewhere has the address of what names it.
    const std::string name = role.arn.empty() ? display(role.name) : role.address;
    all[name] = {role.layers.identity, role.layers.boundary, role.gaps.fingerprints()};
    all["the trust of " + name] = {role.layers.resource};
    for_each_policy(role.layers,
                    [&](Layer /*layer*/, const Policy& policy) { placed.insert(&policy); });
  }
  const auto is_trust = [](const auto& document) {
    return document->policy.kind == Policy::Kind::Trust;
  };
  const bool only_trust = std::ranges::all_of(estate.documents, is_trust);
  for (const auto& document : estate.documents) {
    if (placed.contains(&document->policy)) continue;
    if (by_holder || only_trust || !is_trust(document))
      all[by_holder ? document->holder : ""].policies.push_back(&document->policy);
  }
  return all;
}

void add_gains(Gains& total, Gains part, const std::string& doubt) {
  std::ranges::move(part.found, std::back_inserter(total.found));
  if (total.doubt.empty()) total.doubt = part.doubt.empty() ? doubt : part.doubt;
}

}  // namespace

Difference compare_files(const std::string& before, const std::string& after,
                         const Surroundings& surroundings) {
  Difference result{{load_side(before, surroundings), load_side(after, surroundings)}};
  const bool by_holder = result.sides[0].declared && result.sides[1].declared;
  auto old_side = holdings_of(result.sides[0], by_holder);
  auto new_side = holdings_of(result.sides[1], by_holder);
  for (const auto& [name, holding] : old_side) new_side.try_emplace(name);
  Gains gained;
  Gains lost;
  for (const auto& [name, now] : new_side) {
    const Holding& old = old_side[name];
    std::string doubt =
        old.unread == now.unread ? "" : say("{} has other policies that cannot be read", name);
    const bool both_exist = !old.policies.empty() && !now.policies.empty();
    if (both_exist && compare(old.boundary, now.boundary).relation != Relation::Equal)
      doubt = say("the boundary of {} changes", name);
    Comparison part = compare(old.policies, now.policies);
    add_gains(gained, std::move(part.gained), doubt);
    add_gains(lost, std::move(part.lost), doubt);
  }
  const std::string unseen =
      by_holder && result.sides[0].gaps.fingerprints() != result.sides[1].gaps.fingerprints()
          ? "a module, an attachment or a condition that cannot be read changes"
          : "";
  for (Gains* side : {&gained, &lost}) add_gains(*side, {}, unseen);
  result.comparison = comparison_of(std::move(gained), std::move(lost));
  return result;
}

}  // namespace rolecall
