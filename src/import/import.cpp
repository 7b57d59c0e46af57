#include "rolecall/import/import.h"

#include <array>

#include "importers.h"
#include "rolecall/syntax/parse.h"
#include "rolecall/text/say.h"
#include "rolecall/text/strings.h"

namespace rolecall {
namespace {

constexpr std::array<std::string_view, 4> kTerraform = {"tf", "tofu", "hcl", "tfvars"};
constexpr std::array<std::string_view, 2> kYaml = {"yaml", "yml"};
constexpr auto kJsonOrTemplate = std::to_array<std::string_view>(
    {"json", "jsonc", "policy", "template", "tpl", "tftpl", "tmpl", "j2", "gotmpl"});
constexpr auto kOtherKinds = std::to_array<std::string_view>(
    {"go",    "py",    "pyc",  "js",   "mjs", "cjs",   "jsx",  "ts",   "tsx", "map", "java",
     "class", "jar",   "kt",   "rs",   "rb",  "php",   "cs",   "c",    "h",   "cc",  "cpp",
     "hpp",   "o",     "a",    "so",   "sh",  "ps1",   "sql",  "md",   "mdx", "rst", "adoc",
     "html",  "css",   "scss", "xml",  "svg", "png",   "jpg",  "jpeg", "gif", "ico", "pdf",
     "zip",   "gz",    "tgz",  "lock", "sum", "mod",   "toml", "csv",  "tsv", "log", "jsonl",
     "ipynb", "sarif", "bak",  "orig", "swp", "backup"});

std::string_view extension(std::string_view path) {
  const std::string_view name = after_last(path, '/');
  return has(name, ".") ? after_last(name, '.') : std::string_view();
}

bool named_yaml(std::string_view path) {
  const std::string_view name = after_last(path, '/');
  return icontains(name, ".yaml") || icontains(name, ".yml");
}

/// Without its NULs, UTF-16 shows its marks too.
std::string without_nuls(std::string_view text) {
  std::string plain(text);
  std::erase(plain, '\0');
  return plain;
}

/// The marks of a policy, in text that need not parse.
bool shows_policy(std::string_view text) {
  const bool has_effect = has(text, "Effect") && (has(text, "Allow") || has(text, "Deny"));
  return (has(text, "Statement") && (has_effect || has(text, "2012-10-17"))) ||
         (has(text, "Version") && has(text, "2012-10-17")) || (has_effect && has(text, "Action"));
}

bool shows_stack(std::string_view text) {
  return has(text, "AWSTemplateFormatVersion") || (has(text, "Resources") && has(text, "AWS::")) ||
         (has(text, "eksctl.io/v1") && has(text, "ClusterConfig")) ||
         has(text, "\"terraform_version\"") || has(text, "urn:pulumi:") ||
         has(text, "\"RoleDetailList\"") || (has(text, "runtime: yaml") && has(text, "aws:"));
}

/// Large YAML files are mostly manifests that say nothing about IAM; they need no parsing.
bool yaml_matters(std::string_view text) {
  constexpr auto kMarks =
      std::to_array<std::string_view>({"Statement", "Effect", "AWS::", "AWSTemplate", "eksctl.io/",
                                       "aws:", "eks:", std::string_view("\0", 1)});
  return std::ranges::any_of(kMarks, [&](std::string_view mark) { return has(text, mark); }) ||
         may_hold_manifest(text);
}

using Importer = void (*)(const Value&, const Workspace&, Estate&);

/// Null unless the document is of a format that declares resources.
Importer importer_for(const Value& root) {
  const auto has_type = [](const Value& resources, std::string_view key, std::string_view mark) {
    return std::ranges::any_of(
        resources.items(), [&](const Value& resource) { return has(resource[key].text, mark); });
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

std::span<const Value> parse(const Source& source) {
  const std::string_view text = source.text();
  const bool json_by_name = icontains(after_last(source.path(), '/'), ".json");
  const bool json =
      !named_yaml(source.path()) && (json_by_name || looks_like_json(text) ||
                                     (has(text, "\"Statement\"") && !has(text, "\nResources:")));
  Value holder;
  if (json) {
    const Value root = parse_json_template(source);
    holder.set_items({&root, 1}, source);
  } else if (yaml_matters(text)) {
    holder.set_items(parse_yaml(source), source);
  }
  return holder.items();
}

Imported unparsed(const Source& source, const SyntaxError& error, bool expected) {
  const std::string text = without_nuls(source.text());
  const bool policy_by_name = icontains(after_last(source.path(), '/'), "policy") &&
                              iequals(extension(source.path()), "json") && trim(text).empty();
  const bool ours = expected || policy_by_name || shows_marks(text);
  const bool is_template =
      !named_yaml(source.path()) ? false : !contains_ignoring_case(kYaml, extension(source.path()));
  const bool has_logic = has(text, "%{") || has(text, "{%") || is_template ||
                         (has(replace_all(text, "{{resolve:", ""), "{{") &&
                          (named_yaml(source.path()) || has(text, "end") || shows_stack(text)));
  if (!expected && has_logic && (ours || may_hold_manifest(text) || has(text, "AWS::")))
    return {.skipped = "it is a template that does not parse until it is rendered"};
  // It may be prose, or code, that quotes a policy.
  const bool saved_wrongly = text.size() != source.text().size() || text.starts_with("```");
  if (ours && !expected && !has_policy_extension(source.path()) && !looks_like_json(text) &&
      !saved_wrongly)
    return {.skipped = say("it seems to hold a policy, but does not parse: {}", error.what())};
  if (has(text, "\"terraform_version\"") || has(text, "urn:pulumi:")) source.conceal();
  return ours ? Imported{.fault = error} : Imported();
}

}  // namespace

bool shows_marks(std::string_view text) { return shows_policy(text) || shows_stack(text); }

bool may_hold_policy(std::string_view path) {
  return has_policy_extension(path) || !contains_ignoring_case(kOtherKinds, extension(path));
}

bool has_policy_extension(std::string_view path) {
  const std::string_view suffix = extension(path);
  return contains_ignoring_case(kJsonOrTemplate, suffix) || contains_ignoring_case(kYaml, suffix) ||
         contains_ignoring_case(kTerraform, suffix);
}

bool starts_promisingly(std::string_view start) {
  return looks_like_json(start) || (!start.starts_with("#!") && shows_marks(without_nuls(start)));
}

bool is_terraform_code(std::string_view path) {
  return iends_with(path, ".tf") || iends_with(path, ".tofu") || iends_with(path, ".tf.json") ||
         iends_with(path, ".tofu.json");
}

bool is_terraform_input(std::string_view path) {
  return iends_with(path, ".tfvars") || iends_with(path, ".tfvars.json");
}

bool may_hold_manifest(std::string_view text) {
  return has(text, "role-arn") || has(text, "NodeClass") || has(text, "aws-auth");
}

const Source& scratch_for(const Source& file, Estate& estate) {
  return *estate.scratch.emplace_back(std::make_shared<Source>(file.path(), ""));
}

Imported import_file(const SourcePtr& source, Estate& estate, bool expected,
                     const Workspace& workspace) try {
  estate.sources.push_back(source);
  const std::string& path = source->path();
  if (is_terraform_code(path) || (iends_with(path, ".hcl") && shows_policy(source->text()))) {
    import_terraform(source, workspace, estate);
    return {};
  }
  if (iends_with(path, ".hcl") || is_terraform_input(path)) return {};
  if (!may_hold_policy(path) && !looks_like_json(source->text())) {
    return {.skipped =
                shows_policy(source->text()) ? "only JSON, YAML and Terraform files are read" : ""};
  }
  for (const Value& root : parse(*source)) {
    if (const Importer importer = importer_for(root)) {
      importer(root, workspace, estate);
    } else {
      import_manifest(root, estate);
      import_documents(root, estate);
    }
  }
  return {};
} catch (const LimitError& error) {
  throw error_at(error.span, error.what());
} catch (const SyntaxError& error) {
  return unparsed(*source, error, expected);
}

void import_manifests(const SourcePtr& source, Estate& estate) try {
  estate.evidence.push_back(source);
  for (const Value& root : parse(*source)) import_manifest(root, estate);
} catch (const SyntaxError&) {
  estate.unread_manifests = true;
}

Policies import_policies(const SourcePtr& source, Estate& estate, const Workspace& workspace) {
  const size_t first = estate.documents.size();
  const Imported imported = import_file(source, estate, true, workspace);
  if (imported.fault) throw error_at(imported.fault->span, imported.fault->what());
  for (const Flaw& flaw : estate.faults) {
    if (flaw.rule == "syntax-error") throw error_at(flaw.span, flaw.message);
  }
  Policies policies;
  for (const auto& document : std::span(estate.documents).subspan(first)) {
    const std::vector<Fault>& faults = document->policy.faults;
    if (!faults.empty()) throw error_at(faults[0].span, faults[0].message);
    policies.push_back(&document->policy);
  }
  if (policies.empty())
    throw Error(say("{}: {}", source->path(),
                    imported.skipped.empty() ? "it holds no IAM policy" : imported.skipped));
  return policies;
}

}  // namespace rolecall
