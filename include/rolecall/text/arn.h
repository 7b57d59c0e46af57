// Splits ARNs into their fields, and names the AWS partitions.

#pragma once

#include <optional>
#include <span>
#include <string_view>

namespace rolecall {

/// `arn:partition:service:region:account:resource`, cut at its first five colons.
struct Arn {
  std::string_view scheme;
  std::string_view partition;
  std::string_view service;
  std::string_view region;
  std::string_view account;
  std::string_view resource;
};

/// Returns nothing if `text` has fewer than five colons. The fields are views into `text`.
std::optional<Arn> split_arn(std::string_view text);

bool is_account_id(std::string_view text);

/// The name of every partition: "aws", "aws-cn" and so on.
std::span<const std::string_view> partitions();

/// The partition of a region, by its prefix: "aws-cn" for "cn-north-1". The default is "aws".
std::string_view partition_of_region(std::string_view region);

}  // namespace rolecall
