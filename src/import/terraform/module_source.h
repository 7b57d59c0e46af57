// The `source` argument of a module call, classified by Terraform's own rules.

#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace rolecall::terraform {

struct ModuleSource {
  enum class Kind : uint8_t {
    Local,     // starts with ./ or ../
    Registry,  // [HOST/]NAMESPACE/NAME/PROVIDER
    Remote,    // anything else: git, an archive, a bucket
  };

  Kind kind = Kind::Remote;
  /// For a local module, its path from the caller. Otherwise, the subfolder after `//`.
  std::string folder;
  /// NAMESPACE/NAME/PROVIDER, in lower case. A git repository OWNER/terraform-PROVIDER-NAME counts
  /// as the module that the registry publishes from it. Empty for any other source.
  std::string package;
  std::string ref;  // the tag or commit in a git address
};

ModuleSource classify_source(std::string_view source);

}  // namespace rolecall::terraform
