// Resolves references to variables, locals, module outputs, data sources and resource attributes.

#include "evaluator.h"
#include "functions.h"
#include "rolecall/catalog/catalog.h"
#include "rolecall/syntax/compose.h"
#include "rolecall/text/format.h"
#include "rolecall/text/strings.h"
#include "rolecall/text/symbol.h"
#include "sensitive.h"

namespace rolecall::terraform {
namespace {

const Value* bound(const Names* names, std::string_view name) {
  while (names != nullptr && (names->name != name || !names->value)) names = names->outer;
  return names == nullptr ? nullptr : &names->value;
}

/// Adds the name and the default of each `optional` attribute in a type that has one.
void add_type_defaults(const hcl::Expression& type, Values& defaults, const auto& evaluate) {
  for (size_t i = 0; i < type.parts.size(); ++i) {
    const hcl::Expression& part = type.parts[i];
    if (i > 0 && part.text == "optional" && part.parts.size() == 2)
      defaults.append_range(std::array{evaluate(type.parts[i - 1]), evaluate(part.parts[1])});
    add_type_defaults(part, defaults, evaluate);
  }
}

bool is_blank_default(const Value& value) { return value.text.empty() && value.items().empty(); }

}  // namespace

Value ModuleInstance::path_value(std::string_view path, Span span) {
  if (path.size() > 1 && path.ends_with('/')) path.remove_suffix(1);
  return arena_.string(path.empty() ? "." : path, span);
}

std::optional<Value> ModuleInstance::root_reference(const Expression& node, const Names* names) {
  using enum Expression::Kind;
  if (node.kind == Element) return names->value;
  if (node.kind == Variable)
    return bound(names, node.text) == nullptr ? Value() : *bound(names, node.text);
  if (node.kind != Attribute) return std::nullopt;
  const Expression& base = node.parts[0];
  const bool is_data =
      base.kind == Attribute && base.parts[0].kind == Variable && base.parts[0].text == "data";
  const std::string_view root = is_data ? "data" : base.text;
  if ((!is_data && base.kind != Variable) || bound(names, root) != nullptr) return std::nullopt;

  const auto undeclared = [&] {
    return arena_.is_exact() ? arena_.unknown(prefix_ + expression_name(node.span), node.span)
                             : unknown_for(node);
  };
  if (root == "var") return variable(node.text, node.span);
  if (root == "local") return module_.locals.contains(node.text) ? local(node.text) : undeclared();
  if (root == "path" && node.text == "cwd") return path_value(run_.root_folder.key(), node.span);
  if (root == "path")
    return path_value(node.text == "module" ? module_.folder.relative_to(run_.root_folder) : "",
                      node.span);
  const std::string address =
      std::string(is_data ? "data." : "").append(base.text).append(".").append(node.text);
  const auto block = module_.blocks.find(address);
  if (block == module_.blocks.end()) return undeclared();
  const bool is_new = !expansions_.contains(block->second);
  return is_new ? expand(address, *block->second).value
                : once(expansions_[block->second].value, false, node.span, [] { return Value(); });
}

/// Applies a variable's type constraint: fills in the defaults of `optional` attributes, and flags
/// sets.
Value ModuleInstance::with_type(const Value& value, const Expression& type) {
  if (arena_.is_exact() && is_open(value)) {
    // The defaults cannot be filled in, so the result must depend on them.
    Values inputs = {value};
    add_type_defaults(type, inputs,
                      [&](const Expression& node) { return evaluate(node, nullptr); });
    if (inputs.size() > 1)
      return arena_.hiding(value.is_unknown() ? bare_name(value) : "a variable's value",
                           arena_.list(inputs, value.span), value.span);
  }
  if (type.kind != Expression::Kind::Call || type.parts.empty() ||
      (!value.is_array() && !value.is_object()))
    return value;
  if (type.text == "optional") return with_type(value, type.parts[0]);
  Values items(value.items().begin(), value.items().end());
  if (type.text != "object") {
    if (type.parts[0].kind != Expression::Kind::Call && type.text != "set") return value;
    for (Value& each : items) each = with_type(each, type.parts[0]);
    Value typed = arena_.with_items(value, items);
    typed.is_set = type.text == "set";
    return typed;
  }
  const std::vector<Expression>& fields = type.parts[0].parts;
  for (size_t i = 0;
       type.parts[0].kind == Expression::Kind::Object && i < fields.size() && !is_open(value);
       i += 2) {
    const Expression& field = fields[i + 1];
    Value* member =
        find_first(items, [&](const Value& each) { return each.key == fields[i].text; });
    if (member == nullptr)
      member = &items.emplace_back(keyed(fields[i].text, ValueArena::null(value.span)));
    if (member->kind == Value::Kind::Null && field.text == "optional" && field.parts.size() == 2)
      *member = keyed(fields[i].text, evaluate(field.parts[1], nullptr));
    *member = with_type(*member, field);
  }
  return arena_.with_items(value, items);
}

Value ModuleInstance::or_default(const hcl::Block& variable, const Value& given) {
  const hcl::Attribute* otherwise = variable.find("default");
  const hcl::Attribute* nullable = variable.find("nullable");
  const bool refuses_null = nullable != nullptr && nullable->value.text == "false";
  const bool is_given = given && (given.kind != Value::Kind::Null || !refuses_null);
  if (is_given || otherwise == nullptr) return given;
  Value value = evaluate(otherwise->value, nullptr);
  value.defaulted = call_ == nullptr && is_blank_default(value) && !value.is_string();
  return reusable_ && is_blank_default(value) ? Value() : value;
}

Value ModuleInstance::variable(std::string_view name, Span span) {
  const auto [entry, is_new] = variables_.try_emplace(std::string(name));
  return once(entry->second, is_new, span, [&] {
    Value value = inputs_[name];
    if (!value && call_ != nullptr && call_->block->find(name) != nullptr)
      value = call_->owner->setting(*call_, name);
    const auto found = module_.variables.find(name);
    // The variable may be declared as sensitive in the file that could not be read, so hide it.
    if (found == module_.variables.end() && module_.broken)
      return arena_.hiding(format_text("{}var.{}", prefix_, name), value, span);
    if (found == module_.variables.end())
      return value || anchor_ ? value
                              : arena_.unknown(format_text("{}var.{}", prefix_, name), span);

    const hcl::Block& block = *found->second;
    value = or_default(block, value);
    if (is_sensitive(block))
      return arena_.secret(format_text("{}var.{}", prefix_, name), value, span);
    // A variable file that cannot be read may set any of the root's variables.
    if (!value || (call_ == nullptr && run_.has_unread_variables && arena_.is_exact()))
      value = arena_.hiding(format_text("{}var.{}", prefix_, name), value, span);
    return block.find("type") == nullptr ? value : with_type(value, block.find("type")->value);
  });
}

Value ModuleInstance::local(std::string_view name) {
  const hcl::Attribute& attribute = *module_.locals.at(name);
  const auto [entry, is_new] = locals_.try_emplace(name);
  return once(entry->second, is_new, attribute.name_span, [&] {
    const Value value = evaluate(attribute.value, nullptr);
    if (!value && arena_.is_exact() && !is_summary_) return exact_unknown(attribute.value, nullptr);
    return value || anchor_
               ? value
               : arena_.unknown(format_text("{}local.{}", prefix_, name), attribute.value.span);
  });
}

Value ModuleInstance::output(std::string_view name) {
  const auto block = module_.outputs.find(name);
  const hcl::Attribute* value =
      block == module_.outputs.end() ? nullptr : block->second->find("value");
  if (value == nullptr) return {};
  const auto [entry, is_new] = outputs_.try_emplace(block->first);
  return once(entry->second, is_new, value->name_span, [&] {
    Value result = evaluate(value->value, nullptr);
    if (!result && arena_.is_exact() && !is_summary_) result = exact_unknown(value->value, nullptr);
    result = adopt(result, anchor_);
    if (!is_sensitive(*block->second)) return result;
    return arena_.secret(prefix_ + std::string(name), result, anchor_ ? anchor_ : value->name_span);
  });
}

Value ModuleInstance::data_attribute(ResourceInstance& resource, std::string_view name, Span span) {
  const std::string_view type = resource.block->labels[0];
  const AwsLocation location = run_.stack.location_of(provider_of(resource));
  const std::string_view suffix =
      location.partition == "aws-cn" ? "amazonaws.com.cn" : "amazonaws.com";
  const auto is_set = [&](std::string_view key) {
    const Value value = setting(resource, key);
    return value && value.kind != Value::Kind::Null;
  };
  if (type == "aws_iam_policy_document" && name.ends_with("json")) return document(resource);
  // The `statement` attribute is not evaluated, so assume that its user may pick one by position.
  if (type == "aws_iam_policy_document" && name == "statement" && run_.workspace.for_proof)
    run_.model.picks.insert(stable_hash(display(document(resource).text)));
  if (type == "aws_partition" && name != "reverse_dns_prefix")
    return arena_.string(name == "dns_suffix" ? suffix : location.partition, span);
  if (type == "aws_region" && (name == "name" || name == "id" || name == "region") &&
      !is_set("name") && !is_set("region") && !is_set("provider"))
    return arena_.string(location.region, span);
  if (type == "aws_caller_identity" && (name == "account_id" || name == "id"))
    return arena_.string(location.account, span);
  if (type == "aws_service_principal" && name == "name")
    return arena_.string(std::string(setting(resource, "service_name").text) + ".amazonaws.com",
                         span);
  if (const catalog::ManagedPolicy* known =
          type == "aws_iam_policy" && name == "arn"
              ? catalog::managed_policy(setting(resource, "name").text)
              : nullptr) {
    return arena_.string(format_text("arn:{}:iam::aws:policy{}{}", location.partition,
                                     known->path.view(), known->name.view()),
                         span);
  }
  if (type == "template_file" && name == "rendered")
    return file_call("templatestring", {setting(resource, "template"), setting(resource, "vars")},
                     span);
  return {};
}

Value ModuleInstance::attribute(ResourceInstance& resource, std::string_view name, Span span) {
  Value value;
  if (resource.block->type == "module") {
    if (ModuleInstance* child = child_of(resource)) value = child->output(name);
  } else {
    const auto get = [&](std::string_view wanted) { return setting(resource, wanted); };
    if (resource.block->type == "data") value = data_attribute(resource, name, span);
    if (!value)
      value = Derivation{resource.block->labels[0],
                         resource.address,
                         get,
                         run_.stack.location_of(provider_of(resource)),
                         arena_,
                         span}
                  .attribute(name);
    // Fall back to arguments only. A nested block also has computed fields that only AWS knows.
    if (!value && resource.block->find(name) != nullptr) value = setting(resource, name);
    if (value.kind == Value::Kind::Null) value = {};
    if (value && is_sensitive_attribute(resource.block->labels[0], name))
      value = arena_.secret(format_text("{}.{}", resource.address, name), value, span);
  }
  if (value) return value;
  if (arena_.is_exact())
    return arena_.hiding(format_text("{}.{}", resource.address, name), origin_of(resource, name),
                         span);
  const Value query{.text = resource.block->type == "data" ? resource.block->span.text() : ""};
  return arena_.hiding(format_text("{}.{}", resource.address, name), query, span);
}

}  // namespace rolecall::terraform
