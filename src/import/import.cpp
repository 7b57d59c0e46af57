#include "rolecall/import/import.h"

#include <array>

#include "importers.h"
#include "rolecall/syntax/parse.h"
#include "rolecall/text/say.h"
#include "rolecall/text/strings.h"

namespace rolecall {
namespace {

constexpr std::array<std::string_view, 3> kTerraform = {"tf", "tofu", "hcl"};
constexpr std::array<std::string_view, 2> kYaml = {"yaml", "yml"};
constexpr std::array<std::string_view, 9> kJsonOrTemplate = {
    "json", "jsonc", "policy", "template", "tpl", "tftpl", "tmpl", "j2", "gotmpl"};
constexpr auto kOtherKinds = std::to_array<std::string_view>(
    {"go",  "py",  "pyc",  "js",  "mjs",  "cjs", "jsx",   "ts",    "tsx",   "map",  "java", "class",
     "jar", "kt",  "rs",   "rb",  "php",  "cs",  "c",     "h",     "cc",    "cpp",  "hpp",  "o",
     "a",   "so",  "sh",   "ps1", "sql",  "md",  "mdx",   "rst",   "adoc",  "html", "css",  "scss",
     "xml", "svg", "png",  "jpg", "jpeg", "gif", "ico",   "pdf",   "zip",   "gz",   "tgz",  "lock",
     "sum", "mod", "toml", "csv", "tsv",  "log", "jsonl", "ipynb", "sarif", "bak",  "orig", "swp"});

std::string_view extension(std::string_view path) {
  const std::string_view name = after_last(path, '/');
  return has(name, ".") ? after_last(name, '.') : std::string_view();
}

bool named_yaml(std::string_view path) {
  const std::string_view name = after_last(path, '/');
  return icontains(name, ".yaml") || icontains(name, ".yml");
}

/// The marks of a policy, in text that need not parse. Without its NULs, UTF-16 shows them too.
bool shows_policy(std::string_view text) {
  std::string plain(text);
  std::erase(plain, '\0');
  const bool has_effect = has(plain, "Effect") && (has(plain, "Allow") || has(plain, "Deny"));
  return (has(plain, "Statement") && (has_effect || has(plain, "2012-10-17"))) ||
         (has(plain, "Version") && has(plain, "2012-10-17")) ||
         (has_effect && has(plain, "Action"));
}

/// Large YAML files are mostly manifests that say nothing about IAM; they need no parsing.
bool yaml_matters(std::string_view text) {
  constexpr auto kMarks = std::to_array<std::string_view>(
      {"Statement", "Effect", "AWS::", "eksctl.io/", "aws:", "eks:", "role-arn", "EC2NodeClass",
       std::string_view("\0", 1)});
  return std::ranges::any_of(kMarks, [&](std::string_view mark) { return has(text, mark); });
}

/// The name of a format that is known to hold policies, but has no importer.
std::string_view unread_format(const Value& root) {
  const auto has_type = [](const Value& resources, std::string_view key, std::string_view mark) {
    return std::ranges::any_of(
        resources.items(), [&](const Value& resource) { return has(resource[key].text, mark); });
  };
  if (root["AWSTemplateFormatVersion"] || has_type(root["Resources"], "Type", "::")) {
    return "CloudFormation templates";
  }
  if (root["apiVersion"].text.starts_with("eksctl.io/")) return "eksctl files";
  if (root["terraform_version"] || root["planned_values"]) return "Terraform plans and state";
  if (root["resource"].is_object() || root["data"]["aws_iam_policy_document"])
    return "Terraform files";
  if (root["deployment"]["resources"] || has_type(root["steps"], "urn", "urn:pulumi") ||
      root["checkpoint"]["latest"] ||
      (root["runtime"] && has_type(root["resources"], "type", ":"))) {
    return "Pulumi files";
  }
  return root["RoleDetailList"] ? "account authorization details" : "";
}

std::span<const Value> parse(const Source& source) {
  const std::string_view text = source.text();
  const bool yaml_by_name = named_yaml(source.path());
  const bool json_by_name = icontains(after_last(source.path(), '/'), ".json");
  const bool json =
      !yaml_by_name && (json_by_name || looks_like_json(text) || has(text, "\"Statement\""));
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
  const std::string_view text = source.text();
  const bool policy_by_name = icontains(after_last(source.path(), '/'), "policy") &&
                              iequals(extension(source.path()), "json") && trim(text).empty();
  const bool policy = expected || policy_by_name || shows_policy(text);
  const bool has_logic = has(text, "%{") || has(text, "{%") ||
                         (has(text, "{{") && (named_yaml(source.path()) || has(text, "end")));
  if (!expected && has_logic && (policy || has(text, "role-arn") || has(text, "AWS::"))) {
    return {.skipped = "it is a template that does not parse until it is rendered"};
  }
  if (policy) return {.fault = error};
  if (has(text, "AWS::") || has(text, "eksctl.io/")) {
    return {.skipped = say("it does not parse: {}", error.what())};
  }
  return {};
}

}  // namespace

bool may_hold_policy(std::string_view path) {
  return has_policy_extension(path) || !contains_ignoring_case(kOtherKinds, extension(path));
}

bool has_policy_extension(std::string_view path) {
  const std::string_view suffix = extension(path);
  return contains_ignoring_case(kJsonOrTemplate, suffix) || contains_ignoring_case(kYaml, suffix) ||
         contains_ignoring_case(kTerraform, suffix);
}

Imported import_file(const SourcePtr& source, Estate& estate, bool expected) try {
  estate.sources.push_back(source);
  if (contains_ignoring_case(kTerraform, extension(source->path()))) {
    const bool matters = !source->path().ends_with(".lock.hcl");
    return {.skipped = matters ? "Terraform files are not read yet" : ""};
  }
  if (!may_hold_policy(source->path()) && !looks_like_json(source->text())) {
    return {.skipped = shows_policy(source->text()) ? "only JSON and YAML files are read" : ""};
  }
  Imported result;
  for (const Value& root : parse(*source)) {
    if (const std::string_view format = unread_format(root); !format.empty()) {
      result.skipped = say("{} are not read yet", format);
    } else {
      import_manifest(root, estate);
      import_documents(root, estate);
    }
  }
  return result;
} catch (const LimitError& error) {
  throw error_at(error.span, error.what());
} catch (const SyntaxError& error) {
  return unparsed(*source, error, expected);
}

Policies import_policies(const SourcePtr& source, Estate& estate) {
  const size_t first = estate.documents.size();
  const Imported imported = import_file(source, estate, true);
  if (imported.fault) throw error_at(imported.fault->span, imported.fault->what());
  Policies policies;
  for (const auto& document : std::span(estate.documents).subspan(first)) {
    const std::vector<Fault>& faults = document->policy.faults;
    if (!faults.empty()) throw error_at(faults[0].span, faults[0].message);
    policies.push_back(&document->policy);
  }
  if (policies.empty()) {
    throw Error(say("{}: {}", source->path(),
                    imported.skipped.empty() ? "it holds no IAM policy" : imported.skipped));
  }
  return policies;
}

Policies comparable_policies(const SourcePtr& source, Estate& estate) {
  Policies policies = import_policies(source, estate);
  const auto is_trust = [](const Policy* policy) { return policy->kind == Policy::Kind::Trust; };
  if (!std::ranges::all_of(policies, is_trust)) std::erase_if(policies, is_trust);
  return policies;
}

const Policy& sole_identity_policy(const Estate& estate, const std::string& path,
                                   const Imported& imported) {
  Policies found;
  for (const auto& document : estate.documents) {
    if (document->policy.kind == Policy::Kind::Identity && !document->evidence)
      found.push_back(&document->policy);
  }
  if (found.size() == 1) return *found[0];
  if (!found.empty())
    throw Error(
        say("{} holds {} policies; rolecall check --fix splits each in place", path, found.size()));
  throw Error(say("{}: {}", path,
                  imported.skipped.empty() ? "it holds no identity policy" : imported.skipped));
}

}  // namespace rolecall
