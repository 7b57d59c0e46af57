// Heuristics for format detection: lists of extensions, and strings that are typical of each
// format. They use plain text searches, so they also work on files that do not parse.

#include "detect_format.h"

#include <re2/re2.h>

#include <array>

#include "rolecall/fs/path.h"
#include "rolecall/syntax/parse.h"
#include "rolecall/text/format.h"
#include "rolecall/text/strings.h"
#include "templating.h"
#include "terraform/plan_forms.h"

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
  return name.contains('.') ? after_last(name, '.') : std::string_view();
}

/// Removes NUL bytes, so that searches for ASCII strings also work on UTF-16 text.
std::string without_nuls(std::string_view text) {
  std::string plain(text);
  std::erase(plain, '\0');
  return plain;
}

/// Whether the text shows signs of CloudFormation, eksctl, a Terraform plan or state, Pulumi, or
/// the output of `aws iam get-account-authorization-details`.
bool shows_stack(std::string_view text) {
  return text.contains("AWSTemplateFormatVersion") ||
         (text.contains("Resources") && text.contains("AWS::")) ||
         (text.contains("eksctl.io/v1") && text.contains("ClusterConfig")) ||
         text.contains("\"terraform_version\"") || text.contains("urn:pulumi:") ||
         text.contains("\"RoleDetailList\"") ||
         (text.contains("runtime: yaml") && text.contains("aws:"));
}

/// Whether the text is a bare policy, going by its first key.
bool starts_as_policy(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of("\xEF\xBB\xBF \t\r\n{\"-"), text.size()));
  return text.starts_with("Statement") ||
         (text.starts_with("Version") && text.substr(0, 40).contains("-10-17"));
}

}  // namespace

bool named_yaml(std::string_view path) {
  const std::string_view name = after_last(path, '/');
  return icontains(name, ".yaml") || icontains(name, ".yml");
}

bool is_read_as_json(const Source& source) {
  const std::string_view text = source.text();
  return !named_yaml(source.path().shown()) &&
         (icontains(source.path().name(), ".json") || looks_like_json(text) ||
          (text.contains("\"Statement\"") && !text.contains("\nResources:")));
}

bool shows_policy(std::string_view text) {
  const bool has_effect =
      text.contains("Effect") && (text.contains("Allow") || text.contains("Deny"));
  return (text.contains("Statement") && (has_effect || text.contains("2012-10-17"))) ||
         (text.contains("Version") && text.contains("2012-10-17")) ||
         (has_effect && text.contains("Action"));
}

bool is_terragrunt(const Source& source) {
  static const LazyRE2 kSection = {
      R"((?m)^(inputs|locals|include|generate|remote_state|terraform|unit|stack)\b)"};
  const std::string_view name = source.path().name();
  return !name.starts_with('.') && !name.contains(".pkr") && !name.contains("test.hcl") &&
         RE2::PartialMatch(source.text(), *kSection);
}

bool yaml_matters(std::string_view text) {
  constexpr auto kMarks =
      std::to_array<std::string_view>({"Statement", "Effect", "AWS::", "AWSTemplate", "eksctl.io/",
                                       "aws:", "eks:", std::string_view("\0", 1)});
  return std::ranges::any_of(kMarks, [&](std::string_view mark) { return text.contains(mark); }) ||
         may_hold_manifest(text);
}

bool shows_known_format(std::string_view text) { return shows_policy(text) || shows_stack(text); }

bool may_hold_policy(std::string_view path) {
  if (extension(path).starts_with(kTemporaryExtension)) return false;
  return has_policy_extension(path) || !contains_ignoring_case(kOtherKinds, extension(path));
}

bool has_policy_extension(std::string_view path) {
  const std::string_view suffix = extension(path);
  return contains_ignoring_case(kJsonOrTemplate, suffix) || contains_ignoring_case(kYaml, suffix) ||
         contains_ignoring_case(kTerraform, suffix);
}

bool start_looks_relevant(std::string_view start) {
  return looks_like_json(start) || is_binary_plan(start) ||
         (!start.starts_with("#!") && shows_known_format(without_nuls(start)));
}

bool is_terraform_code(std::string_view path) {
  return iends_with(path, ".tf") || iends_with(path, ".tofu") || iends_with(path, ".tf.json") ||
         iends_with(path, ".tofu.json");
}

bool may_load_other_files(const Source& source) {
  constexpr auto kMarks =
      std::to_array<std::string_view>({"AWS::CloudFormation::Stack", "AWS::Include", "readFile"});
  const std::string_view name = source.path().name();
  return is_terraform_code(name) || iends_with(name, ".hcl") ||
         std::ranges::any_of(kMarks,
                             [&](std::string_view mark) { return source.text().contains(mark); });
}

bool is_terraform_input(std::string_view path) {
  return iends_with(path, ".tfvars") || iends_with(path, ".tfvars.json");
}

bool may_hold_manifest(std::string_view text) {
  return text.contains("role-arn") || text.contains("NodeClass") || text.contains("aws-auth");
}

Imported unparsed(const Source& source, const SyntaxError& error, bool expected) {
  const std::string text = without_nuls(source.text());
  const bool policy_by_name = icontains(source.path().name(), "policy") &&
                              iequals(extension(source.path().shown()), "json") &&
                              trim(text).empty();
  const bool ours = expected || policy_by_name || shows_known_format(text);
  const bool is_template = !named_yaml(source.path().shown())
                               ? false
                               : !contains_ignoring_case(kYaml, extension(source.path().shown()));
  if (!expected && (ours || may_hold_manifest(text) || text.contains("AWS::")) &&
      (is_template || dynamic_cast<const UnrenderedPolicy*>(&error) != nullptr ||
       needs_rendering(source, in_file(error.span))))
    return {.skipped = "it is a template that does not parse until it is rendered"};
  // It may be prose, or code, that quotes a policy.
  const bool saved_wrongly = text.size() != source.text().size() || text.starts_with("```");
  if (ours && !expected && !has_policy_extension(source.path().shown()) && !looks_like_json(text) &&
      !saved_wrongly)
    return {.skipped =
                format_text("it seems to hold a policy, but does not parse: {}", error.what())};
  if (starts_as_policy(text)) source.mark_policy(source.span(0, SIZE_MAX));
  if (text.contains("\"terraform_version\"") || text.contains("urn:pulumi:")) source.conceal();
  return ours ? Imported{.fault = error, .is_policy_by_name_only = policy_by_name && !expected}
              : Imported();
}

}  // namespace rolecall
