// Looks up roles and clusters in a model, and decides who is a cluster administrator, allowing for
// values with unknown parts.

#include <utility>

#include "rolecall/model/model.h"
#include "rolecall/text/glob.h"
#include "rolecall/text/strings.h"
#include "rolecall/text/symbol.h"

namespace rolecall {

Truth Attribute::is(std::string_view wanted) const {
  return match(escaped(value), wanted, Case::Ignore);
}

Truth AccessPolicy::grants_admin() const {
  const std::string_view name = after_last(arn.value, '/');
  if (has_symbol(name)) return Truth::Maybe;
  if (name != "AmazonEKSClusterAdminPolicy" || scope.value == "namespace") return Truth::No;
  return scope.value == "cluster" ? Truth::Yes : Truth::Maybe;
}

Truth AuthMapping::has_group(std::string_view group) const {
  if (std::ranges::contains(split(groups, ','), group, trim)) return Truth::Yes;
  return has_symbol(groups) ? Truth::Maybe : Truth::No;
}

std::string_view role_name_in(std::string_view reference) {
  return reference.contains(":user/") ? reference : after_last(reference, '/');
}

const Role* Model::role_named(std::string_view reference) const {
  const auto found = declared_roles.find(role_name_in(reference));
  return found == declared_roles.end() ? nullptr : &roles[found->second];
}

Role* Model::role_named(std::string_view reference) {
  return const_cast<Role*>(std::as_const(*this).role_named(reference));
}

bool Model::are_different_clusters(std::string_view a, std::string_view b) const {
  return a != b && ((!has_symbol(a) && !has_symbol(b)) ||
                    (cluster_named(a) != nullptr && cluster_named(b) != nullptr));
}

const Cluster* Model::cluster_named(std::string_view name) const {
  return find_first(clusters, [&](const Cluster& cluster) { return cluster.name == name; });
}

}  // namespace rolecall
