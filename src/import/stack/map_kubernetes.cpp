// Maps the Kubernetes objects that a stack creates (manifests, service accounts and ConfigMaps) and
// its Helm releases, whose values may annotate a service account with a role.

#include "../importers.h"
#include "mapper.h"
#include "rolecall/text/strings.h"
#include "rolecall/text/symbol.h"

namespace rolecall {
namespace {

void flatten(const Value& value, const std::string& path, ChartValues& into) {
  if (!value.is_object()) {
    into[path] = value;
    return;
  }
  for (const Value& member : value.items())
    flatten(member, (path.empty() ? "" : path + ".") + std::string(member.key), into);
}

}  // namespace

ChartValues chart_values(const Value& settings) {
  ChartValues values;
  for (const Value& file : settings["values"].as_list()) {
    for (const Value& document : decode_data(file)) {
      if (!document.is_object()) values.clear();  // an unreadable file may override them
      flatten(document, "", values);
    }
  }
  for (const Value& entry : settings["set"].as_list()) {
    const Value& name = entry["name"];
    if (name.is_string() && !has_symbol(name.text) && !entry.spread)
      values[replace_all(name.text, "\\", "")] = entry["value"];
  }
  return values;
}

Values Mapper::manifests_of(const Declaration& declaration) {
  const Value& settings = declaration.properties;
  if (declaration.type.ends_with("_manifest")) {
    Values manifests;
    for (const Value& document : decode_data(property(settings, "manifest", "yaml_body")))
      manifests.append_range(document.as_list());
    return manifests;
  }
  const Value& metadata = property(settings, "metadata");
  const std::array members = {
      keyed("kind",
            arena_.string(declaration.type.contains("config_map") ? "ConfigMap" : "ServiceAccount",
                          declaration.span)),
      keyed("metadata", metadata.as_list().empty() ? metadata : metadata.as_list()[0]),
      keyed("data", property(settings, "data"))};
  return {arena_.object(members, declaration.span)};
}

void Mapper::add_manifests(const Declaration& declaration) {
  for (const Value& manifest : manifests_of(declaration)) {
    import_manifest(manifest, model_);
    if (manifest.is_unknown())
      model_.gaps.add(Gap::Kind::UnreadManifest, declaration.span, declaration.address);
  }
}

void Mapper::add_release(const Declaration& release) {
  constexpr std::string_view kAnnotation = ".annotations.eks.amazonaws.com/role-arn";
  const Value& settings = release.properties;
  Chart& chart = model_.charts.emplace_back(std::string(after_last(settings["chart"].text, '/')),
                                            std::string(settings["version"].text));
  const ChartValues values = chart_values(settings);
  for (const auto& [path, role] : values) {
    if (!path.ends_with(kAnnotation)) continue;
    chart.roles.emplace_back(role.text);
    // If the values set no name, the chart chooses one, so the service account is not known.
    const auto name = values.find(std::string(before(path, kAnnotation)) + ".name");
    if (name == values.end() || !name->second.is_string() || name->second.text.empty()) continue;
    model_.service_accounts.push_back({std::string(settings["namespace"].text),
                                       std::string(name->second.text), std::string(role.text),
                                       name->second.span});
  }
}

void Mapper::map_kubernetes() {
  for (const auto& [type, declarations] : by_type_) {
    if (!type.starts_with("kube")) continue;
    for (const Declaration* declaration : declarations) add_manifests(*declaration);
  }
  for (const Declaration* release : all("helm_release")) add_release(*release);
}

}  // namespace rolecall
