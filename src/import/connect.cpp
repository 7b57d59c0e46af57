// Ties each declared role to its service accounts and its cluster.

#include "rolecall/import/import.h"

namespace rolecall {

void connect(Estate& estate) {
  const auto place = [&](std::string_view reference, const std::string& cluster) {
    Role* role = estate.role_named(reference);
    if (role != nullptr && role->cluster.empty()) role->cluster = cluster;
    return role;
  };
  for (const NodePool& pool : estate.pools) place(pool.role, pool.cluster);
  for (const ServiceAccount& account : estate.service_accounts) {
    if (Role* role = place(account.role_arn, account.cluster))
      role->service_accounts.push_back(account);
  }
  for (const AddOn& add_on : estate.add_ons) place(add_on.role, add_on.cluster);
  if (estate.clusters.size() == 1) estate.scope.fill_from({.cluster = estate.clusters[0].name});
}

}  // namespace rolecall
