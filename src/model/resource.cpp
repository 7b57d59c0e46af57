// Works out which condition keys AWS puts in a request, from the IAM catalog and the resource's
// tags.

#include "rolecall/model/resource.h"

#include <array>

#include "rolecall/catalog/catalog.h"
#include "rolecall/syntax/builtin.h"
#include "rolecall/text/arn.h"
#include "rolecall/text/strings.h"
#include "rolecall/text/symbol.h"

namespace rolecall {
namespace {

/// Global keys that are absent from a role's direct call. aws:TagKeys is added separately when the
/// call sends tags.
constexpr std::array<std::string_view, 12> kNeverSent = {
    "aws:username",       "aws:PrincipalServiceName", "aws:PrincipalServiceNamesList",
    "aws:SourceArn",      "aws:SourceAccount",        "aws:SourceOwner",
    "aws:SourceOrgID",    "aws:SourceOrgPaths",       "aws:CalledVia",
    "aws:CalledViaFirst", "aws:CalledViaLast",        "aws:TagKeys"};

/// The value of aws:RequestedRegion. IAM is global, with one endpoint in each partition. Empty
/// if the region is not known, as for the isolated partitions.
std::string region_of_call(std::string_view action, const AwsLocation& location) {
  if (!istarts_with(action, "iam:")) return location.region;
  if (location.partition == "aws-cn") return "cn-north-1";
  if (location.partition == "aws-us-gov") return "us-gov-west-1";
  return location.partition.starts_with("aws-") ? "" : "us-east-1";
}

void add_tags(Context& context, std::string_view prefix, const std::vector<Tag>& tags) {
  for (const Tag& tag : tags)
    context.entries.push_back({std::string(prefix) + tag.key, {tag.value}});
}

void add_tag_keys(Context& context, const catalog::Action* action, const Resource& resource) {
  if (action == nullptr) {
    add_tags(context, "aws:ResourceTag/", resource.tags);
  } else if (!resource.tags.empty()) {
    for (const std::string_view key : catalog::keys_of(*action, resource.type)) {
      if (iends_with(key, ":ResourceTag/*")) {
        add_tags(context, key.substr(0, key.size() - 1), resource.tags);
      }
    }
  }
  if (resource.request_tags.empty()) return;
  add_tags(context, "aws:RequestTag/", resource.request_tags);
  Context::Entry& keys = context.entries.emplace_back(Context::Entry{"aws:TagKeys", {}, true});
  for (const Tag& tag : resource.request_tags) keys.values.push_back(tag.key);
}

}  // namespace

void AwsLocation::fill_from(const AwsLocation& other) {
  for (const auto field : {&AwsLocation::partition, &AwsLocation::region, &AwsLocation::account,
                           &AwsLocation::cluster}) {
    if ((this->*field).empty()) this->*field = other.*field;
  }
}

const GroupTags& group_tags() {
  static const Value& root = builtin_document("group-tags.yaml");
  static const GroupTags tags = {root["owner-prefix"].text, root["old-owner"].text,
                                 root["discovery-prefix"].text, root["discovery-enabled"].text};
  return tags;
}

const Tag* find_tag(const std::vector<Tag>& tags, std::string_view key) {
  return find_first(tags, [&](const Tag& tag) { return iequals(tag.key, key); });
}

std::optional<TagKey> as_tag_key(std::string_view condition_key) {
  const std::string_view name = after(condition_key, ":");
  if (istarts_with(name, "ResourceTag/")) return TagKey{TagKey::Of::Resource, after(name, "/")};
  if (istarts_with(name, "RequestTag/")) return TagKey{TagKey::Of::Request, after(name, "/")};
  return std::nullopt;
}

bool is_caller_key(std::string_view key) {
  return !as_tag_key(key) && !iequals(key, "aws:TagKeys") &&
         catalog::find_global_key(key) != nullptr;
}

Request request_for(std::string_view action, const Resource& resource,
                    const AwsLocation& location) {
  const catalog::Action* known = catalog::find_action(action);
  Request request{.action = std::string(action), .resource = resource.arn};
  Context& context = request.context;
  context.entries = {{"aws:PrincipalType", {"AssumedRole"}},
                     {"aws:PrincipalIsAWSService", {"false"}},
                     {"aws:ViaAWSService", {"false"}},
                     {"aws:SecureTransport", {"true"}}};
  const auto add_known = [&](std::string_view key, std::string_view value) {
    if (!value.empty()) context.entries.push_back({std::string(key), {std::string(value)}});
  };
  add_known("aws:RequestedRegion", region_of_call(action, location));
  add_known("aws:PrincipalAccount", location.account);
  if (istarts_with(action, "ec2:")) add_known("ec2:Region", location.region);
  if (const auto arn = split_arn(resource.arn)) add_known("aws:ResourceAccount", arn->account);
  add_tag_keys(context, known, resource);
  context.is_open = [known, type = resource.type](std::string_view key) {
    if (as_tag_key(key) || contains_ignoring_case(kNeverSent, key)) return false;
    if (known == nullptr || is_caller_key(key) || has_symbol(before(key, "/"))) return true;
    return catalog::carries(*known, key, type);
  };
  return request;
}

}  // namespace rolecall
