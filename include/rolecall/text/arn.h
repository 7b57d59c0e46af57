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

/// Nothing if `text` has fewer than five colons. The fields view `text`.
std::optional<Arn> split_arn(std::string_view text);

bool is_account_id(std::string_view text);

std::span<const std::string_view> partitions();

/// The partition that a region's name places it in.
std::string_view partition_of_region(std::string_view region);

}  // namespace rolecall
