// The mapper's entry point, the list of resource types that it reads, and its shared helpers. The
// map_*.cpp files each handle one group of types.

#include "mapper.h"

#include "../holders/holders.h"
#include "rolecall/text/format.h"
#include "rolecall/text/strings.h"
#include "rolecall/text/symbol.h"

namespace rolecall {
namespace {

constexpr auto kMappedTypes =
    std::to_array<std::string_view>({"aws_iam_role",
                                     "aws_iam_policy",
                                     "aws_iam_role_policy",
                                     "aws_iam_role_policy_attachment",
                                     "aws_iam_policy_attachment",
                                     "aws_iam_role_policy_attachments_exclusive",
                                     "aws_iam_user_policy_attachment",
                                     "aws_iam_group_policy_attachment",
                                     "aws_iam_instance_profile",
                                     "aws_iam_openid_connect_provider",
                                     "aws_eks_cluster",
                                     "aws_eks_node_group",
                                     "aws_eks_fargate_profile",
                                     "aws_eks_addon",
                                     "aws_eks_access_entry",
                                     "aws_eks_access_policy_association",
                                     "aws_eks_pod_identity_association",
                                     "aws_autoscaling_group",
                                     "aws_autoscaling_group_tag",
                                     "aws_instance",
                                     "aws_launch_template",
                                     "aws_launch_configuration",
                                     "kubernetes_config_map",
                                     "kubernetes_config_map_v1",
                                     "kubernetes_config_map_v1_data",
                                     "kubernetes_service_account",
                                     "kubernetes_service_account_v1",
                                     "kubernetes_manifest",
                                     "kubectl_manifest",
                                     "helm_release"});

std::string spelt_in(Dialect dialect, std::string_view snake) {
  if (dialect == Dialect::Terraform) return std::string(snake);
  std::string name;
  bool raise = dialect == Dialect::CloudFormation;
  for (const char c : snake) {
    if (c != '_') name += raise && is_letter(c) ? static_cast<char>(c & ~0x20) : c;
    raise = c == '_';
  }
  return name;
}

}  // namespace

void Stack::add_unread_call(Gap::Kind kind, Span span, std::string address, const Value& inputs) {
  gaps.add(kind, span, std::move(address));
  unread_inputs.push_back(inputs);
}

AwsLocation Stack::location_of(std::string_view provider) const {
  if (provider.empty()) return location;
  return {location.partition, symbol(format_text("${{region of {}}}", provider)),
          symbol(format_text("${{account of {}}}", provider))};
}

bool is_mapped(std::string_view type) { return contains(kMappedTypes, type); }

Mapper::Mapper(const Stack& stack, ValueArena& arena, Model& model)
    : stack_(stack), arena_(arena), model_(model) {
  for (const Declaration& declaration : stack.declarations) {
    if (declaration.exists != Truth::No) by_type_[declaration.type].push_back(&declaration);
  }
}

std::span<const Declaration* const> Mapper::all(std::string_view type) const {
  const auto found = by_type_.find(type);
  return found == by_type_.end() ? std::span<const Declaration* const>() : found->second;
}

std::string Mapper::derived(const Declaration& of, std::string_view attribute) const {
  const auto setting = [&](std::string_view name) { return property(of.properties, name); };
  return std::string(Derivation{of.type.empty() ? of.full_type : of.type, of.address, setting,
                                stack_.location_of(of.provider), arena_, of.span}
                         .attribute(attribute)
                         .text);
}

Attribute Mapper::attribute(const Declaration& of, const Value& value, std::string_view name,
                            std::string_view otherwise, Span holder) {
  // Prefer the name that the user wrote: a module's input or eksctl's key.
  const Value& spelling = of.annotations.spelling[name];
  Attribute result{spelling ? std::string(spelling.text) : spelt_in(of.dialect, name),
                   std::string(otherwise), holder ? holder : of.span};
  if (!value || (value.is_array() && value.items().empty())) return result;
  std::vector<std::string_view> texts;
  for (const Value& item : value.as_list()) texts.push_back(item.text);
  result.value = joined(texts, ", ");
  result.given = !value.defaulted;
  if (result.given) result.span = value.items().empty() ? value.span : value.items()[0].span;
  return result;
}

void Mapper::run() {
  model_.declared = true;
  const auto known = [](const std::string& text) { return has_symbol(text) ? "" : text; };
  model_.location.fill_from(
      {.region = known(stack_.location.region), .account = known(stack_.location.account)});
  map_roles();
  map_access();
  map_kubernetes();
  map_nodes();
  map_gaps();
  for (const Declaration& declaration : stack_.declarations) {
    if (declaration.type.empty() || declaration.exists == Truth::No)
      add_stray(declaration.properties, &declaration);
  }
  for (const Value& value : stack_.strays) {
    const Declaration named{.address = std::string(value.key)};
    add_stray(value, arena_.is_exact() ? &named : nullptr);
  }
  for (const Declaration& declaration : stack_.declarations) {
    if (declaration.type == "aws_iam_policy_document")
      add_stray(declaration.properties, &declaration);
  }
}

void map_stack(const Stack& stack, ValueArena& arena, Model& model) {
  if (arena.is_exact() && arena.comparing()->pass == Comparing::Pass::ListInputs) return;
  Mapper mapper(stack, arena, model);
  mapper.run();
  if (arena.is_exact()) add_stack_holders(stack, mapper, arena, model);
}

}  // namespace rolecall
