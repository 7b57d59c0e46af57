// The `source` of a module call, classified as Terraform classifies it.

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
  /// Of a local module, its path from the caller. Of any other, its folder in the package.
  std::string folder;
  /// NAMESPACE/NAME/PROVIDER, in lower case. A git repository OWNER/terraform-PROVIDER-NAME counts
  /// as the module that the registry publishes from it. Empty for any other source.
  std::string package;
  std::string ref;  // the tag or commit in a git address
};

ModuleSource classify_source(std::string_view source);

}  // namespace rolecall::terraform
