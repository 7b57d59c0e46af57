#pragma once

// Tagged resources, and the request that AWS evaluates for a call on one.

#include <optional>
#include <string>
#include <vector>

#include "rolecall/eval/request.h"
#include "rolecall/syntax/source.h"

namespace rolecall {

/// Where a role's workload runs. A field is empty until something tells it.
struct AwsLocation {
  std::string partition;
  std::string region;
  std::string account;
  std::string cluster;

  /// Takes from `other` what is still empty.
  void fill_from(const AwsLocation& other);
};

struct Tag {
  std::string key;
  std::string value;
};

const Tag* find_tag(const std::vector<Tag>& tags, std::string_view key);

/// The keys in rules/group-tags.yaml.
struct GroupTags {
  std::string_view owner_prefix;
  std::string_view old_owner;
  std::string_view discovery_prefix;
  std::string_view discovery_enabled;
};

const GroupTags& group_tags();

struct Resource {
  std::string arn;   // may be empty where `kind` and `name` say enough
  std::string kind;  // as profiles and provisioners call it: group, nodegroup, node-role
  std::string name;
  std::string cluster;  // only if it is stated; tags and ARNs tell it too
  std::string type;     // as the catalog calls it
  std::vector<Tag> tags;
  std::vector<Tag> request_tags;      // those that the call sends
  std::vector<std::string> features;  // of a workload, which this resource shows to be in use
  Span span;                          // where it is described; none for a default
  bool partial = false;               // it may have further tags
};

/// A condition key that reads a tag.
struct TagKey {
  enum class Of : uint8_t { Resource, Request };
  Of of;
  std::string_view key;
};

std::optional<TagKey> as_tag_key(std::string_view condition_key);

/// Whether `key` is about the caller or the connection, and so is the same on every resource.
bool is_caller_key(std::string_view key);

/// A role's direct call. It holds only the keys that AWS sends for `action` on that resource;
/// those whose values cannot be known are open.
Request request_for(std::string_view action, const Resource& resource, const AwsLocation& location);

}  // namespace rolecall
