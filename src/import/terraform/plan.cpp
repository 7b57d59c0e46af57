// Imports the output of `terraform show -json`, for a plan or for state, and raw state files.
// Values that are "known after apply" are recovered from the plan's references where possible.

#include <map>
#include <set>

#include "../importers.h"
#include "../stack/stack.h"
#include "rolecall/text/format.h"
#include "rolecall/text/strings.h"
#include "rolecall/text/symbol.h"

namespace rolecall {
namespace {

/// Removes instance keys, to match the configuration's addresses: `module.a["x"].aws_iam_role.b[0]`
/// becomes `module.a.aws_iam_role.b`.
std::string without_keys(std::string_view address) {
  std::string plain;
  while (address.contains('[')) {
    plain += before(address, "[");
    address = after(address, "[");
    address = address.starts_with('"') ? after(address, "\"]") : after(address, "]");
  }
  return plain.append(address);
}

const Value& item_at(const Value& list, size_t index) {
  static constexpr Value kMissing;
  return list.is_array() && index < list.items().size() ? list.items()[index] : kMissing;
}

/// One resource instance in a plan or state.
struct Planned {
  std::string address;
  std::string module;  // its module's address, with a trailing dot
  std::string_view type;
  bool is_data = false;
  const Value* values = nullptr;
  Value unknown;    // mirrors `values`, with true where a value is not known yet
  Value sensitive;  // mirrors `values`, with true where a value is sensitive
  Span span;
  const Value* change = nullptr;
  std::optional<Value> settings;
};

class PlanReader {
 public:
  PlanReader(const Value& root, const Workspace& workspace, ValueArena& arena)
      : root_(root),
        arena_(arena),
        is_state_(!root["resource_changes"] && !root["planned_values"]),
        identity_(arena.is_exact() ? stable_hash(root.span.source->text()) : "") {
    AwsLocation location = workspace.location;
    const Value& provider = root["configuration"]["provider_config"]["aws"]["expressions"];
    location.fill_from({.region = std::string(provider["region"]["constant_value"].text)});
    stack_.location = location_for(location, "${region}", "${account}");
    stack_.generated = true;
    if (const Value& complete = root["complete"]; complete.text == "false")
      stack_.gaps.add(Gap::Kind::UnreadCode, complete.span, "the rest of a partial plan");
    index_configuration(root["configuration"]["root_module"], "");
  }

  const Stack& read() {
    for (const Value& change : root_["resource_changes"].items()) add_change(change);
    if (!root_["resource_changes"])
      add_module(root_[is_state_ ? "values" : "planned_values"]["root_module"], false);
    add_module(root_["prior_state"]["values"]["root_module"], true);
    for (const Value& resource : root_["resources"].items()) add_stored(resource);
    for (auto& [address, resource] : resources_) declare(resource);
    return stack_;
  }

 private:
  bool matters(std::string_view type, const Value& values) const {
    return arena_.is_exact() || is_mapped(type) || type == "aws_iam_policy_document" ||
           type == "aws_sqs_queue" || (type.starts_with("aws_") && values["policy"]);
  }

  void index_configuration(const Value& module, const std::string& prefix) {
    modules_[prefix] = &module;
    for (const Value& resource : module["resources"].items()) {
      if (arena_.is_exact() || is_mapped(resource["type"].text) || resource["mode"].text == "data")
        configurations_[prefix + std::string(resource["address"].text)] = &resource;
    }
    for (const Value& call : module["module_calls"].items())
      index_configuration(call["module"], format_text("{}module.{}.", prefix, call.key));
  }

  Planned* add(const Value& node, std::string address, std::string_view module,
               const Value& values) {
    if (!values.is_object() || !matters(node["type"].text, values)) return nullptr;
    Planned resource{address, module.empty() ? "" : std::string(module) + ".", node["type"].text,
                     node["mode"].text == "data", &values};
    resource.span = node["address"] ? node["address"].span : node["name"].span;
    const auto [entry, is_new] = resources_.try_emplace(std::move(address), std::move(resource));
    return is_new ? &entry->second : nullptr;
  }

  void add_change(const Value& node) {
    const Value& change = node["change"];
    if (Planned* resource = node["deposed"] ? nullptr
                                            : add(node, std::string(node["address"].text),
                                                  node["module_address"].text, change["after"])) {
      resource->unknown = change["after_unknown"];
      resource->sensitive = change["after_sensitive"];
      resource->change = &change;
    }
  }

  void add_module(const Value& module, bool only_data) {
    for (const Value& node : module["resources"].items()) {
      if (only_data && node["mode"].text != "data") continue;
      if (Planned* resource =
              add(node, std::string(node["address"].text), module["address"].text, node["values"]))
        resource->sensitive = node["sensitive_values"];
    }
    for (const Value& child : module["child_modules"].items()) add_module(child, only_data);
  }

  /// Adds the instances of a resource from a raw state file.
  void add_stored(const Value& node) {
    for (const Value& instance : node["instances"].items()) {
      const std::string key =
          instance["index_key"] ? format_text("[{}]", instance["index_key"].span.text()) : "";
      const std::string address = format_text(
          "{}{}{}{}.{}{}", node["module"].text, node["module"] ? "." : "",
          node["mode"].text == "data" ? "data." : "", node["type"].text, node["name"].text, key);
      Values hidden;
      for (const Value& path : instance["sensitive_attributes"].items())
        hidden.push_back(
            keyed(item_at(path, 0)["value"].text, ValueArena::boolean(true, path.span)));
      if (Planned* resource = add(node, address, node["module"].text, instance["attributes"]))
        resource->sensitive = arena_.object(hidden, node.span);
    }
  }

  /// Finds the instance that a reference in `from` means: the exact address, else the instance with
  /// the same key as `from`, else the only instance. Returns null if there is none or it is
  /// ambiguous.
  Planned* find(const std::string& address, const Planned& from) {
    if (const auto exact = resources_.find(address); exact != resources_.end())
      return &exact->second;
    const std::string_view own_key =
        from.address.ends_with(']') ? std::string_view(from.address).substr(from.address.rfind('['))
                                    : "";
    if (const auto twin = resources_.find(address + std::string(own_key)); twin != resources_.end())
      return &twin->second;
    const auto first = resources_.lower_bound(address + "[");
    const auto is_instance = [&](auto entry) {
      return entry != resources_.end() && entry->first.starts_with(address + "[");
    };
    return is_instance(first) && !is_instance(std::next(first)) ? &first->second : nullptr;
  }

  Value follow_module(std::string_view reference, const std::string& module, const Planned& from,
                      Span span) {
    if (reference.starts_with("var.") && !module.empty()) {
      // `module` is like "module.a.module.b.", and a module's own name may end in "module".
      const size_t last = module.rfind(".module.", module.size() - std::size(".module.x"));
      const std::string parent = last == std::string::npos ? "" : module.substr(0, last + 1);
      const std::string call =
          without_keys(module.substr(parent.size() + 7, module.size() - parent.size() - 8));
      const auto holder = modules_.find(without_keys(parent));
      return holder == modules_.end()
                 ? Value()
                 : follow(
                       (*holder->second)["module_calls"][call]["expressions"][reference.substr(4)],
                       parent, from, span);
    }
    const std::string child = module + std::string(reference.substr(0, reference.rfind('.') + 1));
    const auto holder = modules_.find(without_keys(child));
    return holder == modules_.end()
               ? Value()
               : follow((*holder->second)["outputs"][after_last(reference, '.')]["expression"],
                        child, from, span);
  }

  /// Resolves an expression through its references. A plan lists the references but not the
  /// expression, so this works only if there is just one. The plan lists it first and then its
  /// prefixes: `aws_iam_role.a.arn`, `aws_iam_role.a`.
  Value follow(const Value& expression, const std::string& module, const Planned& from, Span span) {
    const auto references = expression["references"].items();
    const auto is_shorter = [&](const Value& other) {
      return references[0].text.starts_with(other.text) || other.text == "each.key" ||
             other.text == "count.index";
    };
    if (references.empty() || !std::ranges::all_of(references, is_shorter) || depth_ > 40)
      return {};
    ++depth_;
    const std::string_view reference = references[0].text;
    Value result;
    if (reference.starts_with("var.") || reference.starts_with("module.")) {
      result = follow_module(reference, module, from, span);
    } else if (Planned* target =
                   find(module + std::string(reference.substr(0, reference.rfind('.'))), from)) {
      result = attribute(*target, after_last(reference, '.'), span);
    } else if (Planned* cluster =
                   reference.contains(".identity")
                       ? find(module + std::string(before(reference, ".identity")), from)
                       : nullptr) {
      result = attribute(*cluster, "OpenIdConnectIssuerUrl", span);
    }
    --depth_;
    return result;
  }

  Value attribute(Planned& resource, std::string_view name, Span span) {
    const Value settings = settings_of(resource);
    if (resource.type == "aws_iam_policy_document")
      return name.ends_with("json") ? settings : Value();
    const auto get = [&](std::string_view wanted) { return property(settings, wanted); };
    const Value derived =
        Derivation{resource.type, resource.address, get, stack_.location, arena_, span}.attribute(
            name);
    return derived ? derived : placed(settings[name], span);
  }

  /// The value for an attribute that is "known after apply". If the configuration does not set it,
  /// AWS chooses it, and the result is missing.
  Value fill_unknown(const Value& expression, bool is_set, const Planned& resource,
                     std::string_view path, Span span) {
    if (!is_set) return {};
    const Value followed = follow(expression, resource.module, resource, span);
    if (followed && (followed.is_object() || !path.ends_with(".variable")) &&
        !path.ends_with(".resources") && !path.ends_with(".values"))
      return followed;
    // Name the unknown after its reference only if it clearly is that reference. Unknowns with the
    // same name compare equal.
    const auto references = expression["references"].items();
    const auto differs = [&](const Value& other) {
      return other.text.starts_with("each.") || other.text.starts_with("count.") ||
             !references[0].text.starts_with(other.text);
    };
    const bool shared = !references.empty() && !path.ends_with(".variable") &&
                        std::ranges::none_of(references, differs) &&
                        (path != ".principal_arn" || references[0].text.ends_with("arn"));
    const std::string name = shared ? resource.module + std::string(references[0].text)
                                    : resource.address + std::string(path);
    return shared && (name.ends_with(".arn") || name.ends_with(".id")) ? arena_.unknown(name, span)
                                                                       : not_yet_known(name, span);
  }

  /// A plan does not have the code behind such a value, so `diff` can take it to be unchanged only
  /// if the whole plan is.
  Value not_yet_known(std::string_view name, Span span) {
    return arena_.unknown_from(name, {.kind = Value::Kind::String, .text = identity_}, span);
  }

  Value merged_list(const Value& value, const Value& unknown, const Value& sensitive,
                    const Value& expression, const Planned& resource, const std::string& path) {
    Values items;
    for (size_t i = 0; i < value.items().size(); ++i) {
      // A plan may reorder a set of blocks, so pair blocks with expressions only if the counts
      // match.
      const Value& part =
          expression.is_array()
              ? item_at(expression,
                        expression.items().size() == value.items().size() ? i : SIZE_MAX)
              : expression;
      items.push_back(merged(value.items()[i], item_at(unknown, i), item_at(sensitive, i), part,
                             expression.is_array() && part, resource,
                             value.items()[i].is_object() ? format_text("{}[{}]", path, i) : path));
      if (!items.back()) items.back() = not_yet_known(resource.address + path, value.span);
    }
    return arena_.with_items(value, items);
  }

  /// Combines a planned value with its unknown and sensitive marks. `written` says that the plan
  /// includes this block's configuration, which shows which attributes the user did not set.
  Value merged(const Value& value, const Value& unknown, const Value& sensitive,
               const Value& expression, bool written, const Planned& resource,
               const std::string& path) {
    const Span span = value ? value.span : resource.span;
    if (sensitive.text == "true")
      return arena_.secret("sensitive " + resource.address + path,
                           value || unknown.text != "true" ? value : not_yet_known(path, span),
                           resource.span);
    if (unknown.text == "true")
      return fill_unknown(expression, expression || (!written && path.rfind('.') > 0), resource,
                          path, span);
    if (value.is_array()) return merged_list(value, unknown, sensitive, expression, resource, path);
    if (!value.is_object()) return value;
    Values members;
    const auto add_member = [&](std::string_view key) {
      const Value& old = value[key];
      // Providers copy tags into tags_all, but not their sensitivity marks.
      const Value& marks = sensitive[key == "tags_all" && sensitive[key].items().empty() &&
                                             sensitive[key].text != "true"
                                         ? "tags"
                                         : key];
      Value member = merged(old, unknown[key], marks, expression[key], written, resource,
                            format_text("{}.{}", path, key));
      member.defaulted = written && !expression[key];
      if (member) members.push_back(keyed(key, member, old ? old.key_span() : Span()));
    };
    for (const Value& member : value.items()) add_member(member.key);
    for (const Value& member : unknown.items()) {
      if (!value[member.key] && member.text == "true") add_member(member.key);
    }
    return arena_.with_items(value, members);
  }

  Value settings_of(Planned& resource) {
    if (resource.settings) return *resource.settings;
    resource.settings = Value();  // in case it refers to itself
    const auto found = configurations_.find(without_keys(resource.address));
    const bool written = found != configurations_.end();
    Value settings =
        merged(*resource.values, resource.unknown, resource.sensitive,
               written ? (*found->second)["expressions"] : Value(), written, resource, "");
    if (resource.type == "aws_iam_policy_document") {
      settings = settings["json"].is_string() ? settings["json"]
                                              : policy_document(settings, resource.span, arena_);
    } else if (settings.is_object()) {
      settings = as_configured(settings, resource, written);
    }
    resource.settings = settings;
    return settings;
  }

  /// The settings as the code gives them, without what the provider adds.
  Value as_configured(const Value& settings, const Planned& resource, bool written) {
    Values members(settings.items().begin(), settings.items().end());
    const auto override_with = [&](std::string_view key, const Value& value) {
      members.insert(members.begin(), keyed(key, value));
    };
    if (settings["tags_all"].is_object()) override_with("tags", settings["tags_all"]);
    // Drop attributes that were only read back from AWS. They may duplicate separate resources,
    // such as policy attachments, and may be about to change.
    std::erase_if(members, [&](const Value& member) {
      return member.defaulted &&
             (member.key == "inline_policy" || member.key == "managed_policy_arns" ||
              member.key == "user_name" || member.key == "kubernetes_groups");
    });
    if (is_state_)
      std::erase_if(members, [](const Value& member) { return member.key == "inline_policy"; });
    // Without the configuration, an unknown cannot be told from a setting that is left out.
    for (const std::string_view key :
         {"role", "policy", "policy_arn", "principal_arn", "cluster_name"}) {
      if (!written && resource.unknown[key].text == "true")
        override_with(key,
                      not_yet_known(format_text("{}.{}", resource.address, key), resource.span));
    }
    return arena_.with_items(settings, members);
  }

  void declare(Planned& resource) {
    // An aws_iam_policy_document whose JSON is known is skipped: it is checked wherever it is used.
    const bool is_document = resource.type == "aws_iam_policy_document";
    // An SQS queue without a policy is kept only to resolve references to it.
    if (!is_document && !is_mapped(resource.type) && !(*resource.values)["policy"] &&
        !arena_.is_exact())
      return;
    if (resource.is_data && (!is_document || (*resource.values)["json"].is_string())) return;
    Declaration declaration{is_document || is_mapped(resource.type) ? resource.type : "",
                            resource.address, settings_of(resource), resource.span};
    if (arena_.is_exact()) {
      const auto configuration = configurations_.find(without_keys(resource.address));
      const std::string_view provider = configuration == configurations_.end()
                                            ? ""
                                            : (*configuration->second)["provider_config_key"].text;
      declaration.full_type = resource.type;
      declaration.provider = after_last(provider, ':').contains('.') ? provider : "";
    }
    const bool unchanged =
        resource.change != nullptr && item_at((*resource.change)["actions"], 0).text == "no-op";
    declaration.annotations = {.deployed = !is_document && (is_state_ || unchanged),
                               .role_is_unknown = resource.unknown["role"].text == "true"};
    if (resource.change != nullptr && (*resource.change)["actions"].items().size() == 2) {
      declaration.replaced_for.emplace();
      for (const Value& path : (*resource.change)["replace_paths"].items()) {
        if (!path.items().empty()) declaration.replaced_for->emplace_back(path.items().back().text);
      }
    }
    stack_.declarations.push_back(std::move(declaration));
  }

  const Value& root_;
  ValueArena& arena_;
  bool is_state_;
  std::string identity_;  // a hash of the whole file
  Stack stack_;
  std::map<std::string, Planned> resources_;
  std::map<std::string, const Value*> configurations_;
  std::map<std::string, const Value*> modules_;
  size_t depth_ = 0;
};

}  // namespace

void import_plan(const Value& root, const Workspace& workspace, Model& model) {
  root.span.source->conceal();
  ValueArena arena(scratch_for(*root.span.source, model), workspace.comparing);
  map_stack(PlanReader(root, workspace, arena).read(), arena, model);
}

}  // namespace rolecall
