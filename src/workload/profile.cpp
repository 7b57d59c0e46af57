// Reads and validates the YAML of profiles and provisioners, and compares release numbers.

#include "rolecall/workload/profile.h"

#include <charconv>

#include "rolecall/catalog/catalog.h"
#include "rolecall/syntax/parse.h"
#include "rolecall/text/format.h"
#include "rolecall/text/glob.h"
#include "rolecall/text/strings.h"

namespace rolecall {
namespace {

Releases read_releases(const Value& node) {
  for (const Value* bound : {&node["since"], &node["until"]}) {
    if (*bound && !parse_version(bound->text)) {
      throw error_at(bound->span,
                     format_text("\"{}\" is not a release such as 1.30 or 1.30.2", bound->text));
    }
  }
  return {node["since"].text, node["until"].text};
}

std::vector<TagTemplate> read_tags(const Value& node) {
  std::vector<TagTemplate> tags;
  for (const Value& tag : expect_members(node)) {
    if (!tag.is_object()) {
      tags.push_back({tag.key, text_or(tag, "")});
      continue;
    }
    expect_keys(tag, {"value", "since", "until", "optional", "fence"});
    tags.push_back({tag.key, text_or(tag["value"], "{value}"), read_releases(tag),
                    expect_bool(tag["optional"]), expect_bool(tag["fence"])});
  }
  return tags;
}

std::vector<ResourceTemplate> read_resources(const Value& node) {
  std::vector<ResourceTemplate> resources;
  for (const Value& entry : expect_members(node)) {
    expect_keys(entry, {"noun", "type", "arn", "name", "choices", "tags", "created", "describable",
                        "tags-from", "implied-by"});
    resources.push_back({.kind = entry.key,
                         .noun = text_or(entry["noun"], entry.key),
                         .type = text_or(entry["type"], ""),
                         .arn = expect_text(entry, "arn"),
                         .name = text_or(entry["name"], ""),
                         .choices = expect_texts(entry["choices"]),
                         .tags = read_tags(entry["tags"]),
                         .created = expect_bool(entry["created"]),
                         .describable = expect_bool(entry["describable"]),
                         .tags_from = text_or(entry["tags-from"], ""),
                         .implied_by = text_or(entry["implied-by"], "")});
  }
  return resources;
}

/// Null for a well-formed action that is newer than the catalog.
const catalog::Action* read_action(const Value& node) {
  const std::string_view name = text_or(node, "");
  if (const catalog::Action* known = catalog::find_action(name)) return known;
  if (after(name, ":").empty() || has_wildcard(name)) {
    throw error_at(node.span, format_text("\"{}\" is not one action, spelt service:Name", name));
  }
  const catalog::Resemblance similar = catalog::resemblance(name);
  if (!similar.near_miss) return nullptr;
  throw error_at(node.span, format_text("{} is not an action; did you mean {}?", name,
                                        join_words(similar.names, "or")));
}

Signature::Actions read_actions(const Value& list) {
  Signature::Actions actions;
  for (const Value& node : list.as_list()) {
    const catalog::Action* action = read_action(node);
    if (action == nullptr)
      throw error_at(node.span, format_text("{} is not in the catalog", node.text));
    actions.push_back(action);
  }
  return actions;
}

std::vector<Signature> read_signatures(const Value& list) {
  std::vector<Signature> signatures;
  for (const Value& node : list.as_list()) {
    expect_keys(node, {"marker", "all", "any", "at-least", "grants", "unless", "literal"});
    signatures.push_back({.markers = expect_texts(node["marker"]),
                          .all = read_actions(node["all"]),
                          .any = read_actions(node["any"]),
                          .at_least = 1 + expect_choice(node["at-least"], {"1", "2", "3", "4"}),
                          .grants = read_actions(node["grants"]),
                          .unless = read_actions(node["unless"]),
                          .literal = expect_bool(node["literal"])});
  }
  return signatures;
}

std::vector<Mode> read_modes(const Value& node) {
  std::vector<Mode> modes;
  for (const Value& entry : expect_members(node)) {
    expect_keys(entry, {"recognise", "assumed-by", "pool", "windows", "entry-type"});
    Mode mode{.name = entry.key,
              .signatures = read_signatures(entry["recognise"]),
              .services = expect_texts(entry["assumed-by"]),
              .windows = expect_bool(entry["windows"]),
              .entry_type = text_or(entry["entry-type"], "")};
    if (const Value& pool = entry["pool"]) {
      mode.pool = static_cast<NodePool::Kind>(
          expect_choice(pool, {"managed", "self-managed", "fargate", "auto-mode", "node-class"}));
    }
    modes.push_back(std::move(mode));
  }
  return modes;
}

const Value* read_map(const Value& node) {
  for (const Value& member : expect_members(node)) expect_texts(member);
  return node ? &node : nullptr;
}

void check_references(const Value& node, const Profile& profile) {
  for (const Value& target : node["on"].as_list()) {
    if (target.text == "*" || target.text.starts_with("arn:")) continue;
    std::vector<std::string_view> kinds = {"group", "nodegroup"};  // the provisioner's
    for (const ResourceTemplate& resource : profile.resources) kinds.push_back(resource.kind);
    if (!contains(kinds, target.text)) {
      throw error_at(target.span, format_text("\"{}\" is neither an ARN nor one of the resources{}",
                                              target.text, suggestion(target.text, kinds)));
    }
  }
  for (const Value& mode : node["modes"].as_list()) {
    if (std::ranges::count(profile.modes, mode.text, &Mode::name) == 0) {
      throw error_at(mode.span, format_text("\"{}\" is not one of the profile's modes", mode.text));
    }
  }
}

std::vector<Call> read_calls(const Value& list, const Profile& profile) {
  std::vector<Call> calls;
  for (const Value& node : list.as_list()) {
    expect_keys(node, {"action", "on", "need", "feature", "part", "modes", "partitions", "since",
                       "until", "first", "effect", "logged-as", "sends", "context", "pin", "region",
                       "metadata", "confined"});
    check_references(node, profile);
    Call call{
        .on = expect_texts(node["on"]),
        .need = static_cast<Need>(expect_choice(node["need"], {"always", "default-on", "opt-in"})),
        .feature = text_or(node["feature"], ""),
        .part = text_or(node["part"], ""),
        .modes = expect_texts(node["modes"]),
        .partitions = expect_texts(node["partitions"]),
        .releases = read_releases(node),
        .first = text_or(node["first"], node["since"].text),
        .effect = text_or(node["effect"], ""),
        .logged_as = text_or(node["logged-as"], ""),
        .sends = read_tags(node["sends"]),
        .context = read_map(node["context"]),
        .pins = expect_texts(node["pin"]),
        .regions = read_map(node["region"]),
        .metadata = expect_bool(node["metadata"])};
    if (const Value& level = node["confined"]) {
      call.confined = static_cast<Severity>(expect_choice(level, {"note", "warning", "error"}));
    }
    if (node["action"].as_list().empty()) throw error_at(node.span, "\"action\" is missing");
    for (const Value& action : node["action"].as_list()) {
      call.known = read_action(action);
      call.action = call.known == nullptr ? action.text : call.known->name();
      call.span = action.span;
      calls.push_back(call);
    }
  }
  return calls;
}

}  // namespace

std::optional<Version> parse_version(std::string_view text, bool oldest) {
  const auto parts = split(text.substr(text.starts_with('v') ? 1 : 0), '.');
  Version version;
  version.fill(oldest ? 0 : UINT32_MAX);
  if (parts.size() > version.size()) return std::nullopt;
  for (size_t i = 0; i < parts.size(); ++i) {
    const std::string_view digits = before(parts[i], "-");  // as in 1.19.0-eksbuild
    if (!all_digits(digits)) return std::nullopt;
    std::from_chars(digits.begin(), digits.end(), version[i]);
  }
  return version;
}

bool Releases::include(const std::optional<Version>& version) const {
  if (!version) return until.empty();
  return (since.empty() || version >= parse_version(since, true)) &&
         (until.empty() || version <= parse_version(until));
}

bool Profile::is_node() const {
  return std::ranges::any_of(modes, [](const Mode& mode) { return !mode.entry_type.empty(); });
}

const Mode* Profile::mode_for(const NodePool& pool) const {
  return find_first(modes, [&](const Mode& mode) {
    return pool.windows == Truth::Yes ? mode.windows : mode.pool == pool.kind;
  });
}

bool Profile::knows(const catalog::Action& action) const {
  return std::ranges::binary_search(actions, &action);
}

Truth Profile::runs_as(std::string_view account) const {
  return any(service_accounts, [&](std::string_view pattern) {
    if (glob(pattern, account)) return Truth::Yes;
    return may_overlap(pattern, account) ? Truth::Maybe : Truth::No;
  });
}

Profile read_profile(const Value& root) {
  expect_keys(root, {"name", "title", "dedicated", "at-home-on-nodes", "service-accounts",
                     "add-ons", "charts", "managed-policy", "effect-without-role", "recognise",
                     "modes", "resources", "calls", "denied", "harmless"});
  Profile profile{.name = expect_text(root, "name"),
                  .argument = std::string(root["name"].text),
                  .title = text_or(root["title"], root["name"].text),
                  .signatures = read_signatures(root["recognise"]),
                  .modes = read_modes(root["modes"]),
                  .resources = read_resources(root["resources"]),
                  .actions = read_actions(root["harmless"]),
                  .service_accounts = expect_texts(root["service-accounts"]),
                  .add_ons = expect_texts(root["add-ons"]),
                  .charts = expect_texts(root["charts"]),
                  .dedicated = expect_bool(root["dedicated"]),
                  .on_node_role_by_default = expect_bool(root["at-home-on-nodes"]),
                  .managed_policy = text_or(root["managed-policy"], ""),
                  .effect_without_role = text_or(root["effect-without-role"], "")};
  profile.calls = read_calls(root["calls"], profile);
  profile.forbidden = read_calls(root["denied"], profile);
  if (profile.calls.empty() && profile.forbidden.empty()) {
    throw error_at(root.span, R"(a profile needs at least one entry under "calls" or "denied")");
  }
  for (const Call& call : profile.calls) {
    if (call.known != nullptr) add_unique(profile.actions, call.known);
  }
  std::ranges::sort(profile.actions);
  return profile;
}

Provisioner read_provisioner(const Value& root) {
  expect_keys(root, {"name", "title", "recognise", "resources", "features"});
  return {expect_text(root, "name"), expect_text(root, "title"), read_signatures(root["recognise"]),
          read_resources(root["resources"]), expect_texts(root["features"])};
}

}  // namespace rolecall
