// The access in a stack that no policy describes: group memberships, roles that are given to pods,
// and access to clusters.

#include "rolecall/text/format.h"
#include "rolecall/text/glob.h"
#include "rolecall/text/strings.h"
#include "rolecall/text/symbol.h"
#include "stack_holders.h"

namespace rolecall {

namespace {

/// The values of a Helm release that `chart_values` leaves out, and that may annotate a service
/// account.
Values unread_values(const Value& settings) {
  Values unread;
  for (const Value& file : settings["values"].as_list()) {
    for (const Value& document : decode_data(unguarded(file).item)) {
      if (document.is_unknown() || (file.spread && encode_json(document).contains("role-arn")))
        unread.push_back(file);
    }
  }
  for (const std::string_view list : {"set", "set_sensitive"}) {
    for (const Value& entry : settings[list].as_list()) {
      const Value name = property(unguarded(entry).item, "name");
      const bool is_left_out = entry.spread || list != "set" || has_symbol(name.text);
      if (name.is_unknown() || (is_left_out && name.text.contains("role-arn")))
        unread.push_back(entry);
    }
  }
  return unread;
}

}  // namespace

/// Fills in the rest of one of the rule's `assigns` templates, once for each item of each list.
void StackHolders::assign(Reading& reading, const Target& target, const std::string& done,
                          std::string_view rest) {
  if (!rest.contains('{')) {
    target.holder.assignments.push_back(
        {done + std::string(rest), reading.declaration.span, target.guard});
    return;
  }
  const std::string start = done + std::string(before(rest, "{"));
  const std::string_view field = before(after(rest, "{"), "}");
  const Value& value = reading.take(before(field, "|"));
  if (!value && field.contains('|'))
    assign(reading, target, start + std::string(after(field, "|")), after(rest, "}"));
  for (const auto& [item, guard] : unguarded_items(value))
    assign(reading, {target.holder, target.guard + guard}, start + std::string(item.text),
           after(rest, "}"));
}

void StackHolders::add_access_policy(const Target& target, const Value& association,
                                     const Value& cluster) {
  const Value& scope = property(association, "access_scope");
  const std::string_view policy = after_last(property(association, "policy_arn").text, '/');
  const std::string_view type = property(scope, "type").text;
  const bool is_cluster_wide = type == "cluster";
  const auto text = [&](std::string_view name, std::string_view place) {
    return format_text("has {} in {}cluster {}", name, place, cluster.text);
  };
  const auto add = [&](const std::string& place, const std::string& guard) {
    Assignment& added = target.holder.assignments.emplace_back(
        text(policy, place), association.span, target.guard + guard);
    added.is_cluster_admin = is_cluster_wide && policy == "AmazonEKSClusterAdminPolicy";
    const std::string pattern = is_cluster_wide ? "*" : escaped(place);
    added.includes = {text(escaped(policy), pattern)};
    for (const Value& weaker : access_rules("access-policy-includes")[policy].items())
      added.includes.push_back(text(weaker.text, pattern));
  };
  const std::vector<Unguarded> namespaces = unguarded_items(property(scope, "namespaces"));
  if (is_cluster_wide) {
    add("", "");
    return;
  }
  if (type != "namespace" || namespaces.empty()) add(format_text("the scope {} of ", type), "");
  for (const auto& [name, guard] : namespaces)
    add(format_text("namespace {} of ", name.text), guard);
}

void StackHolders::add_assignments(Reading& reading, const Target& target) {
  const Declaration& declaration = reading.declaration;
  const Value& entry = reading.rule.entry;
  for (const Value& text : entry["assigns"].items()) assign(reading, target, "", text.text);
  for (const Value* groups : reading.take(entry["joins"])) {
    for (const auto& [group, guard] : unguarded_items(*groups)) {
      target.holder.assignments.push_back(
          {.what = format_text("is in group {}", group.text),
           .span = group.span,
           .guard = target.guard + guard,
           .source = holder_name("group", group.text, declaration)});
    }
  }
  for (const Value& name : entry["access-policies"].items()) {
    const Value& cluster = reading.take("cluster_name");
    if (name.text == ".") {
      reading.take("policy_arn");
      reading.take("access_scope");
    }
    for (const auto& [association, guard] :
         unguarded_items(name.text == "." ? placed(declaration.properties, declaration.span)
                                          : reading.take(name.text)))
      add_access_policy({target.holder, target.guard + guard}, association, cluster);
  }
}

void StackHolders::add_release(const Declaration& release) {
  const Value& settings = release.properties;
  const auto unread = [&](const Value& value) {
    writer_.add_gap(holder_of(release), "values that may give a role to a service account", value,
                    release.guard);
  };
  std::ranges::for_each(unread_values(settings), unread);
  const ChartValues values = chart_values(settings);
  for (const auto& [path, role] : values) {
    const bool is_open_annotations = role.is_unknown() && icontains(path, "serviceAccount");
    if (!path.ends_with(kRoleAnnotation)) {
      if (is_open_annotations && !path.ends_with(".name")) unread(role);
      continue;
    }
    const std::string_view account = before(path, ".annotations.");
    const auto name = values.find(std::string(account) + ".name");
    holder_named("role", role, release)
        .assignments.push_back({format_text("is given to the service account {}/{} of the chart {}",
                                            settings["namespace"].text,
                                            name == values.end() ? account : name->second.text,
                                            settings["chart"].text),
                                role.span, release.guard});
  }
}

void StackHolders::add_kubernetes(const Declaration& declaration) {
  const auto resolve = [&](std::string_view kind, const Value& reference) -> Holder& {
    return holder_named(kind, reference, {.address = declaration.address});
  };
  for (const Value& item : mapper_.manifests_of(declaration)) {
    const auto [manifest, guard] = unguarded(item);
    const Value& items = manifest["items"];
    for (const Value& each : items.is_array() ? items.items() : std::span(&manifest, 1)) {
      const bool is_read = writer_.add_manifest(each, declaration.address, declaration.provider,
                                                declaration.guard + guard, resolve);
      // An operator such as ACK or Crossplane makes AWS resources from these.
      const std::string_view group = before(each["apiVersion"].text, "/");
      if (!is_read && (group.ends_with(".services.k8s.aws") || group.contains(".aws.")))
        writer_.add_gap(holder_of(declaration), "a manifest", each, declaration.guard + guard);
    }
  }
}

}  // namespace rolecall
