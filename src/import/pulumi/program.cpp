// Imports a Pulumi YAML program, evaluating its `${...}` references and `fn::` functions
// statically.

#include <map>

#include "../importers.h"
#include "pulumi.h"
#include "rolecall/eval/scalars.h"
#include "rolecall/syntax/compose.h"
#include "rolecall/syntax/excerpt.h"
#include "rolecall/text/format.h"
#include "rolecall/text/strings.h"

namespace rolecall {
namespace {

bool is_secret_setting(const Value& setting) { return truth_of(setting["secret"]) != Truth::No; }

void mark_secrets(const Value& node) {
  if (node.key == "fn::secret") mark_secret(node.span);
  if (const Value& value = is_secret_setting(node) ? property(node, "default", "value") : Value())
    mark_secret(value.span);
  for (const Value& item : node.items()) mark_secrets(item);
}

class Program {
 public:
  Program(const Value& root, const Workspace& workspace, ValueArena& arena, Model& model)
      : root_(root), workspace_(workspace), arena_(arena), model_(model) {
    AwsLocation location = workspace.location;
    const Value& region = root["config"]["aws:region"];
    location.fill_from(
        {.region = std::string(region.is_object() ? region["value"].text : region.text)});
    stack_.location = location_for(location, "${region}", "${account}");
  }

  const Stack& read() {
    for (const Value& resource : root_["resources"].items()) {
      const std::string_view token = resource["type"].text;
      const std::string_view type = pulumi_type(token, arena_);
      if (resource["get"]) continue;
      if (!token.starts_with("aws:") && !token.starts_with("kubernetes:") &&
          !token.starts_with("awsx:") && !token.starts_with("pulumi:")) {
        // Assume that any other type is a component, which may create resources of its own.
        stack_.add_unread_call(Gap::Kind::UnreadCode, resource.key_span(),
                               std::string(resource.key), named(resource, resource["properties"]));
      }
      stack_.declarations.push_back({is_mapped(type) ? type : "", std::string(resource.key),
                                     named(resource, resource["properties"]), resource.key_span(),
                                     Dialect::Pulumi});
      stack_.declarations.back().full_type = type.empty() ? token : type;
      if (arena_.is_exact())
        stack_.declarations.back().provider = resource["options"]["provider"].text;
    }
    for (const Value& variable : root_["variables"].items())
      stack_.strays.push_back(keyed(variable.key, named(variable, variable), variable.key_span()));
    return stack_;
  }

 private:
  /// Evaluates the expression of a variable or resource (`owner`) once, and caches the result.
  Value named(const Value& owner, const Value& expression) {
    const auto [entry, is_new] =
        known_.try_emplace(&owner, arena_.unknown("circular reference", owner.span));
    if (++depth_ > kDeepestNesting)
      throw LimitError(owner.span, format_text("references are nested over the limit of {} levels",
                                               kDeepestNesting));
    if (is_new) entry->second = evaluate(expression);
    --depth_;
    return entry->second;
  }

  /// Resolves the first name in a reference such as `${role.arn}`. For a resource, it also resolves
  /// the attribute, and removes that from the front of `path`.
  Value start_of(std::string_view name, std::string_view& path, Span span) {
    if (const Value& variable = root_["variables"][name]) return named(variable, variable);
    if (const Value& resource = root_["resources"][name]) {
      const Value settings = named(resource, resource["properties"]);
      const std::string_view attribute = before(before(path, "."), "[");
      path.remove_prefix(attribute.size());
      const auto get = [&](std::string_view wanted) { return property(settings, wanted); };
      const Value derived =
          Derivation{
              pulumi_type(resource["type"].text, arena_), name, get, stack_.location, arena_, span}
              .attribute(attribute.empty() ? "id" : attribute);
      return derived ? derived : settings[attribute];
    }
    const Value& setting =
        root_["config"][name] ? root_["config"][name] : root_["configuration"][name];
    if (!setting && name != "pulumi" && !name.contains(':'))
      model_.diagnostics.push_back(
          {"invalid-template", span,
           format_text("the program has no resource, variable or configuration called {}", name)});
    if (is_secret_setting(setting)) return {};
    return setting.is_object() ? property(setting, "default", "value") : setting;
  }

  Value reference(std::string_view text, Span span) {
    const std::string_view name = before(before(text, "."), "[");
    std::string_view path = text.substr(name.size());
    path.remove_prefix(path.starts_with('.') ? 1 : 0);
    const Value start = start_of(name, path, span);
    Value value = start;
    const std::string steps =
        replace_all(replace_all(replace_all(path, "[", "."), "]", ""), "\"", "");
    for (const std::string_view step : split(steps, '.')) {
      const auto index = value.is_array() ? parse_number(step) : std::nullopt;
      if (index)
        value = *index >= 0 && *index < value.item_count
                    ? value.items()[static_cast<size_t>(*index)]
                    : Value();
      if (!index && !step.empty()) value = value[step];
    }
    if (value || !arena_.is_exact()) return value ? value : arena_.unknown(text, span);
    // An AWS resource's id or ARN is the same whatever its other properties are.
    const Value& resource = root_["resources"][name];
    const bool is_identity = resource["type"].text.starts_with("aws:") && !resource["get"];
    const Value properties = resource ? named(resource, resource["properties"]) : Value();
    const std::array origin = {start, property(root_, "config", "configuration")[name],
                               evaluate(resource["get"]),
                               is_identity ? properties["name"] : properties};
    return arena_.hiding(text, arena_.list(origin, span), span);
  }

  Value interpolate(const Value& node) {
    const std::string_view text = node.text;
    if (text.starts_with("${") && text.find('}') == text.size() - 1)
      return reference(text.substr(2, text.size() - 3), node.span);
    Composer aligned;
    aligned.append_written(text, node.span);
    const Value whole = aligned.finish(node.span, arena_.owner());
    Composer composer;
    size_t done = 0;
    for (size_t open = 0, close = 0; (open = text.find("${", done)) != std::string_view::npos &&
                                     (close = text.find('}', open)) != std::string_view::npos;
         done = close + 1) {
      const bool escaped = open > 0 && text[open - 1] == '$';
      const Span place = written_at(whole, open, close + 1);
      composer.append_part(whole, done, escaped ? open - 1 : open);
      const std::string_view part =
          escaped ? text.substr(open, close + 1 - open)
                  : reference(text.substr(open + 2, close - open - 2), place).text;
      arena_.spend(part.size() * 2);
      composer.append_result(part, place);
    }
    composer.append_part(whole, done, text.size());
    return composer.finish(node.span, arena_.owner());
  }

  Value invoke(std::string_view function, const Value& arguments, Span span) {
    const auto result = [&](std::string_view key, const Value& value) {
      return arena_.object(std::array{keyed(key, value)}, span);
    };
    const std::string_view name = after_last(function, ':');
    if (name == "getPolicyDocument")
      return result("json",
                    arena_.encoded(policy_document(placed(arguments, span), span, arena_), span));
    if (name == "getPartition")
      return result("partition", arena_.string(stack_.location.partition, span));
    if (name == "getCallerIdentity")
      return result("accountId", arena_.string(stack_.location.account, span));
    return name == "getRegion" ? result("name", arena_.string(stack_.location.region, span))
                               : Value();
  }

  /// Missing if the result cannot be known.
  Value call(std::string_view function, const Value& argument, Span span) {
    const auto items = argument.items();
    if (function == "toJSON") return arena_.encoded(argument, span);
    if (function == "invoke") {
      if (arena_.is_exact() && argument["options"]["provider"])
        return {};  // it may be another account's
      const Value result = invoke(argument["function"].text, argument["arguments"], span);
      return argument["return"] ? result[argument["return"].text] : result;
    }
    if (function == "join" && items.size() == 2 && items[1].is_array()) {
      std::vector<std::string_view> parts;
      for (const Value& part : items[1].items()) parts.push_back(part.text);
      return arena_.string(joined(parts, items[0].text), span);
    }
    const SourcePtr file =
        function == "readFile" ? workspace_.read_beside(*span.source, argument.text) : nullptr;
    if (!file) return invoke(function, argument, span);
    return {.kind = Value::Kind::String,
            .span = model_.sources.emplace_back(file)->span(file->start(), file->text().size()),
            .text = file->text().substr(file->start())};
  }

  Value evaluate(const Value& node) {
    if (node.is_string() && node.text.contains("${")) return in_place_of(node, interpolate(node));
    if (node.items().empty()) return node;
    if (const Value& only = node.items()[0];
        node.items().size() == 1 && only.key.starts_with("fn::")) {
      const bool is_secret = only.key == "fn::secret";
      const Value argument = is_secret && !arena_.is_exact() ? only : evaluate(only);
      const Value result =
          is_secret ? Value() : call(only.key.substr(4), argument, only.key_span());
      return in_place_of(
          node, result ? result
                       : arena_.hiding(only.key, arena_.is_exact() ? argument : only, node.span));
    }
    Values items;
    for (const Value& item : node.items()) {
      const std::string_view key =
          item.key.contains("${")
              ? interpolate(
                    {.kind = Value::Kind::String, .span = item.key_span(), .text = item.key})
                    .text
              : item.key;
      items.push_back(evaluate(item));
      items.back().key = key;
    }
    return arena_.with_items(node, items);
  }

  const Value& root_;
  const Workspace& workspace_;
  ValueArena& arena_;
  Model& model_;
  Stack stack_;
  std::map<const Value*, Value> known_;
  size_t depth_ = 0;
};

}  // namespace

void import_pulumi_program(const Value& root, const Workspace& workspace, Model& model) {
  mark_secrets(root);
  ValueArena arena(scratch_for(*root.span.source, model), workspace.comparing);
  map_stack(Program(root, workspace, arena, model).read(), arena, model);
}

}  // namespace rolecall
