// Imports a CloudFormation template, including one that CDK generates: resolves its parameters,
// references and nested stacks, and declares its resources under Terraform's type names.

#include <utility>

#include "../importers.h"
#include "intrinsics.h"
#include "rolecall/syntax/excerpt.h"
#include "rolecall/syntax/parse.h"
#include "rolecall/text/format.h"
#include "rolecall/text/strings.h"
#include "rolecall/text/symbol.h"

namespace rolecall {
namespace {

using TypeName = std::pair<std::string_view, std::string_view>;

constexpr auto kTemplateTypes = std::to_array<TypeName>(
    {{"AWS::IAM::Role", "aws_iam_role"},
     {"AWS::IAM::User", "aws_iam_user"},
     {"AWS::IAM::Group", "aws_iam_group"},
     {"AWS::IAM::UserPolicy", "aws_iam_user_policy"},
     {"AWS::IAM::GroupPolicy", "aws_iam_group_policy"},
     {"AWS::IAM::UserToGroupAddition", "aws_iam_group_membership"},
     {"AWS::Organizations::Policy", "aws_organizations_policy"},
     {"AWS::KMS::Key", "aws_kms_key"},
     {"AWS::S3::BucketPolicy", "aws_s3_bucket_policy"},
     {"AWS::SQS::QueuePolicy", "aws_sqs_queue_policy"},
     {"AWS::SNS::TopicPolicy", "aws_sns_topic_policy"},
     {"AWS::SecretsManager::ResourcePolicy", "aws_secretsmanager_secret_policy"},
     {"AWS::IAM::ManagedPolicy", "aws_iam_policy"},
     {"AWS::IAM::Policy", "aws_iam_role_policy"},
     {"AWS::IAM::RolePolicy", "aws_iam_role_policy"},
     {"AWS::IAM::InstanceProfile", "aws_iam_instance_profile"},
     {"AWS::IAM::OIDCProvider", "aws_iam_openid_connect_provider"},
     {"AWS::EKS::Cluster", "aws_eks_cluster"},
     {"AWS::EKS::Nodegroup", "aws_eks_node_group"},
     {"AWS::EKS::FargateProfile", "aws_eks_fargate_profile"},
     {"AWS::EKS::Addon", "aws_eks_addon"},
     {"AWS::EKS::AccessEntry", "aws_eks_access_entry"},
     {"AWS::EKS::PodIdentityAssociation", "aws_eks_pod_identity_association"},
     {"AWS::AutoScaling::AutoScalingGroup", "aws_autoscaling_group"},
     {"AWS::AutoScaling::LaunchConfiguration", "aws_launch_configuration"},
     {"AWS::EC2::Instance", "aws_instance"},
     {"AWS::EC2::LaunchTemplate", "aws_launch_template"},
     {"AWS::SQS::Queue", "aws_sqs_queue"},
     {"AWS::S3::Bucket", "aws_s3_bucket"},
     {"Custom::AWSCDK-EKS-Cluster", "aws_eks_cluster"},
     {"Custom::AWSCDK-EKS-FargateProfile", "aws_eks_fargate_profile"},
     {"Custom::AWSCDK-EKS-KubernetesResource", "kubernetes_manifest"},
     {"AWSQS::Kubernetes::Resource", "kubernetes_manifest"},
     {"Custom::AWSCDKOpenIdConnectProvider", "aws_iam_openid_connect_provider"}});

constexpr size_t kDeepestStacks = 8;

bool is_no_echo(const Value& parameter) { return truth_of(parameter["NoEcho"]) != Truth::No; }

}  // namespace

Template::Template(const Value& root, std::string prefix, const Value& arguments,
                   const Template* parent, const Workspace& workspace, Stack& stack,
                   ValueArena& arena, Model& model)
    : root_(root),
      prefix_(std::move(prefix)),
      arguments_(arguments),
      parent_(parent),
      workspace_(workspace),
      stack_(stack),
      arena_(arena),
      model_(model) {
  for (const Value& declared : root["Parameters"].items()) {
    if (is_no_echo(declared) && !declared["Default"].text.empty())
      mark_secret(declared["Default"].span);
  }
  for (const Value& node : root["Resources"].items()) {
    const auto* known = find_first(
        kTemplateTypes, [&](const TypeName& each) { return each.first == node["Type"].text; });
    const std::string_view construct = node["Metadata"]["aws:cdk:path"].text;
    stack_.generated =
        stack_.generated || !construct.empty() || node["Type"].text.starts_with("Custom::AWSCDK");
    std::string address =
        construct.empty() ? prefix_ + std::string(node.key)
                          : replace_all(replace_all(construct, "/Default", ""), "/Resource", "");
    if (node.key.starts_with("Fn::")) {
      stack_.gaps.add(Gap::Kind::UnreadCode, node.key_span(), std::string(node.key));
    } else if (!entries_
                    .try_emplace(node.key, Entry{&node, known == nullptr ? "" : known->second,
                                                 std::move(address)})
                    .second) {
      fault(node.key_span(), format_text("the resource {} is declared twice", node.key));
    }
  }
}

/// Reports an invalid template, unless it has a Transform, whose macro may add what seems missing.
void Template::fault(Span span, std::string message) {
  if (!root_["Transform"])
    model_.diagnostics.push_back({"invalid-template", span, std::move(message)});
}

/// A resource's unevaluated properties. CDK's custom EKS resources keep them under Config.
const Value& Template::written_settings(const Entry& entry) {
  const Value& settings = (*entry.node)["Properties"];
  return (*entry.node)["Type"].text.starts_with("Custom::AWSCDK-EKS") && settings["Config"]
             ? settings["Config"]
             : settings;
}

Value Template::setting(Entry& entry, std::string_view name) {
  const Value& written = property(written_settings(entry), name);
  if (!written) return {};
  const auto [known, is_new] = entry.settings.try_emplace(
      std::string(written.key), arena_.unknown("circular reference", written.span));
  if (is_new) known->second = evaluate(written);
  return known->second;
}

Value Template::parameter(const Value& declared, Span span) {
  const std::string_view type = declared["Type"].text;
  Value value = property(arguments_, declared.key);
  if (!value && !type.starts_with("AWS::SSM::")) value = declared["Default"];
  // An empty default usually means that the deployer supplies the value, so it counts as unknown.
  // Conditions are the exception: they often compare a parameter with "".
  if (!value || (value.text.empty() && !in_condition_) || is_no_echo(declared))
    return arena_.hiding(prefix_ + std::string(declared.key), value ? value : declared["Default"],
                         span);
  const bool is_list = type == "CommaDelimitedList" || type.starts_with("List<");
  if (!is_list || value.is_unknown()) return value;
  Values items;
  for (const std::string_view item : split(value.text, ','))
    items.push_back(arena_.string(trim(item), value.span));
  return arena_.list(items, span);
}

Value Template::reference(std::string_view name, Span span) {
  const AwsLocation& location = stack_.location;
  if (name == "AWS::NoValue") return {};
  if (name == "AWS::Partition") return arena_.string(location.partition, span);
  if (name == "AWS::Region") return arena_.string(location.region, span);
  if (name == "AWS::AccountId") return arena_.string(location.account, span);
  if (name == "AWS::URLSuffix")
    return arena_.string(location.partition == "aws-cn" ? "amazonaws.com.cn" : "amazonaws.com",
                         span);
  if (name.starts_with("AWS::")) return arena_.unknown(prefix_ + std::string(name), span);
  if (const Value& declared = root_["Parameters"][name]) return parameter(declared, span);
  return attribute(name, "id", span);
}

Value Template::attribute(std::string_view id, std::string_view name, Span span) {
  const auto found = entries_.find(id);
  const auto unknown = [&] {
    return arena_.unknown(
        format_text("{}{}{}{}", prefix_, id, name == "id" ? "" : ".", name == "id" ? "" : name),
        span);
  };
  if (found == entries_.end()) {
    const bool is_variable = id.contains(':');
    if (!stack_.gaps.could_hide(Hidden::Resources) && !has_symbol(id))
      fault(span, format_text("the template has no parameter or resource called {}{}", id,
                              is_variable
                                  ? format_text("; a policy variable is written ${{!{}}} here", id)
                                  : ""));
    return unknown();
  }
  Entry& entry = found->second;
  if ((*entry.node)["Type"].text == "Custom::AWSCDKCfnJson" && name == "Value") {
    const Values data = decode_data(setting(entry, "Value"));
    return data.empty() ? unknown() : data[0];
  }
  if (Template* nested = name.starts_with("Outputs.") ? nested_stack(entry) : nullptr) {
    if (const Value& output = nested->root_["Outputs"][after(name, ".")]["Value"])
      return nested->evaluate(output);
  }
  const auto get = [&](std::string_view wanted) { return setting(entry, wanted); };
  const Value derived =
      Derivation{entry.type, entry.address, get, stack_.location, arena_, span}.attribute(name);
  if (derived) return derived;
  return arena_.is_exact() ? arena_.hiding(bare_name(unknown()), origin_of(entry, name), span)
                           : unknown();
}

Value Template::origin_of(Entry& entry, std::string_view name) {
  // What AWS chooses depends only on the resource's name. A custom resource may return anything.
  const bool is_custom = !(*entry.node)["Type"].text.starts_with("AWS::");
  Values origin;
  for (const Value& written : written_settings(entry).items()) {
    if (written.key.ends_with("Name") || written.key == name || is_custom)
      origin.push_back(setting(entry, written.key));
  }
  return arena_.object(origin, entry.node->span);
}

Template* Template::nested_stack(Entry& entry) {
  if (std::exchange(entry.tried_nested, true) ||
      (*entry.node)["Type"].text != "AWS::CloudFormation::Stack")
    return entry.nested.get();
  const std::string_view asset = (*entry.node)["Metadata"]["aws:asset:path"].text;
  const std::string_view location = asset.empty() ? setting(entry, "TemplateURL").text : asset;
  const Path path = workspace_.files.path(location, root_.span.source->path().folder());
  size_t depth = 0;
  for (const Template* outer = this; outer != nullptr; outer = outer->parent_)
    depth += outer->root_.span.source->path() == path ? kDeepestStacks : 1;
  if (depth > kDeepestStacks)
    fault(entry.node->key_span(),
          format_text("the stack {} includes itself, or is nested over {} deep", entry.node->key,
                      kDeepestStacks));
  const SourcePtr source =
      location.contains("://") || has_symbol(location) || depth > kDeepestStacks
          ? nullptr
          : workspace_.read(path);
  if (!source) return nullptr;
  model_.sources.push_back(source);
  arena_.spend(source->text().size() * 16);
  try {
    const Values roots =
        looks_like_json(source->text()) ? Values{parse_json(*source)} : parse_yaml(*source);
    if (roots.empty()) return nullptr;
    entry.nested = std::make_unique<Template>(keep(roots[0], *source), entry.address + "/",
                                              setting(entry, "Parameters"), this, workspace_,
                                              stack_, arena_, model_);
  } catch (const SyntaxError& error) {
    model_.diagnostics.push_back(
        {"syntax-error", error.span, format_text("the template does not parse: {}", error.what())});
  }
  return entry.nested.get();
}

Values Template::settings_of(Entry& entry, bool mapped) {
  Values settings;
  for (const Value& written : written_settings(entry).items()) {
    if ((!mapped && !written.key.contains("Polic") && !arena_.is_exact()) ||
        written.key == "UserData")
      continue;
    if (Value value = setting(entry, written.key)) settings.push_back(value);
    if (!written.key.starts_with("Fn::")) continue;
    // A macro may replace any of the properties before it.
    if (!arena_.is_exact()) settings.clear();
    if (arena_.is_exact() && !settings.empty() && settings.back().key == written.key)
      settings.pop_back();
    settings.push_back(keyed("", unread_call(written)));
    settings.back().spread = true;
  }
  // The properties as a whole may be a call, such as Fn::If.
  if (const Value& whole = written_settings(entry); whole.is_unknown() && arena_.is_exact()) {
    settings.push_back(keyed("", evaluate(whole)));
    settings.back().spread = true;
  }
  return settings;
}

void Template::declare_one(Entry& entry) {
  const Value& node = *entry.node;
  const std::string_view type = node["Type"].text;
  if (!node["Type"]) fault(node.key_span(), format_text("the resource {} has no Type", node.key));
  const Truth exists = node["Condition"]
                           ? named_condition(node["Condition"].text, node["Condition"].span)
                           : Truth::Yes;
  const std::string guard =
      guard_ + (exists == Truth::Maybe ? guard_of(node["Condition"].text) : "");
  if (type == "AWS::CloudFormation::Stack" && exists != Truth::No &&
      !entry.address.contains("@aws-cdk--aws-eks")) {
    if (Template* nested = nested_stack(entry)) {
      nested->guard_ = guard;
      nested->declare();
      return;
    }
    stack_.add_unread_call(Gap::Kind::UnreadModule, node.key_span(), entry.address,
                           setting(entry, "Parameters"));
  }
  const bool mapped = is_mapped(entry.type);
  const Values settings = settings_of(entry, mapped);
  if (!mapped && settings.empty() && !arena_.is_exact()) return;
  const Dialect dialect =
      type.starts_with("Custom::AWSCDK-EKS") ? Dialect::Cdk : Dialect::CloudFormation;
  stack_.declarations.push_back({mapped ? entry.type : "",
                                 entry.address,
                                 arena_.object(settings, node.span),
                                 node.key_span(),
                                 dialect,
                                 exists,
                                 {},
                                 {},
                                 {},
                                 entry.type.empty() ? type : entry.type,
                                 {},
                                 exists == Truth::No ? "" : guard});
}

/// Declares the parts of the template that only a macro can expand, so that `diff` notices when
/// they change.
void Template::declare_macros() {
  const auto add = [&](const Value& node, const Value& content) {
    const Value member = keyed("its content", content);
    stack_.declarations.push_back({.address = prefix_ + std::string(node.key),
                                   .properties = arena_.object({&member, 1}, node.span),
                                   .span = node.key_span(),
                                   .full_type = "macro",
                                   .guard = guard_});
  };
  for (const Value* section :
       {&root_, &root_["Resources"], &root_["Conditions"], &root_["Mappings"]}) {
    for (const Value& node : section->items()) {
      if (node.key.starts_with("Fn::") || (section == &root_ && node.key == "Globals"))
        add(node, unread_call(node));
    }
  }
  for (const Value& node : root_["Resources"].items()) {
    for (const Value& member : node.items()) {
      if (member.key.starts_with("Fn::") || member.key == "Connectors")
        add(node, unread_call(member));
    }
  }
  // AWS's own macros act only on the parts above and on their own types. Others get everything.
  const auto is_aws_macro = [](const Value& macro) {
    return macro.text == "AWS::LanguageExtensions" || macro.text.starts_with("AWS::Serverless-") ||
           macro.text.starts_with("AWS::SecretsManager-");
  };
  if (const Value& macros = root_["Transform"];
      !std::ranges::all_of(macros.as_list(), is_aws_macro))
    add(macros,
        arena_.hiding("the template",
                      arena_.list(std::array{root_, arguments_, unread_call(macros)}, macros.span),
                      macros.span));
}

void Template::declare() {
  if (!root_["Resources"].is_object())
    fault(root_["Resources"] ? root_["Resources"].span : root_.items()[0].key_span(),
          "the template has no Resources");
  if (arena_.is_exact()) declare_macros();
  for (const Value& node : root_["Resources"].items()) {
    if (const auto found = entries_.find(node.key);
        found != entries_.end() && found->second.node == &node)
      declare_one(found->second);
  }
}

void import_cloudformation(const Value& root, const Workspace& workspace, Model& model) {
  ValueArena arena(scratch_for(*root.span.source, model), workspace.comparing);
  Stack stack{.location = location_for(workspace.location, "${AWS::Region}", "${AWS::AccountId}")};
  Values given;
  for (const std::string_view text : workspace.variables)
    given.push_back(keyed(before(text, "="), arena.string(after(text, "="), root.span)));
  Template(root, "", arena.object(given, root.span), nullptr, workspace, stack, arena, model)
      .declare();
  map_stack(stack, arena, model);
}

}  // namespace rolecall
