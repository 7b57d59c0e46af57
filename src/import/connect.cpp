// The step after importing: links each declared role to the service accounts that use it, and
// infers its cluster from the node pools, service accounts and add-ons that name the role.

#include "rolecall/import/import.h"

namespace rolecall {

void connect(Model& model) {
  const auto place = [&](std::string_view reference, const std::string& cluster) {
    Role* role = model.role_named(reference);
    if (role != nullptr && role->cluster.empty()) role->cluster = cluster;
    return role;
  };
  for (const NodePool& pool : model.pools) place(pool.role, pool.cluster);
  for (const ServiceAccount& account : model.service_accounts) {
    if (Role* role = place(account.role_arn, account.cluster))
      role->service_accounts.push_back(account);
  }
  for (const AddOn& add_on : model.add_ons) place(add_on.role, add_on.cluster);
  if (model.clusters.size() == 1) model.location.fill_from({.cluster = model.clusters[0].name});
}

}  // namespace rolecall
