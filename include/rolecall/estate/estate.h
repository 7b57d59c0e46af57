#pragma once

// What the files describe, whatever their format.

#include <memory>
#include <string>
#include <vector>

#include "rolecall/estate/resource.h"
#include "rolecall/eval/decide.h"

namespace rolecall {

struct Document {
  /// How the policy is attached. A loose file does not say.
  enum class Use : uint8_t { Loose, Managed, Inline, Trust, Aws };

  Policy policy;
  Use use = Use::Loose;
  std::string role;       // the name of its role, where the file gives it
  std::string name;       // of one of AWS's
  bool stored = false;    // IAM printed it, and so has accepted it
  bool evidence = false;  // read only to judge another file
};

struct ServiceAccount {
  std::string name_space;  // empty if the manifest leaves it open
  std::string name;
  std::string role_arn;
  Span span;
  bool pod_identity = false;  // else IRSA
};

struct Role {
  std::string name;            // may be empty
  Layers layers;               // `resource` is the trust policy
  bool whole = false;          // every policy attached to it is known
  bool fragment = false;       // so little of it is known that nothing can be called missing
  bool trust_guessed = false;  // the trust policy merely lies beside the others
  std::vector<std::string>
      workloads;  // that the user or the code says it serves, beside those recognised
  std::vector<ServiceAccount> service_accounts;  // that use it
};

/// One unit of analysis. It owns the sources that its parts view.
struct Estate {
  std::vector<SourcePtr> sources;
  std::vector<std::unique_ptr<Document>> documents;
  std::vector<Role> roles;
  std::vector<Resource> resources;
  std::vector<ServiceAccount> service_accounts;
  Scope scope;
};

}  // namespace rolecall
