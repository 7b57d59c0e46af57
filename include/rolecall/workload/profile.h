// A profile lists the AWS calls that a workload makes. A provisioner lists the resources that a
// tool such as eksctl creates. Profiles come from rules/ or a user's file, provisioners from
// rules/. Their text may hold template variables such as `{cluster}`; see template_variables.h.

#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "rolecall/catalog/tables.h"
#include "rolecall/finding/rule.h"
#include "rolecall/model/access.h"
#include "rolecall/syntax/value.h"
#include "rolecall/text/truth.h"

namespace rolecall {

using Version = std::array<uint32_t, 3>;

/// Parses a release such as "1.30" or "v1.30.2". Omitted parts count as the newest, so "1.30" is
/// the last 1.30.x; with `oldest` they count as zero.
std::optional<Version> parse_version(std::string_view text, bool oldest = false);

/// A range of releases, from `since` to `until` inclusive. An empty bound is open.
struct Releases {
  std::string_view since;
  std::string_view until;

  /// No version means the newest.
  bool include(const std::optional<Version>& version) const;
};

/// A tag that a workload or a provisioner puts on a resource.
struct TagTemplate {
  std::string_view key;  // `*` stands for any tag
  std::string_view value;
  Releases releases;
  bool optional = false;  // present only if the user configures it
  bool fence = false;     // a generated policy should require this tag
};

/// A kind of resource that a workload acts on, with its default ARN and tags.
struct ResourceTemplate {
  std::string_view kind;
  std::string_view noun;
  std::string_view type;  // the resource type in the IAM catalog
  std::string_view arn;
  std::string_view name;                  // the default value of `{name}`
  std::vector<std::string_view> choices;  // every value that `{choice}` can take
  std::vector<TagTemplate> tags;
  bool created = false;      // the call creates it, so its tags are request tags
  bool describable = false;  // `--resources` can give the real ones
  /// The kind of described resource that lists all of this one's custom tags, such as Karpenter's
  /// node class.
  std::string_view tags_from;
  /// A tag key. If the cluster's Auto Scaling groups are described and none of its resources has
  /// this tag, no resource of this kind exists.
  std::string_view implied_by;
};

/// Whether a workload makes a call always, unless a feature is turned off, or only if it is turned
/// on.
enum class Need : uint8_t { Always, DefaultOn, OptIn };

/// One action that a workload calls, with the resources and circumstances of the call.
struct Call {
  std::string_view action;
  /// The action's entry in the catalog; null if the action is newer than the catalog.
  const catalog::Action* known = nullptr;
  std::vector<std::string_view> on;  // kinds of resource, or ARNs; none means `*`
  Need need = Need::Always;
  std::string_view feature;
  std::string_view part;  // names a group of calls that a separate policy usually grants
  std::vector<std::string_view> modes;
  std::vector<std::string_view> partitions;
  Releases releases;
  std::string_view first;  // the first release that calls the action; defaults to `releases.since`
  /// What breaks if the call is denied; for a forbidden call, why it is forbidden.
  std::string_view effect;
  std::string_view logged_as;  // log text that identifies this call when an error names no action
  std::vector<TagTemplate> sends;  // request tags; they override those of a created resource
  const Value* context = nullptr;  // more condition keys; a YAML null marks a key as absent
  /// The condition keys that a generated policy should test: keys of `context`, or aws:TagKeys.
  std::vector<std::string_view> pins;
  /// Maps a pattern for the cluster's region to the region of the endpoint that is called.
  const Value* regions = nullptr;
  /// A read that reveals only metadata, so a safe fix may grant it without conditions.
  bool metadata = false;
  /// Set if the call should be limited to the workload's own cluster: the severity to report if it
  /// is allowed in another.
  std::optional<Severity> confined;
  Span span;
};

/// One way to recognise a workload from its policy. Every field that is set must match.
struct Signature {
  using Actions = std::vector<const catalog::Action*>;
  std::vector<std::string_view> markers;  // one must appear in a Condition or a Resource
  /// The policy must name every action in `all`, `at_least` of `any`, and none of `unless`.
  Actions all;
  Actions any;
  size_t at_least = 1;  // of `any`
  Actions grants;       // must be allowed, even if only by `service:*`
  Actions unless;
  bool literal = false;  // wildcards do not count for `all` and `any`
};

/// One of several ways that a workload runs, such as IPv4 and IPv6.
struct Mode {
  std::string_view name;
  std::vector<Signature> signatures;
  std::vector<std::string_view> services;  // service principals that assume the role
  // The remaining fields are for the node profile, whose modes are the kinds of node.
  std::optional<NodePool::Kind> pool;  // what starts such nodes
  bool windows = false;
  std::string_view entry_type;  // of the access entry that admits them
};

/// Everything known about one workload, such as Karpenter or the VPC CNI.
struct Profile {
  std::string_view name;
  std::string argument;  // what `--workload` takes for it: its name, or its file
  std::string_view title;
  std::vector<Signature> signatures;
  std::vector<Mode> modes;  // the first is the default
  std::vector<ResourceTemplate> resources;
  std::vector<Call> calls;
  std::vector<Call> forbidden;
  /// The actions that any release calls, and harmless ones that are usually granted with them;
  /// sorted.
  std::vector<const catalog::Action*> actions;
  std::vector<std::string_view> service_accounts;  // patterns for the names that it usually has
  std::vector<std::string_view> add_ons;           // the EKS add-ons that install it
  std::vector<std::string_view> charts;            // Helm charts whose version is its release
  bool dedicated = false;                          // its role should serve nothing else
  bool on_node_role_by_default = false;            // so finding it there is only a note
  std::string_view managed_policy;                 // AWS's policy for it
  std::string_view effect_without_role;  // what happens if no role at all grants its calls

  /// Whether this is the profile of a node itself, rather than of a pod.
  bool is_node() const;
  /// Whether the workload's roles can be recognised without the user naming the workload.
  bool is_recognisable() const { return !signatures.empty() || !add_ons.empty(); }
  /// For the node profile: the mode of this pool's nodes, or null.
  const Mode* mode_for(const NodePool& pool) const;
  /// Whether `action` is in `actions`.
  bool knows(const catalog::Action& action) const;
  /// Whether the workload usually runs as this service account. `Maybe` if `account` has wildcards
  /// that could match one of its names.
  Truth runs_as(std::string_view account) const;
};

/// A tool that creates node groups, such as eksctl, with the names and tags that it gives them.
struct Provisioner {
  std::string_view name;
  std::string_view title;  // what it makes: "a managed node group"
  std::vector<Signature> signatures;
  std::vector<ResourceTemplate> resources;
  /// Workload features in use in the clusters that it creates.
  std::vector<std::string_view> features;
};

/// Both throw an `Error` that gives the line. The result points into `root` and its source text,
/// which must outlive it.
Profile read_profile(const Value& root);
Provisioner read_provisioner(const Value& root);

}  // namespace rolecall
