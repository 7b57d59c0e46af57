#pragma once

// What a workload calls and what a provisioner creates, as read from rules/ or a user's file.
// Text here may have holes such as `{cluster}`; see holes.h.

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

/// Parts that `text` leaves out count as the newest, or with `oldest` as zero.
std::optional<Version> parse_version(std::string_view text, bool oldest = false);

/// From `since` to `until`, both included. Either may be empty.
struct Releases {
  std::string_view since;
  std::string_view until;

  /// No version means the newest.
  bool include(const std::optional<Version>& version) const;
};

struct TagTemplate {
  std::string_view key;  // `*` stands for any tag
  std::string_view value;
  Releases releases;
  bool optional = false;  // present only where the user arranges it
  bool fence = false;     // what a generated policy should require
};

struct ResourceTemplate {
  std::string_view kind;
  std::string_view noun;
  std::string_view type;  // as the catalog calls it
  std::string_view arn;
  std::string_view name;                  // the usual content of `{name}`
  std::vector<std::string_view> choices;  // all that `{choice}` can be
  std::vector<TagTemplate> tags;
  bool created = false;         // the call makes it, so its tags are the request's
  bool describable = false;     // `--resources` can give the real ones
  std::string_view tags_from;   // the kind of described resource that lists all its custom tags
  std::string_view implied_by;  // it exists only beside a described resource with this tag
};

enum class Need : uint8_t { Always, DefaultOn, OptIn };

struct Call {
  std::string_view action;
  const catalog::Action* known = nullptr;
  std::vector<std::string_view> on;  // kinds of resource, or ARNs; none means `*`
  Need need = Need::Always;
  std::string_view feature;
  std::string_view part;  // calls of one part usually come from a policy of their own
  std::vector<std::string_view> modes;
  std::vector<std::string_view> partitions;
  Releases releases;
  std::string_view
      first;  // the release that began to call the action, if that is not `releases.since`
  std::string_view effect;         // of a denial; for a forbidden call, the reason
  std::string_view logged_as;      // what the workload logs before a denial that names no action
  std::vector<TagTemplate> sends;  // request tags, over those of a created resource
  const Value* context = nullptr;  // further keys; null marks one as absent
  std::vector<std::string_view>
      pins;  // the keys of `context`, or aws:TagKeys, that a generated policy should test
  const Value* regions = nullptr;  // the endpoint's region, by a pattern for the cluster's
  bool metadata = false;  // a read that reveals no data, and may be freed from its conditions
  std::optional<Severity> confined;  // how bad it is if the call reaches another cluster
  Span span;
};

/// One way to tell a workload by its policy. Every part that is given must hold.
struct Signature {
  using Actions = std::vector<const catalog::Action*>;
  std::vector<std::string_view> markers;  // one of these stands in a Condition or Resource
  Actions all;
  Actions any;
  size_t at_least = 1;  // of `any`
  Actions grants;       // allowed, if only by `service:*`
  Actions unless;
  bool literal = false;  // wildcards do not count for `all` and `any`
};

/// One of several ways that a workload runs, such as IPv4 and IPv6.
struct Mode {
  std::string_view name;
  std::vector<Signature> signatures;
  std::vector<std::string_view> services;  // that assume the role in this mode
  // For a kind of node:
  std::optional<NodePool::Kind> pool;  // what starts such nodes
  bool windows = false;
  std::string_view entry_type;  // of the access entry that admits them
};

struct Profile {
  std::string_view name;
  std::string argument;  // what `--workload` takes for it: its name, or its file
  std::string_view title;
  std::vector<Signature> signatures;
  std::vector<Mode> modes;  // the first is the default
  std::vector<ResourceTemplate> resources;
  std::vector<Call> calls;
  std::vector<Call> forbidden;
  std::vector<const catalog::Action*> actions;  // called in any release, or usually granted; sorted
  std::vector<std::string_view> service_accounts;  // patterns for the names that it usually has
  std::vector<std::string_view> add_ons;           // the EKS add-ons that install it
  std::vector<std::string_view> charts;            // Helm charts whose version is its release
  bool dedicated = false;                          // its role should serve nothing else
  bool on_node_role_by_default = false;            // so finding it there is only a note
  std::string_view managed_policy;                 // AWS's policy for it
  std::string_view effect_without_role;  // what happens if no role at all grants its calls

  /// Whether it is the node itself, and not a pod.
  bool is_node() const;
  /// Whether the files can show its roles, without the user naming them.
  bool is_recognisable() const { return !signatures.empty() || !add_ons.empty(); }
  /// Of a node's profile: the mode of this pool's nodes, or null.
  const Mode* mode_for(const NodePool& pool) const;
  bool knows(const catalog::Action& action) const;
  /// Whether the workload usually runs as this service account. `Maybe` if `account` has wildcards
  /// that could match one of its names.
  Truth runs_as(std::string_view account) const;
};

struct Provisioner {
  std::string_view name;
  std::string_view title;  // what it makes: "a managed node group"
  std::vector<Signature> signatures;
  std::vector<ResourceTemplate> resources;
  std::vector<std::string_view> features;  // of any workload, in the clusters that it makes
};

/// Each throws an `Error` that gives the line. What `root` views must outlive the result.
Profile read_profile(const Value& root);
Provisioner read_provisioner(const Value& root);

}  // namespace rolecall
