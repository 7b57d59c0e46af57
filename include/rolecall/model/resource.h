// AWS resources with their tags, and the request that IAM evaluates when a role calls an action on
// one.

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "rolecall/eval/request.h"
#include "rolecall/syntax/source.h"

namespace rolecall {

/// Where a role's workload runs. A field is empty if it is not known.
struct AwsLocation {
  std::string partition;
  std::string region;
  std::string account;
  std::string cluster;

  /// Copies from `other` each field that is still empty here.
  void fill_from(const AwsLocation& other);
};

struct Tag {
  std::string key;
  std::string value;
};

const Tag* find_tag(const std::vector<Tag>& tags, std::string_view key);

/// The tag keys that tie an Auto Scaling group to a cluster, from rules/group-tags.yaml.
struct GroupTags {
  std::string_view owner_prefix;
  std::string_view old_owner;
  std::string_view discovery_prefix;
  std::string_view discovery_enabled;
};

const GroupTags& group_tags();

/// A resource that a workload acts on. It is "described" if it comes from the user's files, and
/// otherwise is built from the defaults in a profile or a provisioner.
struct Resource {
  std::string arn;   // may be empty where `kind` and `name` say enough
  std::string kind;  // as profiles and provisioners call it: group, nodegroup, node-role
  std::string name;
  std::string cluster;  // set only if stated outright; tags and the ARN may name it too
  std::string type;     // the resource type in the IAM catalog
  std::vector<Tag> tags;
  std::vector<Tag> request_tags;      // the tags that the call sends
  std::vector<std::string> features;  // workload features that this resource shows to be in use
  Span span;                          // where it is described; none for a default
  bool partial = false;               // it may have further tags
};

/// A condition key that reads a tag, such as `aws:ResourceTag/team`. `key` is then "team".
struct TagKey {
  enum class Of : uint8_t { Resource, Request };
  Of of;
  std::string_view key;
};

std::optional<TagKey> as_tag_key(std::string_view condition_key);

/// Whether `key` is about the caller or the connection, and so is the same on every resource.
bool is_caller_key(std::string_view key);

/// Builds the request for a call that a role makes directly, not through another service. It has
/// only the condition keys that AWS sends for `action` on that resource. Keys whose values cannot
/// be known are left open (see `Context::is_open`).
Request request_for(std::string_view action, const Resource& resource, const AwsLocation& location);

}  // namespace rolecall
