#pragma once

// What the files describe, whatever their format.

#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "rolecall/eval/decide.h"
#include "rolecall/model/access.h"
#include "rolecall/model/gap.h"
#include "rolecall/model/resource.h"
#include "rolecall/model/workload_instance.h"

namespace rolecall {

struct Document {
  /// How the policy is attached. A loose file does not say.
  enum class Use : uint8_t { Loose, Managed, Inline, Trust, Aws };

  Policy policy;
  Use use = Use::Loose;
  std::string role;        // the name of its role, where the file gives it
  std::string name;        // of a stock policy: one of AWS's, a module's or eksctl's
  std::string holder;      // the resource or construct that it belongs to
  bool generated = false;  // by a tool, so not the place to make a change
  bool stored = false;     // IAM printed it, and so has accepted it
  bool evidence = false;   // read only to judge another file
};

struct ServiceAccount {
  std::string name_space;  // empty if the manifest leaves it open
  std::string name;
  std::string role_arn;
  Span span;
  bool pod_identity = false;  // else IRSA
  std::string cluster;        // if it is told
};

struct Attachment {
  const Policy* policy = nullptr;
  std::string name;
  Span span;
  bool of_aws = false;
};

struct Role {
  std::string name;  // may be empty
  std::string arn;   // of one that the code declares, as are the next two
  std::string address;
  Span span;
  Layers layers;  // `resource` is the trust policy
  Gaps gaps;
  bool on_lone_instance = false;  // a bastion's, say, even if it has a node's policies
  bool trust_guessed = false;     // the trust policy merely lies beside the others
  bool grouped = false;           // pieced together from loose policies, and not declared
  std::vector<ServiceAccount> service_accounts;  // that use it
  std::string cluster;                           // that the code ties it to
  std::vector<Attachment> attachments;

  std::string made_for;  // the built-in workload that a module makes it for
  std::string made_for_mode;
  std::vector<const Profile*>
      stated;  // of a grouped role: the workloads that the user says it runs
  std::vector<WorkloadInstance> workloads;  // written only by `bind_workloads`
};

/// What is wrong with a template, and was seen while it was read.
struct Diagnostic {
  std::string_view rule;
  Span span;
  std::string message;
  bool certain = true;
};

/// One unit of analysis. It owns the sources that its parts view.
struct Model {
  std::vector<SourcePtr> sources;
  std::vector<SourcePtr> evidence;
  std::vector<SourcePtr> scratch;  // the memory of evaluated values
  std::vector<std::unique_ptr<Document>> documents;
  std::vector<Role> roles;
  std::vector<Resource> resources;
  std::vector<ServiceAccount> service_accounts;
  AwsLocation location;

  bool declared = false;  // by code or its output, and not pieced together from loose files
  bool has_auth_map = false;
  Gaps gaps;
  /// Hashes of what the code picks from lists by position. A fix must not change them.
  std::set<std::string> picks;
  std::vector<Diagnostic> diagnostics;
  std::vector<Cluster> clusters;
  std::vector<AccessEntry> entries;
  std::vector<AuthMapping> mappings;
  std::vector<NodePool> pools;
  std::vector<AddOn> add_ons;
  std::vector<Chart> charts;
  std::vector<IdentityProvider> providers;
  std::map<std::string, size_t, std::less<>> declared_roles;  // by name

  /// By its name or its ARN; null unless the code declares it.
  const Role* role_named(std::string_view reference) const;
  Role* role_named(std::string_view reference);
  const Cluster* cluster_named(std::string_view name) const;
  /// Whether the two names are certainly of different clusters.
  bool is_told_apart(std::string_view a, std::string_view b) const;
};

}  // namespace rolecall
