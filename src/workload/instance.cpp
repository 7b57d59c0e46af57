// Chooses a workload's release and mode from the options, the charts and the role's policies.

#include "instance.h"

#include <ranges>

#include "rolecall/text/strings.h"
#include "rolecall/workload/recognise.h"
#include "rolecall/workload/trust.h"

namespace rolecall {
namespace {

const Mode* choose_mode(const Profile& profile, const Role& role, const WorkloadOptions& options,
                        std::span<const std::string_view> modes) {
  const auto stated = [&](const Mode& mode) { return contains(options.features, mode.name); };
  if (const Mode* mode = find_first(profile.modes, stated)) return mode;
  if (const Mode* mode =
          find_first(profile.modes, [&](const Mode& each) { return contains(modes, each.name); }))
    return mode;
  const auto trusted = [&](const Mode& mode) {
    return std::ranges::any_of(mode.services, [&](std::string_view service) {
      return trusts_service(role.layers.resource, service);
    });
  };
  const bool trust_tells = std::ranges::any_of(profile.modes, trusted);
  const auto possible = [&](const Mode& mode) { return !trust_tells || trusted(mode); };
  const Mode* shown = find_first(profile.modes, [&](const Mode& mode) {
    return possible(mode) && fits(mode.signatures, role.layers.identity);
  });
  return shown != nullptr ? shown : find_first(profile.modes, possible);
}

/// The version of the workload's Helm chart. Prefers a chart that names this role, then one that
/// names no declared role, then one that names another. Ties go to the oldest chart, so that the
/// role is not required to allow calls that only a newer release makes.
std::string_view release_of_chart(const Profile& profile, const Role& role, const Model& model) {
  enum class Tie : uint8_t { ThisRole, NoRole, OtherRole };
  std::optional<std::pair<Tie, Version>> best;
  std::string_view release;
  for (const Chart& chart : model.charts) {
    if (!contains(profile.charts, chart.name)) continue;
    Tie tie = Tie::NoRole;
    for (const std::string& reference : chart.roles) {
      const Role* named = model.role_named(reference);
      if (named != nullptr && tie != Tie::ThisRole)
        tie = named == &role ? Tie::ThisRole : Tie::OtherRole;
    }
    const std::pair rank(tie, parse_version(chart.version).value_or(Version{UINT32_MAX}));
    if (best && *best <= rank) continue;
    best = rank;
    release = chart.version;
  }
  return parse_version(release) ? release : "";
}

std::string_view choose_release(const Profile& profile, const Role& role, const Model& model,
                                const WorkloadOptions& options) {
  // A release without a workload's name is meant for the first workload that is named.
  const bool takes_bare = options.named.empty() || options.named[0] == &profile;
  for (const std::string& text : std::views::reverse(options.versions)) {
    if (text.contains('=') ? before(text, "=") == profile.name : takes_bare)
      return after_last(text, '=');
  }
  return release_of_chart(profile, role, model);
}

}  // namespace

WorkloadInstance instance_of(const Profile& profile, const Role& role, const Model& model,
                             const WorkloadOptions& options,
                             std::span<const std::string_view> modes) {
  return {.profile = &profile,
          .release = std::string(choose_release(profile, role, model, options)),
          .mode = choose_mode(profile, role, options, modes),
          .features = options.features};
}

}  // namespace rolecall
