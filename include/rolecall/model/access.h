#pragma once

// Clusters, and who may enter them.

#include <optional>
#include <string>
#include <vector>

#include "rolecall/syntax/source.h"
#include "rolecall/text/truth.h"

namespace rolecall {

/// One setting, spelt as its format spells it even if it is absent.
struct Attribute {
  std::string name;
  std::string value;  // the default, if it is not given; it may hold symbols
  Span span;          // of what lacks it, if it is not given
  bool given = false;

  Truth is(std::string_view wanted) const;
};

struct Cluster {
  std::string name;
  Span span;
  Attribute public_access;
  Attribute private_access;
  Attribute public_cidrs;  // joined by ", "
  Attribute authentication_mode;
  Attribute creator_admin;
  Attribute auto_mode;
  bool ipv6 = false;
  /// `creator_admin` makes an access entry, so changing it does not replace the cluster.
  bool creator_gets_entry = false;
  /// The settings that make a plan replace it, if it does.
  std::optional<std::vector<std::string>> replaced_for;
  bool replaced_for_creator_admin = false;
};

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
  bool more_policies = false;  // that cannot be read
  bool declared = true;        // else only policies are associated with it
  Truth exists = Truth::Yes;
  std::string made_by;  // what makes it, if not the user's own code
};

/// An entry of mapRoles or mapUsers in the ConfigMap aws-auth.
struct AuthMapping {
  std::string arn;
  std::string groups;  // joined by ", "
  Span span;

  Truth has_group(std::string_view group) const;
  Truth grants_admin() const { return has_group("system:masters"); }
};

/// Machines that run under one role.
struct NodePool {
  enum class Kind : uint8_t { Managed, SelfManaged, Fargate, AutoMode, NodeClass };
  Kind kind = Kind::Managed;
  std::string name;
  std::string cluster;
  std::string role;  // its name or ARN
  Span span;
  Truth windows = Truth::No;  // `Maybe` if only its name suggests so
  bool admitted = false;      // EKS or the tool lets its role in without being asked
};

struct AddOn {
  std::string name;
  std::string cluster;
  std::string role;  // empty if it runs on the nodes'
  Span span;
};

/// A Helm chart that the code installs.
struct Chart {
  std::string name;
  std::string version;             // empty if it is not pinned
  std::vector<std::string> roles;  // that its values give to service accounts
};

struct IdentityProvider {
  std::string url;
  Attribute audiences;  // joined by ", "
};

/// The name in a role's ARN, or the text itself if it is no ARN.
std::string_view role_name_in(std::string_view reference);

}  // namespace rolecall
