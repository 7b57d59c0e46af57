// The model of one unit: the policies, roles, clusters and resources that its files describe,
// whatever their format. Importers fill it in, and the rules read it.

#pragma once

#include <deque>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "rolecall/eval/decide.h"
#include "rolecall/model/access.h"
#include "rolecall/model/gap.h"
#include "rolecall/model/holder.h"
#include "rolecall/model/resource.h"
#include "rolecall/model/workload_instance.h"

namespace rolecall {

/// A policy, and where it came from.
struct Document {
  /// How the policy is attached. `Loose` is a standalone file, which does not say. `Aws` is an AWS
  /// managed policy.
  enum class Use : uint8_t { Loose, Managed, Inline, Trust, Aws };

  Policy policy;
  Use use = Use::Loose;
  std::string role;        // the name of its role, where the file gives it
  std::string name;        // set for a built-in policy: AWS's, a module's or eksctl's
  std::string holder;      // the resource or construct that it belongs to
  bool generated = false;  // written by a tool, so changes belong in the tool's input
  bool stored = false;     // exported from IAM, which has therefore accepted it
  bool evidence = false;   // read only as context for checking other files
};

/// A Kubernetes service account that uses an IAM role.
struct ServiceAccount {
  std::string name_space;  // empty if the manifest leaves it open
  std::string name;
  std::string role_arn;
  Span span;
  bool pod_identity = false;  // else IRSA
  std::string cluster;        // empty if the files do not say
};

/// A policy's attachment to a role.
struct Attachment {
  const Policy* policy = nullptr;
  std::string name;
  Span span;
  /// Whether the policy is an AWS managed policy.
  bool of_aws = false;
};

/// An IAM role, either declared in code or grouped from loose policy files.
struct Role {
  std::string name;  // may be empty
  std::string arn;   // `arn`, `address` and `span` are set only for a declared role
  std::string address;
  Span span;
  Layers layers;  // `resource` is the trust policy
  Gaps gaps;
  /// A standalone EC2 instance uses it, so it may be a bastion's role even if it has a node's
  /// policies.
  bool on_lone_instance = false;
  /// The trust policy was paired with the role only because its file is near the role's other
  /// policies.
  bool trust_guessed = false;
  bool grouped = false;  // pieced together from loose policies, and not declared
  std::vector<ServiceAccount> service_accounts;  // that use it
  std::string cluster;                           // the cluster that the code ties it to, if any
  std::vector<Attachment> attachments;

  std::string made_for;  // the built-in workload that a module makes it for
  std::string made_for_mode;
  /// For a grouped role: the workloads that the user says it runs.
  std::vector<const Profile*> stated;
  std::vector<WorkloadInstance> workloads;  // written only by `bind_workloads`
};

/// A problem that an importer found while reading a template. It is reported as a finding of
/// `rule`: an error if `certain`, else a warning.
struct Diagnostic {
  std::string_view rule;
  Span span;
  std::string message;
  bool certain = true;
};

/// Everything known about one unit of analysis, such as a Terraform module or a template. It owns
/// the source text that its spans and string views point into.
struct Model {
  std::vector<SourcePtr> sources;
  /// Files that were read only as context for checking `sources`.
  std::vector<SourcePtr> evidence;
  std::vector<SourcePtr> scratch;  // the memory of evaluated values
  std::vector<std::unique_ptr<Document>> documents;
  std::vector<Role> roles;
  std::vector<Resource> resources;
  std::vector<ServiceAccount> service_accounts;
  AwsLocation location;

  bool declared = false;  // read from infrastructure code or its output, not from loose files
  /// Whether the files contain the aws-auth ConfigMap.
  bool has_auth_map = false;
  Gaps gaps;
  /// Hashes of the values that the code selects by position, as in `Statement[0]`. A fix must not
  /// change them.
  std::set<std::string> picks;
  std::vector<Diagnostic> diagnostics;
  std::vector<Cluster> clusters;
  std::vector<AccessEntry> entries;
  std::vector<AuthMapping> mappings;
  std::vector<NodePool> pools;
  std::vector<AddOn> add_ons;
  std::vector<Chart> charts;
  std::vector<IdentityProvider> providers;
  std::map<std::string, size_t, std::less<>> declared_roles;  // name -> index in `roles`
  /// Filled only for `diff`. The keys are names such as "role app", and may hold symbols.
  std::map<std::string, Holder> holders;
  std::deque<Policy> policy_parts;  // those of the holders' grants that are not whole documents

  /// Finds a role by its name or ARN. Returns null unless the code declares it.
  const Role* role_named(std::string_view reference) const;
  Role* role_named(std::string_view reference);
  const Cluster* cluster_named(std::string_view name) const;
  /// Whether two cluster names certainly refer to different clusters. Names with unknown parts do
  /// so only if both clusters are declared.
  bool are_different_clusters(std::string_view a, std::string_view b) const;
};

}  // namespace rolecall
