// Imports Terraform code: sets the root module's variables, evaluates the resources that matter
// into a `Stack`, and maps that into the model.

#include "../holders/access_rules.h"
#include "../importers.h"
#include "evaluator.h"
#include "rolecall/syntax/parse.h"
#include "rolecall/text/format.h"
#include "rolecall/text/strings.h"
#include "sensitive.h"

namespace rolecall::terraform {
namespace {

/// Whether a folder above this one, in its repository, is called "modules".
bool is_under_modules(const Path& folder, const FileSystem& files) {
  return ("/" + folder.relative_to(files.repository_of(folder.key()))).contains("/modules/");
}

bool suggests_policy(const hcl::Attribute& attribute) {
  return attribute.name == "policy" || may_make_policy(attribute.value);
}

bool may_give_access(const hcl::Block& resource) {
  return rule_for(resource.labels[0]).kind != TypeRule::Kind::Unrelated ||
         std::ranges::contains(resource.blocks, "provisioner", &hcl::Block::type);
}

/// The root module's variables, from its auto-loaded .tfvars files, then --var-file, then --var.
/// The last value wins.
Value root_inputs(const Module& module, Evaluation& run, Span span) {
  static const Module nothing;
  ModuleInstance constants(run, nothing, nullptr, {});
  Values inputs;
  std::vector<SourcePtr> files;
  files.reserve(module.variable_files.size());
  for (const Path& path : module.variable_files) files.push_back(run.workspace.read(path));
  for (const SourcePtr& given : run.workspace.variable_files) files.push_back(given->fresh_copy());
  for (const SourcePtr& source : files) {
    if (source) source->conceal();
    const std::optional<hcl::Block> file = source ? parse_source(source, run.model) : std::nullopt;
    if (source && !file && run.arena.is_exact()) {
      run.has_unread_variables = true;
      add_unread_file(*source, "it does not parse, and may be encrypted", run.model);
    }
    for (const hcl::Attribute& attribute :
         file ? std::span(file->attributes) : std::span<const hcl::Attribute>())
      inputs.push_back(keyed(attribute.name, constants.evaluate(attribute.value, nullptr)));
  }
  for (const std::string_view text : run.workspace.variables) {
    Value value = run.arena.string(after(text, "="), span);
    if (looks_like_json(value.text)) {
      try {
        value = constants.evaluate(
            hcl::parse_expression(span.source->embed(std::string(value.text), span)), nullptr);
      } catch (const SyntaxError& error) {
        throw Error(format_text("--var {}: {}", before(text, "="), error.what()));
      }
    }
    inputs.push_back(keyed(before(text, "="), value));
  }
  return run.arena.object(inputs, span);
}

}  // namespace

ModuleInstance::ModuleInstance(Evaluation& run, const Module& module, ResourceInstance* call,
                               Value inputs, Span anchor)
    : run_(run),
      arena_(run.arena),
      module_(module),
      call_(call),
      inputs_(inputs),
      anchor_(anchor),
      prefix_(call == nullptr ? "" : call->address + "."),
      reusable_(call == nullptr && !module.is_root && !anchor),
      is_summary_(anchor && !module.folder) {}

void ModuleInstance::declare_resource(ResourceInstance& resource) {
  const std::string_view type = resource.block->labels[0];
  const bool mapped = is_mapped(type) && resource.block->type == "resource";
  Span span = anchor_ ? anchor_ : resource.block->header;
  if (const Span own = annotation(resource, "shown_at").key_span(); own && !is_third_party(own))
    span = own;
  Value properties = type == "aws_iam_policy_document"
                         ? document(resource)
                         : settings(resource, mapped || arena_.is_exact());
  if (arena_.is_exact()) properties = without_handles(properties);
  const bool kept = mapped || type == "aws_iam_policy_document";
  // A summary's internal resource names would mean nothing to the user, so show a shorter address.
  const std::string_view key = resource.names.value["key"].text;
  const std::string address =
      is_summary_ ? format_text("{}{}", prefix_, key.empty() ? resource.block->labels[1] : key)
                  : "";
  run_.stack.declarations.push_back({kept ? type : "",
                                     resource.address,
                                     adopt(properties, anchor_ ? span : Span()),
                                     span,
                                     Dialect::Terraform,
                                     resource.exists,
                                     {},
                                     address,
                                     annotations_of(resource),
                                     resource.block->type == "resource" ? type : "",
                                     provider_of(resource),
                                     resource.guard});
}

/// Collects the locals, outputs and variable defaults that may hold a policy.
void ModuleInstance::add_strays() {
  const auto add = [&](std::string_view name, Value value) {
    value.key = arena_.keep_text(name);
    run_.stack.strays.push_back(value);
  };
  for (const auto& [name, attribute] : module_.locals) {
    if (may_make_policy(attribute->value)) add(format_text("local.{}", name), local(name));
  }
  for (const auto& [name, block] : module_.outputs) {
    if (const hcl::Attribute* value = block->find("value");
        value != nullptr && may_make_policy(value->value))
      add(format_text("output.{}", name), output(name));
  }
  for (const auto& [name, block] : module_.variables) {
    if (const hcl::Attribute* value = block->find("default");
        value != nullptr && may_make_policy(value->value))
      add(format_text("var.{}", name), variable(name, block->header));
  }
  // Top-level attributes, such as Terragrunt's `inputs`.
  for (const hcl::Block& file : module_.files) {
    for (const hcl::Attribute& attribute : file.attributes)
      add(attribute.name, evaluate(attribute.value, nullptr));
  }
}

void ModuleInstance::declare() {
  Gaps& gaps = run_.stack.gaps;
  if (module_.broken) gaps.add(Gap::Kind::BrokenFile, anchor_, "a file of the module");
  if (reusable_) gaps.add(Gap::Kind::OpenToCallers, {}, "the module's callers");
  // Callers may add the access entries that a module lacks.
  if (reusable_ && is_under_modules(module_.folder, run_.workspace.files))
    gaps.add(Gap::Kind::OutsideResources, {}, "the module's callers");
  if (arena_.is_exact() && !is_summary_) declare_surroundings();
  for (const auto& [address, block] : module_.blocks) {
    if (block->labels.empty()) continue;
    const std::string_view type = block->labels[0];
    // Policies on unmapped types count only in the root. A called module's are checked with that
    // module.
    const bool is_stray =
        call_ == nullptr &&
        (type == "aws_iam_policy_document" ||
         (type.starts_with("aws_") && std::ranges::any_of(block->attributes, suggests_policy)));
    const bool matters = is_mapped(type) || (arena_.is_exact() && may_give_access(*block));
    if (block->type != "module" && !is_stray && (block->type != "resource" || !matters)) continue;
    for (ResourceInstance* resource : expand(address, *block).resources)
      block->type == "module" ? declare_call(*resource) : declare_resource(*resource);
  }
  if (call_ == nullptr && !is_summary_) add_strays();
}

void ModuleInstance::read_provider() {
  const hcl::Block* provider = module_.provider;
  AwsLocation location = run_.workspace.location;
  if (const hcl::Attribute* region = provider == nullptr ? nullptr : provider->find("region"))
    location.fill_from({.region = std::string(evaluate(region->value, nullptr).text)});
  run_.stack.location = location_for(location, "${region}", "${account}");
  if (provider != nullptr)
    run_.stack.default_tags = property(blocks_named(*provider, "default_tags", nullptr), "tags");
}

}  // namespace rolecall::terraform

namespace rolecall {

std::optional<std::vector<std::string>> variables_set_by(const SourcePtr& source) {
  Model unused;
  const std::optional<hcl::Block> file = terraform::parse_source(source, unused);
  if (!file) return std::nullopt;
  std::vector<std::string> names;
  names.reserve(file->attributes.size());
  for (const hcl::Attribute& attribute : file->attributes) names.emplace_back(attribute.name);
  return names;
}

void import_terraform(const SourcePtr& file, const Workspace& workspace, Model& model) {
  using namespace terraform;
  Evaluation run{workspace,
                 model,
                 ValueArena(scratch_for(*file, model), workspace.comparing),
                 {.location = location_for(workspace.location, "${region}", "${account}")}};
  run.root_folder = file->path().folder();
  Module module{.folder = run.root_folder};
  if (!iends_with(file->path().name(), ".hcl")) {
    module = load_module(run.root_folder, workspace, model, file);
  } else if (std::optional<hcl::Block> body = parse_source(file, model)) {
    module.add(std::move(*body));
    mark_secrets(module);
  }
  if (Comparing* comparing = workspace.comparing) {
    for (const auto& [name, block] : module.variables) comparing->variables.emplace_back(name);
  }
  ModuleInstance root(run, module, nullptr, root_inputs(module, run, file->span(0, 0)));
  root.read_provider();
  root.declare();
  if (workspace.comparing != nullptr && iends_with(file->path().name(), ".hcl"))
    root.declare_terragrunt();
  map_stack(run.stack, run.arena, model);
  if (!workspace.for_proof) return;
  root.evaluate_everything();
  // Evaluating may add instances.
  for (size_t done = 0; done < run.instances.size();) run.instances[done++]->evaluate_everything();
}

}  // namespace rolecall
