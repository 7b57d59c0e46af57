// Matches Allow statements against a profile's signatures. Only the text of a policy is compared;
// no request is evaluated.

#include "rolecall/workload/recognise.h"

#include <utility>

#include "rolecall/text/strings.h"

namespace rolecall {
namespace {

template <typename Test>
bool any_allow(std::span<const Policy* const> policies, const Test& test) {
  return std::ranges::any_of(policies, [&](const Policy* policy) {
    return std::ranges::any_of(policy->statements, [&](const Statement& statement) {
      return statement.allows && test(statement);
    });
  });
}

/// Whether an Allow names `action`, exactly or (unless `literal`) by a partial wildcard such as
/// `ec2:Describe*`. `*`, `service:*` and NotAction do not count.
bool names(std::span<const Policy* const> policies, const catalog::Action& action, bool literal) {
  return any_allow(policies, [&](const Statement& statement) {
    const auto naming = [&](const ActionPattern& pattern) {
      return pattern.covers(action) && (pattern.exact || (!literal && !pattern.is_blanket()));
    };
    return !statement.actions.negated && std::ranges::any_of(statement.actions.items, naming);
  });
}

bool covers_any(const ActionPattern& pattern, const Profile& profile) {
  const auto first = std::ranges::lower_bound(profile.actions, pattern.candidates.data());
  const auto last = std::lower_bound(first, profile.actions.end(),
                                     pattern.candidates.data() + pattern.candidates.size());
  return std::any_of(first, last,
                     [&](const catalog::Action* action) { return pattern.covers(*action); });
}

bool has_marker(const Statement& statement, std::string_view marker) {
  const auto in_operand = [&](const Operand& operand) { return icontains(operand.text, marker); };
  return std::ranges::any_of(statement.resources.items, in_operand) ||
         std::ranges::any_of(statement.conditions, [&](const Condition& condition) {
           return icontains(condition.key, marker) ||
                  std::ranges::any_of(condition.values, in_operand);
         });
}

bool fits_one(const Signature& signature, std::span<const Policy* const> policies) {
  const auto named = [&](const auto* action) {
    return names(policies, *action, signature.literal);
  };
  const auto vetoes = [&](const auto* action) { return names(policies, *action, false); };
  const auto granted = [&](const auto* action) {
    return any_allow(policies,
                     [&](const Statement& statement) { return statement.covers(*action); });
  };
  const auto marked = [&](std::string_view marker) {
    return any_allow(policies, [&](const Statement& s) { return has_marker(s, marker); });
  };
  return std::ranges::all_of(signature.all, named) &&
         std::ranges::all_of(signature.grants, granted) &&
         (signature.any.empty() ||
          std::cmp_greater_equal(std::ranges::count_if(signature.any, named),
                                 signature.at_least)) &&
         (signature.markers.empty() || std::ranges::any_of(signature.markers, marked)) &&
         std::ranges::none_of(signature.unless, vetoes);
}

bool fits_any(const std::vector<Signature>& signatures, std::span<const Policy* const> policies) {
  return std::ranges::any_of(signatures,
                             [&](const Signature& one) { return fits_one(one, policies); });
}

/// Whether the policy grants enough of the workload's calls to suggest that it is for the workload.
bool suggests_workload(const Policy& policy, const Profile& profile,
                       const std::vector<std::string>& features) {
  // Optional calls, such as using a KMS key, appear in too many other policies to count. A wildcard
  // may cover one call by chance, so it counts half as much as an exact name.
  size_t weight = 0;
  for (const Call& call : profile.calls) {
    const bool telling =
        call.need != Need::OptIn || !call.part.empty() || contains(features, call.feature);
    if (telling && call.known != nullptr && grants({&policy}, *call.known))
      weight += names(std::array{&policy}, *call.known, true) ? 2 : 1;
  }
  return weight >= 2;
}

}  // namespace

bool fits(const std::vector<Signature>& signatures, const Policies& policies) {
  return fits_any(signatures, policies);
}

std::vector<const Profile*> recognise(const Policies& policies, const ProfileRegistry& profiles) {
  std::vector<const Profile*> found;
  for (const Profile* profile : profiles.all()) {
    const auto written_for = [&](const Policy* policy) {
      return fits_any(profile->signatures, {&policy, 1});
    };
    if (std::ranges::any_of(policies, written_for)) found.push_back(profile);
  }
  return found;
}

bool could_be_part(const Policy& policy, const Profile& profile,
                   const std::vector<std::string>& features) {
  size_t total = 0;
  for (const Statement& statement : policy.statements) total += statement.actions.items.size();
  size_t own = 0;
  size_t strays = 0;
  for (const Statement& statement : policy.statements) {
    if (!statement.allows) continue;
    if (statement.actions.negated) return false;
    for (const ActionPattern& pattern : statement.actions.items) {
      if (!covers_any(pattern, profile)) {
        if (++strays * 5 > total) return false;
      } else if (!pattern.exact && access_of(pattern).writes) {
        return false;
      } else {
        ++own;
      }
    }
  }
  return own > 0 && suggests_workload(policy, profile, features);
}

bool grants(const Policies& policies, const catalog::Action& action) {
  return any_allow(policies, [&](const Statement& statement) { return statement.covers(action); });
}

}  // namespace rolecall
