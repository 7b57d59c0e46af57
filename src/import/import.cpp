// Parses a file, and picks the importer for each document in it by its top-level keys. A document
// of no known format is searched for Kubernetes manifests and policies.

#include "rolecall/import/import.h"

#include "detect_format.h"
#include "holders/holders.h"
#include "importers.h"
#include "rolecall/syntax/parse.h"
#include "rolecall/text/format.h"
#include "rolecall/text/strings.h"
#include "terraform/plan_forms.h"

namespace rolecall {
namespace {

using Importer = void (*)(const Value&, const Workspace&, Model&);

/// The importer for a format that declares resources, or null for any other document.
Importer importer_for(const Value& root) {
  const auto has_type = [](const Value& resources, std::string_view key, std::string_view mark) {
    return std::ranges::any_of(resources.items(), [&](const Value& resource) {
      return resource[key].text.contains(mark);
    });
  };
  if (root["AWSTemplateFormatVersion"] || has_type(root["Resources"], "Type", "::"))
    return import_cloudformation;
  if (root["apiVersion"].text.starts_with("eksctl.io/") && root["kind"].text == "ClusterConfig")
    return import_eksctl;
  if ((root["terraform_version"].is_string() && (root["format_version"] || root["resources"])) ||
      root["planned_values"] || root["resource_changes"])
    return import_plan;
  if (root["deployment"]["resources"] || has_type(root["steps"], "urn", "urn:pulumi") ||
      root["checkpoint"]["latest"])
    return import_pulumi_states;
  if (root["resources"].is_object() && has_type(root["resources"], "type", "aws:"))
    return import_pulumi_program;
  if (root["runtime"] && has_type(root["resources"], "type", "eks:")) return import_pulumi_program;
  return root["RoleDetailList"] ? import_account : nullptr;
}

void import_loose(const Value& root, const Workspace& workspace, Model& model) {
  const size_t first = model.documents.size();
  import_manifest(root, model);
  import_documents(root, model);
  if (workspace.comparing == nullptr || workspace.comparing->pass == Comparing::Pass::ListInputs)
    return;
  ValueArena arena(scratch_for(*root.span.source, model), workspace.comparing);
  add_loose_holders(root, first, arena, model);
}

std::span<const Value> parse(const Source& source, bool expected = false) {
  Value holder;
  if (is_read_as_json(source)) {
    const Value root = parse_json_template(source);
    holder.set_items({&root, 1}, source);
  } else if (expected || yaml_matters(source.text())) {
    holder.set_items(parse_yaml(source), source);
  }
  return holder.items();
}

}  // namespace

const Source& scratch_for(const Source& file, Model& model) {
  return *model.scratch.emplace_back(std::make_shared<Source>(file.path(), ""));
}

Imported import_file(const SourcePtr& source, Model& model, bool expected,
                     const Workspace& workspace) try {
  model.sources.push_back(source);
  const std::string& path = source->path().shown();
  const Comparing* comparing = workspace.comparing;
  if (is_terraform_code(path) ||
      (iends_with(path, ".hcl") &&
       (shows_policy(source->text()) || (comparing != nullptr && is_terragrunt(*source))))) {
    import_terraform(source, workspace, model);
    return {};
  }
  if (iends_with(path, ".hcl") || is_terraform_input(path)) return {};
  if (std::string reason = wrong_kind_of_plan(*source); !reason.empty())
    return {.skipped = std::move(reason), .is_wrong_output = true};
  if (!may_hold_policy(path) && !looks_like_json(source->text())) {
    return {.skipped =
                shows_policy(source->text()) ? "only JSON, YAML and Terraform files are read" : ""};
  }
  for (const Value& root : parse(*source, expected)) {
    if (std::string reason = wrong_kind_of_plan(root); !reason.empty())
      return {.skipped = std::move(reason), .is_wrong_output = true};
    if (expected && root.is_scalar())
      throw Error(format_text("{} holds plain text, and no policy, template or plan", path));
    if (const Importer importer = importer_for(root)) {
      importer(root, workspace, model);
    } else {
      import_loose(root, workspace, model);
    }
  }
  return {};
} catch (const LimitError& error) {
  throw error_at(error.span, error.what());
} catch (const SyntaxError& error) {
  return unparsed(*source, error, expected);
}

void import_manifests(const SourcePtr& source, Model& model) try {
  model.evidence.push_back(source);
  for (const Value& root : parse(*source)) import_manifest(root, model);
} catch (const SyntaxError& error) {
  model.gaps.add(Gap::Kind::UnreadManifest, error.span, "a manifest that does not parse");
}

Policies import_policies(const SourcePtr& source, Model& model, const Workspace& workspace) {
  const size_t first = model.documents.size();
  const Imported imported = import_file(source, model, true, workspace);
  if (imported.fault) throw error_at(imported.fault->span, imported.fault->what());
  for (const Diagnostic& diagnostic : model.diagnostics) {
    if (diagnostic.rule == "syntax-error") throw error_at(diagnostic.span, diagnostic.message);
  }
  Policies policies;
  for (const auto& document : std::span(model.documents).subspan(first)) {
    const std::vector<GrammarError>& faults = document->policy.faults;
    if (!faults.empty()) throw error_at(faults[0].span, faults[0].message);
    policies.push_back(&document->policy);
  }
  if (policies.empty())
    throw Error(
        format_text("{}: {}", source->path().shown(),
                    imported.skipped.empty() ? "it holds no IAM policy" : imported.skipped));
  return policies;
}

}  // namespace rolecall
