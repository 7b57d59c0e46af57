// Holds the table of AWS partitions, and the prefix of the region names in each.

#include "rolecall/text/arn.h"

#include <array>

#include "rolecall/text/strings.h"

namespace rolecall {
namespace {

constexpr std::array<std::string_view, 8> kPartitions = {
    "aws", "aws-cn", "aws-us-gov", "aws-iso", "aws-iso-b", "aws-iso-e", "aws-iso-f", "aws-eusc"};
/// In the same order as `kPartitions`.
constexpr std::array<std::string_view, 8> kRegionPrefixes = {
    "", "cn-", "us-gov-", "us-iso-", "us-isob-", "eu-isoe-", "us-isof-", "eusc-"};

}  // namespace

std::optional<Arn> split_arn(std::string_view text) {
  Arn arn;
  for (auto* field : {&arn.scheme, &arn.partition, &arn.service, &arn.region, &arn.account}) {
    const size_t colon = text.find(':');
    if (colon == std::string_view::npos) return std::nullopt;
    *field = text.substr(0, colon);
    text.remove_prefix(colon + 1);
  }
  arn.resource = text;
  return arn;
}

bool is_account_id(std::string_view text) { return text.size() == 12 && all_digits(text); }

std::span<const std::string_view> partitions() { return kPartitions; }

std::string_view partition_of_region(std::string_view region) {
  for (size_t i = 1; i < kPartitions.size(); ++i) {
    if (region.starts_with(kRegionPrefixes[i])) return kPartitions[i];
  }
  return kPartitions[0];
}

}  // namespace rolecall
