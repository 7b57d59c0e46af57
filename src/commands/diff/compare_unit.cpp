// Loads both versions of a unit, pairs their holders by name, and compares each pair.

#include "compare_unit.h"

#include <ranges>

#include "compare_holder.h"
#include "rolecall/text/format.h"
#include "rolecall/text/strings.h"
#include "rolecall/text/symbol.h"

namespace rolecall {
namespace {

using Holders = std::map<std::string, Holder>;

/// Pairs holders of the same name. A name with an unknown part may be the same as another, so those
/// that are left are paired by their code's address.
std::vector<HolderPair> pair_holders(const Holders& before, const Holders& after) {
  std::vector<HolderPair> pairs;
  for (const auto& [name, holder] : after) {
    const auto old = before.find(name);
    pairs.push_back({name, old == before.end() ? nullptr : &old->second, &holder});
  }
  for (const auto& [name, holder] : before) {
    if (after.contains(name)) continue;
    HolderPair* similar = find_first(pairs, [&](const HolderPair& pair) {
      return pair.before == nullptr && (has_symbol(name) || has_symbol(pair.name)) &&
             name.starts_with(rolecall::before(pair.name, " ")) &&
             (pair.after->address == holder.address || display(pair.name) == display(name));
    });
    if (similar != nullptr) {
      similar->before = &holder;
      similar->may_be_another = true;
    } else {
      pairs.push_back({name, &holder, nullptr});
    }
  }
  return pairs;
}

bool is_single_policy(const Model& model) { return !model.declared && model.documents.size() == 1; }

/// Makes one holder of all the policies of a kind, to compare them with a lone policy.
void pool_policies(Model& model, Grant::Use use) {
  Holder pool{.span = model.sources[0]->span(0, 0), .other_grants = Holder::OtherGrants::Possible};
  for (const Holder& holder : model.holders | std::views::values) {
    for (const Grant& grant : holder.grants) {
      if (grant.use == use || !model.declared) pool.grants.emplace_back(grant).use = use;
    }
    for (const Gap& gap : holder.gaps.all()) {
      if (gap.kind == Gap::Kind::UnreadPolicy) pool.gaps.add(gap);
    }
  }
  model.holders = {{"the policy", std::move(pool)}};
}

/// Two files that the user names may hold one policy in different forms, such as a plain file and
/// a template or the AWS CLI's output. Then only the policies are compared.
void align_forms(Model& before, Model& after) {
  const auto is_bare = [](const Model& model) {
    return is_single_policy(model) && model.holders.contains("the policy");
  };
  const Model& lone = is_single_policy(before) ? before : after;
  const Model& other = &lone == &before ? after : before;
  const bool differ =
      other.declared || (is_single_policy(other) && is_bare(lone) != is_bare(other));
  if (!is_single_policy(lone) || !differ) return;
  const Grant::Use use = lone.documents[0]->policy.kind == Policy::Kind::Trust
                             ? Grant::Use::Trust
                             : Grant::Use::Permissions;
  pool_policies(before, use);
  pool_policies(after, use);
}

/// A loose file that the user names must be a policy that IAM would take, or give other access.
void require_policy(const Unit& unit, const UnitSpec& spec) {
  unit.require_parsed();
  if (unit.model.declared) return;
  unit.require_sound();
  if (unit.model.holders.empty())
    throw Error(format_text("{}: it holds no IAM policy", spec.path.shown()));
}

std::string label_of(const UnitSpec& spec) {
  const std::string path = place_of(spec).path;
  return spec.variable_file ? format_text("{} with {}", path, spec.variable_file.shown()) : path;
}

}  // namespace

Place place_of(const UnitSpec& spec) {
  const std::string path = spec.is_module ? spec.path.folder().shown() : spec.path.shown();
  return {path.empty() ? "./" : path};
}

UnitDifference compare_unit(const UnitPair& pair, Side& old_side, Side& new_side) {
  Comparing comparing;
  const auto load = [&](Side& side, const std::optional<UnitSpec>& spec, Comparing::Pass pass) {
    comparing.pass = pass;
    LoadedSide loaded{.loader = std::make_unique<Loader>(side.project(), side.files()),
                      .spec = spec ? &*spec : nullptr};
    if (spec) loaded.unit = loaded.loader->load_exactly(*spec, comparing);
    return loaded;
  };
  LoadedSide after = load(new_side, pair.new_spec, Comparing::Pass::NewSide);
  LoadedSide before = load(old_side, pair.old_spec, Comparing::Pass::OldSide);
  Model& old_model = before.unit.model;
  Model& new_model = after.unit.model;
  const UnitSpec& spec = after.spec != nullptr ? *after.spec : *before.spec;
  if (spec.named) {
    if (spec.is_module || old_model.sources[0]->text() != new_model.sources[0]->text()) {
      require_policy(before.unit, *before.spec);
      require_policy(after.unit, *after.spec);
    }
    align_forms(old_model, new_model);
  }

  UnitDifference result;
  Difference& difference = result.difference;
  compare_given_scps(before, after, difference);
  for (const HolderPair& holders : pair_holders(old_model.holders, new_model.holders)) {
    if (std::optional<HolderChange> change =
            compare_holder(holders, before, after, difference.doubts))
      difference.holders.push_back(std::move(*change));
  }
  for (HolderChange& change : difference.holders) change.unit = label_of(spec);
  if (!spec.is_module) return result;
  for (const SourcePtr& source : new_model.sources) result.covered_files.push_back(source->path());
  for (const SourcePtr& source : old_model.sources)
    result.covered_files.push_back(new_side.counterpart(source->path(), old_side));
  return result;
}

}  // namespace rolecall
