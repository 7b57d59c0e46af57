// The access that Kubernetes objects give: roles for service accounts and node classes, and the
// entries of aws-auth.

#include "holders.h"
#include "rolecall/text/format.h"
#include "rolecall/text/symbol.h"

namespace rolecall {

namespace {

void add_auth_entry(const Value& entry, const std::string& where, const std::string& guard,
                    const HolderWriter::Resolve& resolve) {
  const Value& arn = property(entry, "rolearn", "userarn", "arn");
  Holder& principal = resolve("principal", arn);
  const auto assign = [&](const std::string& what, const std::string& own_guard, bool is_admin) {
    principal.assignments.push_back({.what = format_text("{} through aws-auth{}", what, where),
                                     .span = arn.span,
                                     .guard = guard + own_guard,
                                     .is_cluster_admin = is_admin});
  };
  assign(format_text("signs in as {}", entry["username"] ? entry["username"].text : "itself"), "",
         false);
  for (const auto& [group, own_guard] : unguarded_items(entry["groups"])) {
    assign(format_text("is in the Kubernetes group {}", group.text), own_guard,
           group.text == "system:masters");
    if (group.text == "system:masters")
      principal.assignments.back().includes = {"is in the Kubernetes group * through aws-auth" +
                                               where};
  }
}

/// Adds the entries of a ConfigMap that is or may be aws-auth. Returns those that cannot be read.
Values add_auth_map(const Value& data, bool is_certain, const std::string& where,
                    const std::string& guard, const HolderWriter::Resolve& resolve) {
  if (data.is_unknown()) return {data};
  Values unread;
  for (const Value& list : data.items()) {
    for (const Value& entries : decode_data(list)) {
      for (const Value& listed : entries.as_list()) {
        const auto [entry, own_guard] = unguarded(listed);
        if (entry.is_object() && !is_open(entry) && property(entry, "rolearn", "userarn", "arn")) {
          add_auth_entry(entry, where, guard + own_guard, resolve);
        } else if (is_certain || list.key.starts_with("map")) {
          unread.push_back(listed);
        }
      }
    }
  }
  return unread;
}

}  // namespace

bool HolderWriter::add_manifest(const Value& manifest, const std::string& owner,
                                std::string_view provider, const std::string& guard,
                                const Resolve& resolve) {
  const std::string_view kind = manifest["kind"].text;
  const Value& metadata = manifest["metadata"];
  const std::string_view name = property(metadata, "name").text;
  const std::string where = provider.empty() ? "" : format_text(" (in {})", provider);
  const auto unread = [&](std::string what, const Value& value) {
    add_gap(holder(owner, owner, manifest.span), std::move(what), value, guard);
  };
  const auto give = [&](std::string_view what, const Value& reference, const std::string& to) {
    if (!reference.text.empty())
      resolve(what, reference)
          .assignments.push_back({"is given to " + to + where, reference.span, guard});
  };
  if (is_open(manifest) || has_symbol(kind)) {
    unread("a manifest", manifest);
  } else if (kind == "ServiceAccount") {
    give("role", property(property(metadata, "annotations"), kRoleAnnotation),
         format_text("the service account {}/{}", property(metadata, "namespace").text, name));
  } else if (kind.ends_with("NodeClass")) {
    give("role", property(manifest["spec"], "role"), format_text("the node class {}", name));
    give("instance profile", property(manifest["spec"], "instanceProfile"),
         format_text("the node class {}", name));
  } else if (kind == "ConfigMap" && (name == "aws-auth" || metadata.is_unknown() ||
                                     property(metadata, "name").is_unknown())) {
    for (const Value& entry :
         add_auth_map(manifest["data"], name == "aws-auth", where, guard, resolve))
      unread("an entry of aws-auth", entry);
  } else {
    return false;
  }
  return true;
}

}  // namespace rolecall
