// Loads one unit: imports its files, adds nearby manifests and the user's settings, forms its
// roles, and binds their workloads.

#include "rolecall/project/loader.h"

#include <set>
#include <utility>

#include "grouping/form_roles.h"
#include "rolecall/fs/repository.h"
#include "rolecall/fs/walk.h"
#include "rolecall/text/format.h"
#include "rolecall/text/strings.h"
#include "rolecall/workload/bind.h"

namespace rolecall {
namespace {

/// Gives the role its own copy of each AWS policy, so that reports point at its own attachment.
/// Otherwise each AWS policy is parsed once, for all roles.
void own_attachments(Role& role, Model& model) {
  for (Attachment& attached : role.attachments) {
    if (!attached.of_aws || attached.policy->node->span.source->holder() == attached.span) continue;
    const Policy* shared =
        std::exchange(attached.policy, import_managed_policy(attached.name, attached.span, model));
    std::ranges::replace(role.layers.identity, shared, attached.policy);
    std::ranges::replace(role.layers.boundary, shared, attached.policy);
  }
}

std::vector<Path> policy_files_of(const Model& module) {
  std::set<Path> paths;
  for (const auto& document : module.documents) {
    paths.insert(document->policy.node->span.source->path());
    for (const Statement& statement : document->policy.statements)
      paths.insert(statement.node->span.source->path());
  }
  for (const Diagnostic& diagnostic : module.diagnostics)
    paths.insert(diagnostic.span.source->path());
  std::erase_if(paths, [](const Path& path) { return is_terraform_code(path.name()); });
  return {paths.begin(), paths.end()};
}

Workspace workspace_for(const UnitSpec& spec, const FileSystem& files) {
  const ResolvedSettings& settings = *spec.settings;
  return {files, spec.bound, settings.options().location, settings.unresolved().variables,
          settings.variable_files()};
}

bool is_yaml(std::string_view name) {
  return iends_with(name, ".yaml") || iends_with(name, ".yml");
}

bool holds_manifest(const FileSystem& files, const Path& path) try {
  const std::string text = files.read_all(path);
  return may_hold_manifest(text) && text.contains("kind:") && !text.contains("AWS::");
} catch (const Unreadable&) {
  return false;  // the file's own unit reports the error
}

Error not_alone(const Path& path) {
  return Error{format_text(
      "{} declares its own roles, so it cannot be combined with other files; pass it alone",
      path.shown())};
}

/// Imports the other files of a role that the user has named. Each must add something to it.
void import_role_files(const UnitSpec& spec, const FileSystem& files, Unit& unit) {
  Model& model = unit.model;
  size_t parts = 0;
  const auto require_new_part = [&](const Path& path) {
    unit.require_parsed();
    if (std::exchange(parts, count_role_parts(model)) == count_role_parts(model))
      throw Error(format_text("{}: it holds no IAM policy", path.shown()));
  };
  require_new_part(spec.path);
  for (const Path& path : spec.files) {
    unit.imported = import_file(read_source(files, path), model, true);
    if (model.declared) throw not_alone(path);
    require_new_part(path);
  }
}

}  // namespace

bool Unit::is_empty() const {
  return !model.declared && model.documents.empty() && model.mappings.empty() && !imported.fault;
}

bool Unit::is_primary_file_of(const Role& role) const {
  const Policies& policies = role.layers.identity;
  if (model.declared) return true;
  return !policies.empty() && policies[0]->node->span.source->path() == model.sources[0]->path();
}

void Unit::require_parsed() const {
  if (imported.fault) throw error_at(imported.fault->span, imported.fault->what());
  if (!imported.skipped.empty())
    throw Error(format_text("{}: {}", model.sources.back()->path().shown(), imported.skipped));
}

void Unit::require_sound() const {
  require_parsed();
  for (const Diagnostic& diagnostic : model.diagnostics) {
    if (diagnostic.rule == "syntax-error") throw error_at(diagnostic.span, diagnostic.message);
  }
  for (const auto& document : model.documents) {
    for (const GrammarError& fault : document->policy.faults)
      throw error_at(fault.span, fault.message);
  }
}

SourcePtr Loader::read(const Path& path, bool named) const {
  if (!named && !has_policy_extension(path.name()) &&
      !start_looks_relevant(files_.read_start(path, 1024)))
    return nullptr;
  SourcePtr source = read_source(files_, path);
  if (named && trim(source->text().substr(source->start())).empty() &&
      (path == project_.piped_file() || files_.kind(path) == FileKind::Stream))
    throw Error(
        format_text("{} is empty, so the command that feeds it may have failed; give a policy, a "
                    "template or the output of `terraform show -json`",
                    path.shown()));
  return source;
}

const std::vector<Path>& Loader::manifests_beside(const UnitSpec& spec) {
  std::unique_lock guard(lock_);
  const std::string_view folder = spec.path.folder_key();
  if (const auto known = manifests_.find(folder); known != manifests_.end()) return known->second;
  guard.unlock();
  std::vector<Path> paths;
  for (const FoundFile& file : files_in(files_, spec.path.folder(), {is_yaml})) {
    if (is_in_bounds(files_, spec.bound, file.path) && holds_manifest(files_, file.path))
      paths.push_back(file.path);
  }
  guard.lock();
  // Drop excluded and git-ignored manifests, unless the whole folder is excluded: then the user
  // named the unit anyway, and it keeps its manifests.
  if (!paths.empty() &&
      !project_.is_excluded(Path::of_text(std::string(folder.substr(0, folder.size() - 1))), true))
    std::erase_if(paths, [&](const Path& path) { return project_.is_left_out(path); });
  return manifests_.try_emplace(std::string(folder), std::move(paths)).first->second;
}

void Loader::complete_declared(const UnitSpec& spec, Model& model) {
  for (const Path& path :
       spec.grouping == Grouping::OneRole ? std::span(spec.files) : std::span<const Path>()) {
    if (!spec.is_module || path.folder_key() != spec.path.folder_key() ||
        !is_terraform_code(path.name()))
      throw not_alone(spec.path);
  }
  if (spec.path != files_.standard_input() &&
      (!model.documents.empty() || !model.clusters.empty())) {
    for (const Path& path : manifests_beside(spec)) {
      if (std::ranges::count(model.sources, path, &Source::path) == 0)
        import_manifests(read_source(files_, path), model);
    }
  }
  spec.settings->apply_to(model);
  connect(model);
}

std::optional<Unit> Loader::load(const UnitSpec& spec, const SourcePtr& source, LooseFile& loose) {
  const ResolvedSettings& settings = *spec.settings;
  Workspace workspace = workspace_for(spec, files_);
  workspace.for_proof = purpose_ != Purpose::Check;
  const bool expected = spec.grouping != Grouping::ByFolder || spec.role != nullptr;
  Unit unit;
  unit.imported = import_file(source, unit.model, expected, workspace);
  if (unit.model.declared) {
    complete_declared(spec, unit.model);
  } else if (spec.grouping == Grouping::OneRole) {
    import_role_files(spec, files_, unit);
  }
  const bool needs_workloads = purpose_ != Purpose::Index;
  if (needs_workloads && !form_roles(spec, files_, loose, unit.model)) {
    loose.source = source->fresh_copy();
    return std::nullopt;
  }
  if (needs_workloads) bind_workloads(unit.model.roles, unit.model, settings.options());
  for (Role& role : unit.model.roles) {
    // A check reports inside AWS's policies only for a workload's role.
    if (!role.workloads.empty()) own_attachments(role, unit.model);
  }
  if (spec.is_module) unit.policy_files = policy_files_of(unit.model);
  return unit;
}

Unit Loader::load(const UnitSpec& spec) {
  LooseFile alone;
  std::optional<Unit> unit = load(spec, read(spec.path, true), alone);
  if (!unit) throw std::logic_error("a unit that may not wait for its folder did");
  return std::move(*unit);
}

Unit Loader::load_exactly(const UnitSpec& spec, Comparing& comparing) const {
  Unit unit;
  const SourcePtr source = read(spec.path, spec.named || may_give_access_unread(spec.path.name()));
  const bool lists_inputs = comparing.pass == Comparing::Pass::ListInputs;
  if (!source || (lists_inputs && !may_load_other_files(*source))) return unit;
  Workspace workspace = workspace_for(spec, files_);
  workspace.comparing = &comparing;
  std::vector<SourcePtr> variable_files = spec.settings->variable_files();
  if (SourcePtr more = spec.variable_file ? workspace.read(spec.variable_file) : nullptr)
    variable_files.push_back(std::move(more));
  workspace.variable_files = variable_files;
  Model& model = unit.model;
  if (spec.named || may_hold_policy(spec.path.name())) {
    unit.imported = import_file(source, model, spec.named, workspace);
  } else {
    model.sources.push_back(source);
  }
  if (unit.imported.fault) {
    add_unread_file(*source, "it does not parse", model);
  } else if (!unit.imported.skipped.empty()) {
    add_unread_file(*source, unit.imported.skipped, model);
  } else if (!model.declared && model.documents.empty() && gives_access_unread(*source)) {
    add_unread_file(*source, "rolecall does not read its kind", model);
  }
  return unit;
}

void Loader::add_workloads(const UnitSpec& spec, Unit& unit) const {
  Model& model = unit.model;
  if (model.sources.empty()) return;
  if (model.declared) {
    spec.settings->apply_to(model);
    connect(model);
  }
  UnitSpec alone = spec;
  alone.grouping = Grouping::ByFile;
  LooseFile loose;
  form_roles(alone, files_, loose, model);
  bind_workloads(model.roles, model, spec.settings->options());
}

Unit load_one(Project& project, const FileSystem& files, std::span<const Path> paths,
              Grouping grouping, Purpose purpose) {
  return Loader(project, files, purpose)
      .load(discover(project, files, paths, grouping).units.at(0));
}

}  // namespace rolecall
