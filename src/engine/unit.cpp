#include "unit.h"

#include "rolecall/text/strings.h"
#include "rolecall/workload/library.h"

namespace rolecall {

Unit::Unit(const SourcePtr& source, const Surroundings& surroundings, bool expected)
    : surroundings_(surroundings),
      imported_(import_file(source, estate_, expected)),
      sketches_(sketch(estate_, surroundings)) {}

bool Unit::needs_folder() const {
  return std::ranges::any_of(sketches_, [](const Sketch& sketch) {
    const auto settled = [](const Claim& claim) { return claim.lead && claim.complete; };
    return !sketch.claims.empty() && !std::ranges::any_of(sketch.claims, settled);
  });
}

const Policy* Unit::policy_of(const Sketch& sketch, const Read& read) {
  size_t first = 0;
  if (sketch.path != estate_.sources[0]->path()) {
    const auto [loaded, is_new] =
        first_document_.try_emplace(sketch.path, estate_.documents.size());
    first = loaded->second;
    if (is_new) import_file(read(sketch.path), estate_);
    for (const auto& document : std::span(estate_.documents).subspan(first))
      document->evidence = true;
  }
  if (first + sketch.index >= estate_.documents.size())
    throw Error(sketch.path + " changed while it was read");
  return &estate_.documents[first + sketch.index]->policy;
}

void Unit::form_roles(const Folder& folder, const Read& read) {
  for (const Sketch& sketch : sketches_) {
    for (const Claim& claim : sketch.claims) {
      const auto stated = [&](const std::string& name) {
        return &profile_named(name) == claim.profile;
      };
      const std::string* name = find_first(surroundings_.options().workloads, stated);
      const auto leads_any = std::ranges::any_of(sketch.claims, &Claim::lead);
      if (!claim.lead && leads_any && name == nullptr) continue;

      Policies policies;
      const bool alone = claim.lead && claim.complete;
      for (const Sketch* member : alone ? std::vector{&sketch} : folder.role_of(sketch, claim)) {
        policies.push_back(policy_of(*member, read));
      }
      if (policies.empty()) continue;
      Role* role = find_first(estate_.roles,
                              [&](const Role& other) { return other.layers.identity == policies; });
      if (role == nullptr) role = &surroundings_.add_role(estate_, policies);
      role->name = sketch.role;
      if (name != nullptr) add_unique(role->workloads, *name);
    }
  }
}

bool Unit::leads(const Role& role) const {
  const Policies& policies = role.layers.identity;
  return !policies.empty() && policies[0]->node->span.source->path() == estate_.sources[0]->path();
}

}  // namespace rolecall
