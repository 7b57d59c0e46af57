// Loads both sides from the working tree or from git, pairs their policies by role, and sums the
// gains and losses. A change in a boundary, or in code that cannot be read, leaves it in doubt.

#include "rolecall/commands/diff.h"

#include <array>

#include "rolecall/fs/revision.h"
#include "rolecall/project/loader.h"
#include "rolecall/text/format.h"
#include "rolecall/text/strings.h"
#include "rolecall/text/symbol.h"

namespace rolecall {
namespace {

/// One of the two names that are compared: a path in the working tree, or REV:path.
class Side {
 public:
  Side(const std::string& name, Project& project, const FileSystem& work_tree, Git& git)
      : name_(name), files_(&work_tree) {
    Path path = work_tree.argument(name);
    if (name.contains(':') && !name.starts_with('-') && work_tree.kind(path) == FileKind::Missing) {
      files_ = &revision_.emplace(git, std::string(before(name, ":")), work_tree);
      path = revision_->named(after(name, ":"));
      if (files_->kind(path) == FileKind::Missing)
        throw Error(format_text(
            "cannot read {}: it is no file, and git has no such path in that revision (a "
            "path starts at the repository's root, or with ./ here)",
            name));
    }
    spec_ = discover(project, *files_, {&path, 1}, Grouping::EachPolicy).units.at(0);
  }

  /// Loads this side. Both sides must use the same settings, so `with_settings_of` supplies them.
  Unit load(Project& project, const Side& with_settings_of) {
    spec_.settings = with_settings_of.spec_.settings;
    Unit unit = Loader(project, *files_, Purpose::Compare).load(spec_);
    unit.require_parsed();
    if (unit.model.documents.empty() && !unit.model.declared)
      throw Error(format_text("{}: it holds no IAM policy", name_));
    return unit;
  }

 private:
  const std::string& name_;
  std::optional<GitRevision> revision_;
  const FileSystem* files_;
  UnitSpec spec_;
};

/// The policies that are compared as a group: a role's identity policies, its trust policy, or
/// those of another resource.
struct PolicyGroup {
  Policies policies;
  Policies boundary;
  std::vector<uint64_t> unread;  // fingerprints of the role's gaps: the parts that cannot be read
};

/// Groups the policies by the role or resource that holds them. Without `by_holder` they form one
/// group, which leaves out trust policies unless there is nothing else.
std::map<std::string, PolicyGroup> policy_groups_of(const Model& model, bool by_holder) {
  std::map<std::string, PolicyGroup> all;
  std::set<const Policy*> placed;
  for (const Role& role : by_holder ? std::span(model.roles) : std::span<const Role>()) {
    if (!role.span) continue;
    // A role that is declared elsewhere has the address of the resource that refers to it.
    const std::string name = role.arn.empty() ? display(role.name) : role.address;
    all[name] = {role.layers.identity, role.layers.boundary, role.gaps.fingerprints()};
    all["the trust of " + name] = {role.layers.resource};
    for_each_policy(role.layers,
                    [&](Layer /*layer*/, const Policy& policy) { placed.insert(&policy); });
  }
  const auto is_trust = [](const auto& document) {
    return document->policy.kind == Policy::Kind::Trust;
  };
  const bool only_trust = std::ranges::all_of(model.documents, is_trust);
  for (const auto& document : model.documents) {
    if (placed.contains(&document->policy)) continue;
    if (by_holder || only_trust || !is_trust(document))
      all[by_holder ? document->holder : ""].policies.push_back(&document->policy);
  }
  return all;
}

/// Whether both sides are plain policy files with the same text. They then count as equal, even if
/// IAM would reject the policy.
bool is_same_policy_file(const Model& a, const Model& b) {
  return !a.declared && !b.declared && a.sources[0]->text() == b.sources[0]->text();
}

void add_gains(Gains& total, Gains part, const std::string& doubt) {
  std::ranges::move(part.found, std::back_inserter(total.found));
  if (total.doubt.empty()) total.doubt = part.doubt.empty() ? doubt : part.doubt;
}

}  // namespace

Difference compare_files(const ProjectOptions& options, const FileSystem& files) {
  Difference result{.project = std::make_unique<Project>(options, files)};
  Project& project = *result.project;
  Git git;
  Side before(options.paths.at(0), project, files, git);
  Side after(options.paths.at(1), project, files, git);
  std::array units = {before.load(project, after), after.load(project, after)};
  if (is_same_policy_file(units[0].model, units[1].model)) {
    result.comparison = comparison_of({}, {});
    return result;
  }
  std::ranges::for_each(units, &Unit::require_sound);
  result.sides = {std::move(units[0].model), std::move(units[1].model)};
  const bool by_holder = result.sides[0].declared && result.sides[1].declared;
  auto old_side = policy_groups_of(result.sides[0], by_holder);
  auto new_side = policy_groups_of(result.sides[1], by_holder);
  for (const auto& [name, group] : old_side) new_side.try_emplace(name);
  Gains gained;
  Gains lost;
  for (const auto& [name, now] : new_side) {
    const PolicyGroup& old = old_side[name];
    std::string doubt = old.unread == now.unread
                            ? ""
                            : format_text("{} has other policies that cannot be read", name);
    const bool both_exist = !old.policies.empty() && !now.policies.empty();
    if (both_exist && compare(old.boundary, now.boundary).relation != Relation::Equal)
      doubt = format_text("the boundary of {} changes", name);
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
