// Parses and validates .rolecall.yaml. Unknown keys, rules and workloads, and missing files, are
// errors that give the line.

#include "rolecall/project/config.h"

#include "rolecall/catalog/catalog.h"
#include "rolecall/fs/repository.h"
#include "rolecall/syntax/parse.h"
#include "rolecall/text/format.h"
#include "rolecall/text/glob.h"
#include "rolecall/text/strings.h"
#include "rolecall/workload/registry.h"

namespace rolecall {
namespace {

constexpr auto kSettingKeys = std::to_array<std::string_view>(
    {"workload", "workload-version", "features", "cluster", "provisioner", "partition", "region",
     "account", "resources", "boundary", "scp", "vars", "var-files"});

PathPatterns read_patterns(const Value& list) {
  PathPatterns patterns;
  for (const std::string_view line : expect_texts(list)) patterns.add(line);
  return patterns;
}

/// A rule, or every rule of a category.
std::vector<const Rule*> rules_at(std::string_view name, Span span) {
  std::vector<const Rule*> rules;
  for (const Rule& rule : all_rules()) {
    if (rule.category == name) rules.push_back(&rule);
  }
  return rules.empty() ? std::vector{&rule_at(name, span)} : rules;
}

class ConfigReader {
 public:
  ConfigReader(const FileSystem& files, ProfileFiles& profiles, const Path& path, Path bound)
      : files_(files),
        profiles_(profiles),
        folder_(path.folder()),
        bound_(std::move(bound)),
        config_{.source = read_source(files, path)} {}

  Config read() && {
    const Value root = parse_settings(*config_.source);
    config_.settings = read_settings(root, {"version", "fail-on", "baseline", "exclude", "select",
                                            "rules", "paths", "roles", "ignore"});
    config_.settings.workloads_are_general = true;
    expect_choice(root["version"], {"1"});
    expect_choice(root["fail-on"], {"warning", "error", "note", "never"});
    config_.fail_on = root["fail-on"].text;
    if (root["baseline"]) config_.baseline = file_to_read(root["baseline"]);
    config_.exclude = read_patterns(root["exclude"]);
    read_rules(root["select"], root["rules"]);
    for (const Value& node : root["paths"].as_list()) {
      config_.paths.push_back({read_patterns(node["match"]), read_settings(node, {"match"})});
      if (config_.paths.back().match.empty()) throw error_at(node.span, "\"match\" is missing");
    }
    for (const Value& node : root["roles"].as_list()) read_role(node);
    for (const Value& node : root["ignore"].as_list()) read_ignore(node);
    return std::move(config_);
  }

 private:
  Path file(const Value& node) const { return files_.path(text_or(node, ""), folder_); }

  Path file_to_read(const Value& node) const {
    Path path = file(node);
    if (bound_ && !is_in_bounds(files_, bound_, path))
      throw error_at(
          node.span,
          format_text(
              "{} is outside the repository; only a configuration that --config names may reach it",
              node.text));
    return path;
  }

  std::vector<Path> existing_files(const Value& list) const {
    std::vector<Path> paths;
    for (const Value& node : list.as_list()) {
      if (files_.kind(paths.emplace_back(file_to_read(node))) != FileKind::File)
        throw error_at(node.span, format_text("there is no file {}", paths.back().shown()));
    }
    return paths;
  }

  /// Records the files in `Config::given`, and returns their paths as a flag would take them. A
  /// bare name gets "./", so that a profile file is not mistaken for a built-in workload.
  std::vector<std::string> given(const Value& list) {
    std::vector<std::string> spellings;
    for (const Path& path : existing_files(list)) {
      config_.given.push_back(path);
      spellings.push_back((path.shown().find_first_of("./") == std::string::npos ? "./" : "") +
                          path.shown());
    }
    return spellings;
  }

  Settings read_settings(const Value& node, std::vector<std::string_view> other_keys) {
    other_keys.insert(other_keys.end(), kSettingKeys.begin(), kSettingKeys.end());
    expect_keys_among(node, other_keys);
    const auto text = [&](std::string_view key) { return std::string(text_or(node[key], "")); };
    Settings settings{.workload = {.provisioner = text("provisioner"),
                                   .location = {text("partition"), text("region"), text("account"),
                                                text("cluster")}},
                      .resources = given(node["resources"]),
                      .scp = given(node["scp"]),
                      .variable_files = given(node["var-files"])};
    for (const Value& variable : expect_members(node["vars"]))
      settings.variables.push_back(format_text("{}={}", variable.key, text_or(variable, "")));
    if (!text("boundary").empty()) settings.boundary = given(node["boundary"])[0];
    WorkloadOptions& workload = settings.workload;
    for (const Value& name : node["workload"].as_list()) {
      settings.workloads.push_back(names_profile_file(text_or(name, "")) ? given(name)[0]
                                                                         : std::string(name.text));
    }
    const Value& versions = node["workload-version"];
    for (const Value& entry : versions.is_object() ? versions.items() : versions.as_list()) {
      workload.versions.push_back(format_text("{}{}{}", versions.is_object() ? entry.key : "",
                                              versions.is_object() ? "=" : "", text_or(entry, "")));
    }
    for (const std::string_view feature : expect_texts(node["features"]))
      workload.features.emplace_back(feature);
    try {
      for (const std::string& name : settings.workloads) profiles_.named(name, files_);
      // Features and versions are not validated here: they may belong to a profile that another
      // section names.
      WorkloadOptions{.provisioner = workload.provisioner, .location = workload.location}
          .validate();
    } catch (const Error& error) {
      throw error_at(node.span, error.what());
    }
    return settings;
  }

  void read_rules(const Value& selected, const Value& settings) {
    for (const Rule& rule : selected ? all_rules() : std::span<const Rule>())
      config_.severities[&rule] = std::nullopt;
    for (const Value& name : selected.as_list()) {
      for (const Rule* rule : rules_at(text_or(name, ""), name.span))
        config_.severities.erase(rule);
    }
    for (const Value& entry : expect_members(settings)) {
      expect_choice(entry, {"off", "note", "warning", "error"});
      for (const Rule* rule : rules_at(entry.key, entry.key_span()))
        config_.severities[rule] = severity_named(entry.text);
    }
  }

  void read_role(const Value& node) {
    RoleSection role{.settings =
                         read_settings(node, {"name", "files", "managed-policies", "partial"})};
    role.name = text_or(node["name"], "");
    role.files = existing_files(node["files"]);
    role.partial = expect_bool(node["partial"]);
    if (role.files.empty()) throw error_at(node.span, "\"files\" is missing");
    role.managed = node["managed-policies"].as_list();
    for (const Value& name : role.managed) {
      if (!catalog::managed_policy(after_last(text_or(name, ""), '/'))) {
        throw error_at(name.span, format_text("AWS has no managed policy called {}", name.text));
      }
    }
    config_.roles.push_back(std::move(role));
  }

  void read_ignore(const Value& node) {
    expect_keys(node, {"rule", "path", "sid", "reason"});
    expect_text(node, "reason");
    IgnoreEntry entry{
        .paths = read_patterns(node["path"]), .sids = expect_texts(node["sid"]), .span = node.span};
    for (const Value& name : node["rule"].as_list())
      std::ranges::copy(rules_at(text_or(name, ""), name.span), std::back_inserter(entry.rules));
    if (entry.rules.empty() && entry.paths.empty() && entry.sids.empty())
      throw error_at(node.span, "an ignore needs a rule, a path or a sid");
    if (const std::string_view path = node["path"].text; path.contains('/') && !has_wildcard(path))
      entry.only_path = file(node["path"]);
    config_.ignores.push_back(std::move(entry));
  }

  const FileSystem& files_;
  ProfileFiles& profiles_;
  Path folder_;
  Path bound_;
  Config config_;
};

}  // namespace

Config read_config(const FileSystem& files, ProfileFiles& profiles, const Path& path,
                   const Path& bound) {
  if (bound && !is_in_bounds(files, bound, path))
    throw Error(
        format_text("{} is a link to a file outside the repository; --config can name that file",
                    path.shown()));
  return ConfigReader(files, profiles, path, bound).read();
}

const Rule& rule_at(std::string_view id, Span span) try {
  return rule_named(id);
} catch (const Error& error) {
  throw error_at(span, error.what());
}

}  // namespace rolecall
