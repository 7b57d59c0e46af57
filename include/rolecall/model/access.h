// The EKS side of the model: clusters, who may access them (access entries and aws-auth), and the
// nodes, add-ons and charts that use IAM roles.

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "rolecall/syntax/source.h"
#include "rolecall/text/truth.h"

namespace rolecall {

/// One attribute of a resource, such as `endpoint_public_access`. `name` is spelt as the file's
/// format spells it, even if the file leaves the attribute out, so that messages can name it.
struct Attribute {
  std::string name;
  std::string value;  // the default if not given; may hold symbols (unknown parts)
  Span span;          // if not given, the span of the block that lacks it
  bool given = false;

  /// Compares the value with `wanted`, ignoring case. An unknown part can make the result `Maybe`.
  Truth is(std::string_view wanted) const;
};

struct Cluster {
  std::string name;
  Span span;
  Attribute public_access;
  Attribute private_access;
  Attribute public_cidrs;  // joined by ", "
  Attribute authentication_mode;
  /// Whether the principal that creates the cluster becomes its administrator.
  Attribute creator_admin;
  Attribute auto_mode;
  bool ipv6 = false;
  /// `creator_admin` makes an access entry, so changing it does not replace the cluster.
  bool creator_gets_entry = false;
  /// Set if a plan replaces the cluster. Lists the attributes that force the replacement.
  std::optional<std::vector<std::string>> replaced_for;
  bool replaced_for_creator_admin = false;
};

/// An EKS access policy that is associated with an access entry.
struct AccessPolicy {
  Attribute arn;
  Attribute scope;
  Truth has_namespaces = Truth::No;

  /// Whether it makes its principal an administrator of the whole cluster.
  Truth grants_admin() const;
};

struct AccessEntry {
  std::string cluster;
  Attribute principal;
  Attribute type;
  Attribute username;
  Attribute groups;  // joined by ", "
  std::vector<AccessPolicy> policies;
  bool more_policies = false;  // it has policies whose names cannot be read
  /// False if the files only associate policies with the entry, and do not create it.
  bool declared = true;
  Truth exists = Truth::Yes;
  std::string made_by;  // if a module creates the entry: why, and how to turn that off
};

/// An entry of mapRoles or mapUsers in the ConfigMap aws-auth.
struct AuthMapping {
  std::string arn;
  std::string groups;  // joined by ", "
  Span span;

  Truth has_group(std::string_view group) const;
  Truth grants_admin() const { return has_group("system:masters"); }
};

/// A set of nodes that share one IAM role, such as a node group or a Fargate profile.
struct NodePool {
  enum class Kind : uint8_t { Managed, SelfManaged, Fargate, AutoMode, NodeClass };
  Kind kind = Kind::Managed;
  std::string name;
  std::string cluster;
  std::string role;  // its name or ARN
  Span span;
  Truth windows = Truth::No;  // `Maybe` if only its name suggests so
  /// EKS or the provisioning tool gives the role access to the cluster by itself.
  bool admitted = false;
};

struct AddOn {
  std::string name;
  std::string cluster;
  std::string role;  // empty if the add-on uses the node role
  Span span;
};

/// A Helm chart that the code installs.
struct Chart {
  std::string name;
  std::string version;             // empty if it is not pinned
  std::vector<std::string> roles;  // the roles that its values assign to service accounts
};

/// An IAM OIDC provider.
struct IdentityProvider {
  std::string url;
  Attribute audiences;  // joined by ", "
};

/// The name in a role's ARN, without its path. A plain name or a user's ARN is returned unchanged.
std::string_view role_name_in(std::string_view reference);

}  // namespace rolecall
