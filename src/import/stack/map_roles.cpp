// Maps IAM roles into the model with their trust, inline and managed policies, and collects the
// policies that are attached to no role.

#include "../importers.h"
#include "mapper.h"
#include "rolecall/text/format.h"
#include "rolecall/text/strings.h"
#include "rolecall/text/symbol.h"

namespace rolecall {
namespace {

/// A pointer that is the same for all copies of a value, so that each policy is read only once.
const void* identity_of(const Value& value) {
  return value.is_string() ? static_cast<const void*>(value.text.data()) : value.first_item;
}

/// For a string made by `jsonencode` or the like, the data that it encodes. Otherwise `value`.
const Value* structure_of(const Value& value) {
  return value.is_string() && value.made_of != nullptr && value.made_of->structure != nullptr
             ? value.made_of->structure
             : &value;
}

}  // namespace

const Policy* Mapper::document(const Value& value, Document::Use use, const Declaration* holder) {
  const Value& given = *structure_of(value);
  if (given.is_unknown() && given.secret && holder != nullptr)
    model_.gaps.add(Gap::Kind::SecretPolicy, holder->span, holder->address);
  const bool in_text =
      given.is_string() && (given.text.contains('{') || istarts_with(given.text, "%7B"));
  const bool as_list = given.is_array() && use == Document::Use::Loose;
  if (!given.is_object() && !as_list && !in_text) return nullptr;
  const auto [entry, is_new] = documents_.try_emplace(identity_of(given));
  if (!is_new) return entry->second;
  try {
    const Value& root = keep(given.is_string() ? parse_held_policy(given) : given, arena_.owner());
    if (is_open(root) || (root["Statement"].is_array() && root["Statement"].items().empty() &&
                          root["Statement"].computed))
      return nullptr;
    for (const Value& statement : root["Statement"].as_list())
      statements_.insert(statement.first_item);
    Document& added =
        *model_.documents.emplace_back(new Document{.policy = read_policy(root), .use = use});
    added.generated = stack_.generated;
    added.policy.evaluated = true;
    if (holder != nullptr) {
      added.holder = holder->address;
      added.name = holder->annotations.builtin_policy;
      added.stored = holder->annotations.deployed;
    }
    added.evidence = !added.name.empty();
    return entry->second = &added.policy;
  } catch (const LimitError&) {
    throw;
  } catch (const SyntaxError& error) {
    // An unknown part of the text may supply the syntax that seems to be missing. It cannot explain
    // a trailing comma, though.
    if (!has_symbol(given.text) || std::string_view(error.what()).contains("trailing comma"))
      model_.diagnostics.push_back(
          {"syntax-error", error.span, format_text("the policy does not parse: {}", error.what())});
    return nullptr;
  }
}

void Mapper::add_stray(const Value& value, const Declaration* holder, size_t depth) {
  const Value& given = *structure_of(value);
  const bool in_text = given.is_string() && given.text.contains("\"Statement\"") &&
                       trim(given.text).starts_with('{');
  // A bare list of statements counts as a policy only if the list itself was encoded as a string.
  const bool is_encoded_list = given.is_array() && value.is_string();
  if (!in_text && !is_policy(given, is_encoded_list)) {
    for (const Value& item : depth < kDeepestNesting ? given.items() : std::span<const Value>())
      add_stray(item, holder, depth + 1);
    return;
  }
  // Skip a policy whose statements were all merged into another, as by source_policy_documents.
  // They are checked there.
  const auto statements = (is_encoded_list ? given : given["Statement"]).as_list();
  const auto is_already_checked = [&](const Value& statement) {
    return !statement.is_object() || statements_.contains(statement.first_item);
  };
  if (in_text || !std::ranges::all_of(statements, is_already_checked))
    document(given, Document::Use::Loose, holder);
}

void Mapper::add_managed_policy(const Declaration& policy) {
  const Value& text = property(policy.properties, "policy", "PolicyDocument");
  const Policy* read = document(text, Document::Use::Managed, &policy);
  managed_.emplace(derived(policy, "name"), std::pair(derived(policy, "arn"), read));
}

void Mapper::add_inline(Role& role, const Value& value, const Declaration& holder) {
  if (!value || (value.is_string() && value.text.empty())) return;
  if (const Policy* policy = document(value, Document::Use::Inline, &holder)) {
    add_unique(role.layers.identity, policy);
    const std::string_view name =
        holder.type == "aws_iam_role" ? "" : property(holder.properties, "PolicyName", "name").text;
    role.attachments.push_back(
        {policy, std::string(name.empty() ? "inline policy" : name), value.key_span()});
  } else {
    role.gaps.add(Gap::Kind::UnreadPolicy, value.span, "an inline policy");
  }
}

void Mapper::add_role(const Declaration& declaration) {
  const Value& settings = declaration.properties;
  Role& role = model_.roles.emplace_back(
      Role{.name = derived(declaration, "name"),
           .arn = derived(declaration, "arn"),
           .address = declaration.shown_as.empty() ? declaration.address : declaration.shown_as,
           .span = declaration.span});
  const Annotations& annotations = declaration.annotations;
  model_.declared_roles.try_emplace(role.name, model_.roles.size() - 1);
  role.made_for = annotations.workload;
  role.made_for_mode = annotations.mode;
  if (const Policy* trust =
          document(property(settings, "assume_role_policy", "AssumeRolePolicyDocument"),
                   Document::Use::Trust, &declaration))
    role.layers.resource = {trust};
  for (const Value& entry :
       property(settings, "inline_policy", "inline_policies", "Policies").as_list())
    add_inline(role, property(entry, "policy", "PolicyDocument"), declaration);
  for (const Value& arn : property(settings, "managed_policy_arns").as_list())
    attach(role, arn, role.layers.identity);
  attach(role, property(settings, "permissions_boundary"), role.layers.boundary);
}

void Mapper::for_roles(const Declaration& of, const Value& references,
                       const std::function<void(Role&)>& change) {
  for (const Value& reference : references.as_list()) {
    if (Role* role = model_.role_named(reference.text)) {
      change(*role);
    } else if (reference.is_unknown() && of.annotations.role_is_unknown) {
      for (Role& each : model_.roles) each.gaps.add(Gap::Kind::UnreadPolicy, of.span, of.address);
    } else if (!reference.text.empty()) {
      // The role is declared elsewhere, so it may have policies that this stack does not show.
      const std::string name(role_name_in(reference.text));
      model_.declared_roles.try_emplace(name, model_.roles.size());
      Role& outside = model_.roles.emplace_back(
          Role{.name = name, .address = of.address, .span = reference.span});
      outside.gaps.add(Gap::Kind::DeclaredElsewhere, reference.span, "the role's declaration");
      change(outside);
    }
  }
}

void Mapper::map_roles() {
  for (const Declaration* policy : all("aws_iam_policy")) add_managed_policy(*policy);
  for (const Declaration* role : all("aws_iam_role")) add_role(*role);
  for (const Declaration* policy : all("aws_iam_policy")) {
    const Value arn = arena_.string(derived(*policy, "arn"), policy->span);
    for_roles(*policy, property(policy->properties, "Roles"),
              [&](Role& role) { attach(role, arn, role.layers.identity); });
  }
  for (const Declaration* policy : all("aws_iam_role_policy")) {
    const Value& text = property(policy->properties, "policy", "PolicyDocument");
    for_roles(*policy, property(policy->properties, "role", "roles", "RoleName"),
              [&](Role& role) { add_inline(role, text, *policy); });
    add_stray(text, policy);  // it may be a user's or a group's
  }
  for (const std::string_view type : {"aws_iam_role_policy_attachment", "aws_iam_policy_attachment",
                                      "aws_iam_role_policy_attachments_exclusive"}) {
    for (const Declaration* link : all(type)) {
      for_roles(*link, property(link->properties, "role", "roles", "role_name"), [&](Role& role) {
        for (const Value& arn : property(link->properties, "policy_arn", "policy_arns").as_list())
          attach(role, arn, role.layers.identity);
      });
    }
  }
}

}  // namespace rolecall
