// What each kind of gap could hide.

#include "rolecall/model/gap.h"

#include "rolecall/text/strings.h"

namespace rolecall {

bool Gap::could_hide(Hidden hidden) const {
  using enum Hidden;
  const auto is_among = [&](std::initializer_list<Hidden> list) { return contains(list, hidden); };
  switch (kind) {
    case Kind::UnreadPolicy:
    case Kind::DeclaredElsewhere: return is_among({AttachedPolicy, FurtherPolicies});
    case Kind::UnreadBoundary: return hidden == Boundary;
    case Kind::HandedToUnreadCode: return is_among({WorkloadPolicy, FurtherPolicies});
    case Kind::LoosePolicies:
    case Kind::OpenToCallers: return hidden == FurtherPolicies;
    case Kind::Fragment: return is_among({RestOfRole, FurtherPolicies});
    case Kind::BrokenFile: return is_among({Resources, WorkloadPolicy, FurtherPolicies});
    case Kind::UnreadModule:
    case Kind::OutsideResources: return hidden == Resources;
    case Kind::UnreadCode: return is_among({Resources, FurtherPolicies});
    case Kind::UnreadManifest: return hidden == Manifests;
    case Kind::SecretPolicy:
    case Kind::Uncompared:
    case Kind::Context: break;
  }
  return false;
}

void Gaps::resolve(Gap::Kind kind) {
  for (Gap& gap : all_) {
    if (gap.kind == kind) gap.kind = Gap::Kind::Uncompared;
  }
}

const Gap* Gaps::hiding(Hidden hidden) const {
  return find_first(all_, [&](const Gap& gap) { return gap.could_hide(hidden); });
}

}  // namespace rolecall
