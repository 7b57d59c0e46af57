// Recognises each wrong kind of plan (binary, text, JSON log, empty, encrypted or failed), and
// words the advice for it.

#include "plan_forms.h"

#include <re2/re2.h>

#include "../detect_format.h"
#include "rolecall/text/format.h"
#include "rolecall/text/strings.h"

namespace rolecall {
namespace {

std::string with_advice(std::string_view kind) {
  return format_text(
      "it is {}; run `terraform plan -out=tfplan` and give the output of `terraform show -json "
      "tfplan`",
      kind);
}

/// What `terraform plan -json` prints: an object for each message.
bool is_plan_log(std::string_view text) {
  static const LazyRE2 kMessage = {R"("@module": ?"(terraform|tofu)\.ui")"};
  return text.contains("@module\"") && RE2::PartialMatch({text.data(), text.size()}, *kMessage) &&
         !text.contains("\"format_version\"");
}

/// What `terraform plan` and `terraform show` print for people, perhaps in colour.
bool is_plan_text(std::string_view text) {
  static const LazyRE2 kHeading = {
      R"((?m)^(\x1b\[\d+m)*((Terraform|OpenTofu) will perform the following actions:)"
      R"(|No changes\.(\x1b\[\d+m)* Your infrastructure matches))",
      RE2::Latin1};
  return (text.contains(" will perform ") || text.contains(" Your infrastructure ")) &&
         RE2::PartialMatch({text.data(), text.size()}, *kHeading);
}

}  // namespace

bool is_binary_plan(std::string_view start) {
  return start.starts_with("PK\3\4") && start.contains("tfplan");
}

std::string wrong_kind_of_plan(const Source& source) {
  const std::string_view text = source.text().substr(source.start());
  const std::string_view name = source.path().name();
  if (is_binary_plan(text.substr(0, 1024))) return with_advice("a binary plan");
  // A failed `terraform show -json > plan.json` leaves an empty file. An empty policy file is
  // reported as a finding instead.
  if (trim(text).empty() && !icontains(name, "policy") &&
      (iends_with(name, ".json") || iends_with(name, "plan")))
    return "it is empty; if `terraform show -json` wrote it, that command failed";
  // Code, prose and YAML may quote a log.
  const bool may_be_output =
      (may_hold_policy(name) || iends_with(name, ".log") || iends_with(name, ".jsonl")) &&
      !named_yaml(name);
  // Skip the searches for ordinary JSON. A log line has a key such as "@level" near its start.
  if (!may_be_output || (text.starts_with('{') && !text.substr(0, 64).contains("\"@"))) return {};
  if (is_plan_log(text))
    return with_advice("the log of `terraform plan -json`, which holds no values");
  return is_plan_text(text) ? with_advice("a plan as text") : "";
}

std::string wrong_kind_of_plan(const Value& root) {
  if (root["encrypted_data"] && root["encryption_version"])
    return with_advice("an encrypted plan or state");
  if (!root["format_version"]) return {};
  if (root.items().size() == 1)
    return with_advice("what `terraform show -json` prints with no plan and no state");
  return root["errored"].text == "true" ? with_advice("a plan that failed, and so is incomplete")
                                        : "";
}

}  // namespace rolecall
