// Validates the user's options for workloads.

#include "rolecall/workload/options.h"

#include "rolecall/text/arn.h"
#include "rolecall/text/format.h"
#include "rolecall/text/glob.h"
#include "rolecall/text/strings.h"
#include "rolecall/workload/template_variables.h"

namespace rolecall {
namespace {

void validate_location(const AwsLocation& location) {
  if (!location.partition.empty() && !contains(partitions(), location.partition)) {
    throw Error(format_text("unknown partition \"{}\"{}", location.partition,
                            suggestion(location.partition, partitions())));
  }
  if (!location.account.empty() && !is_account_id(location.account)) {
    throw Error(format_text("the account \"{}\" is not twelve digits", location.account));
  }
  if (has_wildcard(location.cluster + location.region) ||
      has_template_variable(location.cluster + location.region)) {
    throw Error("the cluster and the region must be plain names, without wildcards or braces");
  }
}

}  // namespace

void WorkloadOptions::validate(std::vector<const Profile*> own) const {
  if (!provisioner.empty()) provisioner_named(provisioner);
  validate_location(location);
  if (versions.empty() && features.empty()) return;

  std::vector<std::string_view> names;
  std::vector<std::string_view> known;
  own.append_range(ProfileRegistry::builtin());
  for (const Profile* profile : own) {
    names.push_back(profile->name);
    for (const Mode& mode : profile->modes) add_unique(known, mode.name);
    for (const Call& call : profile->calls) add_unique(known, call.feature);
  }
  std::erase(known, "");
  for (const std::string& text : versions) {
    if (const std::string_view name = before(text, "=");
        text.contains('=') && !contains(names, name)) {
      throw Error(format_text("unknown workload \"{}\"{}", name, suggestion(name, names)));
    }
    if (!parse_version(after_last(text, '='))) {
      throw Error(format_text("\"{}\" is not a release such as 1.30 or 1.30.2", text));
    }
  }
  for (const std::string_view feature : features) {
    if (!contains(known, feature.substr(feature.starts_with("no-") ? 3 : 0))) {
      throw Error(format_text("unknown feature \"{}\"{}", feature, suggestion(feature, known)));
    }
  }
}

}  // namespace rolecall
