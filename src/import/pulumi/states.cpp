// Imports the output of `pulumi preview --json` and `pulumi stack export`.

#include <map>

#include "../importers.h"
#include "pulumi.h"
#include "rolecall/text/format.h"
#include "rolecall/text/strings.h"

namespace rolecall {
namespace {

/// Pulumi's placeholder for a string that is not known until deployment.
constexpr std::string_view kNotYetKnown = "04da6b54-80e4-46f7-96ec-b56ff0331ba9";

class StateReader {
 public:
  StateReader(const Value& root, const Workspace& workspace, ValueArena& arena)
      : arena_(arena),
        is_export_(!root["steps"]),
        identity_(arena.is_exact() ? stable_hash(root.span.source->text()) : "") {
    AwsLocation location = workspace.location;
    location.fill_from({.region = std::string(root["config"]["aws:region"].text)});
    stack_.location = location_for(location, "${region}", "${account}");
    stack_.generated = true;
    for (const Value& step : root["steps"].items()) add_step(step);
    for (const Value& state :
         (root["deployment"] ? root["deployment"] : root["checkpoint"]["latest"])["resources"]
             .items()) {
      if (state["delete"].text != "true") states_[state["urn"].text].node = &state;
    }
    // A preview leaves out what does not change, unless --show-sames was given.
    const auto sames = std::ranges::count_if(
        root["steps"].items(), [](const Value& step) { return step["op"].text == "same"; });
    const Value& unchanged = root["changeSummary"]["same"];
    if (unchanged && unchanged.text != std::to_string(sames))
      stack_.gaps.add(Gap::Kind::UnreadCode, unchanged.span,
                      "unchanged resources, which the preview omits");
  }

  const Stack& read() {
    for (auto& [urn, state] : states_) {
      if (state.node == nullptr) continue;
      const std::string_view type = pulumi_type((*state.node)["type"].text, arena_);
      const bool is_compared = arena_.is_exact() && (*state.node)["custom"].text != "false";
      if (!is_mapped(type) && !(*state.node)["inputs"]["policy"] && !is_compared) continue;
      stack_.declarations.push_back({is_mapped(type) ? type : "", std::string(after_last(urn, ':')),
                                     settings_of(state), (*state.node)["urn"].span, Dialect::Pulumi,
                                     Truth::Yes, state.replaced_for});
      Declaration& added = stack_.declarations.back();
      added.full_type = type.empty() ? (*state.node)["type"].text : type;
      const std::string_view provider = (*state.node)["provider"].text;
      if (arena_.is_exact() && !provider.contains("::default"))
        added.provider = before(after(after(provider, "pulumi:providers:"), "::"), "::");
      added.annotations = {.deployed = is_export_,
                           .role_is_unknown = added.properties["role"].is_unknown()};
    }
    return stack_;
  }

 private:
  struct State {
    const Value* node = nullptr;
    std::optional<std::vector<std::string>> replaced_for;
    std::optional<Value> settings;
  };

  void add_step(const Value& step) {
    const std::string_view operation = step["op"].text;
    State& state = states_[step["urn"].text];
    if (step["newState"]["urn"] && !operation.starts_with("delete") &&
        !operation.starts_with("read"))
      state.node = &step["newState"];
    if (!operation.contains("replace") || operation.starts_with("read")) return;
    if (!state.replaced_for) state.replaced_for.emplace();
    for (const Value& reason : step["replaceReasons"].items())
      add_unique(*state.replaced_for, reason.text);
    for (const Value& difference : step["detailedDiff"].items()) {
      if (difference["kind"].text.contains("replace"))
        add_unique(*state.replaced_for, after_last(difference.key, '.'));
    }
  }

  /// Replaces secrets and not-yet-known values with unknowns, and flags the members that Pulumi
  /// lists in `__defaults` as defaulted.
  Value cleaned(const Value& value, const std::string& name) {
    if (value.text == kNotYetKnown || value.text == "[secret]" || value[kPulumiSignature])
      return keyed(
          value.key,
          arena_.unknown_from(
              name,
              value.is_object() ? value : Value{.kind = Value::Kind::String, .text = identity_},
              value.key_span()));
    Values items;
    for (const Value& item : value.items()) {
      if (item.key == "__defaults") continue;
      items.push_back(cleaned(item, format_text("{}.{}", name,
                                                item.key.empty() ? std::to_string(items.size())
                                                                 : std::string(item.key))));
      items.back().defaulted =
          std::ranges::count(value["__defaults"].items(), item.key, &Value::text) > 0;
    }
    return items.empty() && !value["__defaults"] ? value : arena_.with_items(value, items);
  }

  /// Resolves an unknown input that depends on exactly one resource, by assuming that it is that
  /// resource's ARN, name or OIDC issuer URL, according to the input's key.
  Value linked(const Value& input, const Value& dependencies) {
    const auto other = dependencies.items().size() == 1 ? states_.find(dependencies.items()[0].text)
                                                        : states_.end();
    if (other == states_.end() || other->second.node == nullptr || iends_with(input.key, "policy"))
      return input;
    const Value settings = settings_of(other->second);
    const auto get = [&](std::string_view name) { return property(settings, name); };
    const bool wants_arn = iends_with(input.key, "arn") || input.key == "permissionsBoundary";
    const std::string_view wanted = input.key == "url" ? "OpenIdConnectIssuerUrl" : "name";
    const Value derived = Derivation{pulumi_type((*other->second.node)["type"].text, arena_),
                                     after_last(other->first, ':'),
                                     get,
                                     stack_.location,
                                     arena_,
                                     input.span}
                              .attribute(wants_arn ? "arn" : wanted);
    return derived ? keyed(input.key, derived) : input;
  }

  Value settings_of(State& state) {
    if (state.settings) return *state.settings;
    state.settings = Value();  // in case it depends on itself
    const Value& node = *state.node;
    const Value inputs = cleaned(node["inputs"], std::string(after_last(node["urn"].text, ':')));
    Values members;
    for (const Value& input : inputs.items()) {
      const bool follows =
          input.is_unknown() && node["inputs"][input.key].text == kNotYetKnown && ++links_ < 2000;
      members.push_back(follows ? linked(input, node["propertyDependencies"][input.key]) : input);
      links_ -= follows ? 1 : 0;
    }
    for (const std::string_view key : {"arn", "id", "name"}) {
      if (const Value& output = node["outputs"][key];
          is_export_ && !inputs[key] && output.is_string())
        members.push_back(output);
    }
    state.settings = arena_.object(members, node["urn"].span);
    return *state.settings;
  }

  ValueArena& arena_;
  bool is_export_;
  /// A hash of the whole file. `diff` can take a value that it leaves out to be unchanged only if
  /// the file is.
  std::string identity_;
  Stack stack_;
  std::map<std::string_view, State> states_;
  size_t links_ = 0;
};

}  // namespace

std::string_view pulumi_type(std::string_view token, ValueArena& arena) {
  const std::string_view name = after_last(token, ':');
  if (token.starts_with("kubernetes:")) {
    if (name == "ServiceAccount") return "kubernetes_service_account";
    return name.starts_with("ConfigMap") ? "kubernetes_config_map" : "";
  }
  if (token == "pulumi:providers:aws") return "provider aws";
  if (!token.starts_with("aws:")) return {};
  const std::string_view service = before(before(after(token, ":"), "/"), ":");
  if (name == "OpenIdConnectProvider") return "aws_iam_openid_connect_provider";
  if (service == "autoscaling" && name == "Tag") return "aws_autoscaling_group_tag";
  std::string type = service == "ec2" ? "aws" : "aws_" + std::string(service);
  for (const char c : name) type.append(c == to_lower(c) ? "" : "_").append(1, to_lower(c));
  return arena.keep_text(type);
}

void import_pulumi_states(const Value& root, const Workspace& workspace, Model& model) {
  root.span.source->conceal();
  ValueArena arena(scratch_for(*root.span.source, model), workspace.comparing);
  map_stack(StateReader(root, workspace, arena).read(), arena, model);
}

}  // namespace rolecall
