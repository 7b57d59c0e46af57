// Declares a stack's roles, users, groups and resources as holders, and gives them their policies.

#include "stack_holders.h"

#include <ranges>

#include "../importers.h"
#include "rolecall/catalog/catalog.h"
#include "rolecall/text/format.h"
#include "rolecall/text/glob.h"
#include "rolecall/text/strings.h"
#include "rolecall/text/symbol.h"

namespace rolecall {
namespace {

bool is_blank_value(const Value& value) {
  return !value.is_object() && value.text.empty() && value.items().empty();
}

/// The policy in an entry such as `inline_policy`, or else `item` itself. Missing if the entry is
/// empty.
Value document_in(const Value& item) {
  if (!item.is_object() || item["Statement"] || is_open(item)) return item;
  const Value& document = property(item, "policy", "PolicyDocument");
  return document || item["policy"] || item.items().empty() ? document : item;
}

/// Whether the catalog has an AWS managed policy with just this ARN.
bool is_in_catalog(std::string_view arn) {
  const catalog::ManagedPolicy* known =
      is_aws_arn(arn) ? catalog::managed_policy(after_last(arn, '/')) : nullptr;
  return known != nullptr &&
         (!arn.starts_with("arn:aws:") ||
          arn.ends_with(format_text(":policy{}{}", known->path.view(), known->name.view())));
}

}  // namespace

std::string StackHolders::holder_name(std::string_view kind, std::string_view name,
                                      const Declaration& from) {
  return from.provider.empty() ? format_text("{} {}", kind, name)
                               : format_text("{} {} (in {})", kind, name, from.provider);
}

std::vector<const Value*> StackHolders::Reading::take(const Value& names) {
  std::vector<const Value*> found;
  for (const Value& name : names.items()) {
    if (const Value& value = take(name.text)) found.push_back(&value);
  }
  return found;
}

const Value& StackHolders::Reading::take(std::string_view name) {
  static constexpr Value kMissing;
  const Value* found = &kMissing;
  // A plan's reader puts a better value before the one that it replaces, so the first counts.
  for (const Value& member : declaration.properties.items() | std::views::reverse) {
    if (member.spread || !same_name(member.key, name)) continue;
    used.insert(&member);
    if (!is_blank_value(member)) found = &member;
  }
  return *found;
}

void StackHolders::declare(Reading& reading) {
  const Declaration& declaration = reading.declaration;
  const Value& entry = reading.rule.entry;
  const std::string arn = mapper_.derived(declaration, "arn");
  std::vector<std::string> references = {arn};
  // The symbols that stand for its id and its ARN where AWS chooses them.
  for (const std::string_view attribute : {".id", ".arn", ".url", ".key_id", ""})
    references.push_back(format_text("${{{}{}}}", declaration.address, attribute));
  references.emplace_back(property(declaration.properties, "id").text);
  std::erase(references, "");

  std::string name = declaration.shown_as.empty() ? declaration.address : declaration.shown_as;
  if (const Value& kind = entry["declares"]) {
    const Value& given = property(declaration.properties, entry["named-by"].text);
    name = holder_name(
        kind.text,
        entry["named-by"] ? std::string(given.text) : mapper_.derived(declaration, "name"),
        declaration);
  }
  const std::vector<const Value*> documents = reading.take(entry["managed"]);
  if (const std::string own = mapper_.derived(declaration, "name");
      !documents.empty() && !own.empty())
    name = holder_name("policy", own, declaration);
  names_[&declaration] = name;
  for (const std::string& reference : references) {
    by_reference_[reference] = name;
    for (const Value* document : documents)
      managed_.emplace(reference, ManagedPolicy{&declaration, *document, name});
  }
  // An attachment is no holder. Nor is an unknown type: it may be a limit, so deleting it may
  // matter.
  if (documents.empty() && (reading.rule.kind == TypeRule::Kind::Unknown || entry["holders"]))
    return;
  Holder& holder = holder_of(declaration);
  holder.declared = documents.empty();
  holder.guard += declaration.guard;
  for (const Value* document : documents)
    add_document({holder, declaration.guard}, Grant::Use::Permissions, *document, declaration);
}

Holder& StackHolders::holder_of(const Declaration& declaration) {
  return writer_.holder(names_.at(&declaration), declaration.address, declaration.span);
}

Holder& StackHolders::holder_named(std::string_view kind, const Value& reference,
                                   const Declaration& from) {
  const auto known = by_reference_.find(reference.is_unknown() ? display(reference.text)
                                                               : std::string(reference.text));
  if (known != by_reference_.end() && (reference.text.contains(':') || reference.is_unknown()))
    return writer_.holder(known->second, from.address, reference.span);
  if (reference.text.starts_with("arn:"))
    return writer_.holder(format_text("{} {}", kind, reference.text), from.address, reference.span);
  Holder& holder =
      writer_.holder(holder_name(kind, reference.text, from), from.address, reference.span);
  // The code may mean a holder of that name under another provider.
  const std::string plain = format_text("{} {}", kind, reference.text);
  const auto is_namesake = [&](const auto& other) {
    return other.second.declared &&
           (other.first == plain || other.first.starts_with(plain + " (in "));
  };
  const auto nearby = std::ranges::subrange(model_.holders.lower_bound(plain),
                                            model_.holders.upper_bound(plain + " )"));
  if (!holder.declared && std::ranges::any_of(nearby, is_namesake))
    writer_.add_gap(holder, format_text("which provider's {} is meant by {}", kind, from.address),
                    arena_.string(reference.span.text(), reference.span));
  return holder;
}

std::vector<StackHolders::Target> StackHolders::targets_of(Reading& reading) {
  const Declaration& declaration = reading.declaration;
  if (reading.rule.entry["declares"]) return {{holder_of(declaration), declaration.guard}};
  std::vector<Target> targets;
  for (const Value& kind : reading.rule.entry["holders"].items()) {
    for (const Value* references : reading.take(kind)) {
      for (const auto& [reference, guard] : unguarded_items(*references)) {
        if (!is_blank_value(reference))
          targets.push_back(
              {holder_named(kind.key, reference, declaration), declaration.guard + guard});
      }
    }
  }
  // What a resource gives is still compared if it does not say to whom.
  if (targets.empty() && reading.rule.entry["holders"] && !reading.rule.entry["managed"])
    targets.push_back({holder_of(declaration), declaration.guard});
  return targets;
}

void StackHolders::add_document(const Target& target, Grant::Use use, const Value& value,
                                const Declaration& from) {
  if (is_blank_value(value)) return;
  const Policy* policy = mapper_.document(
      value, use == Grant::Use::Trust ? Document::Use::Trust : Document::Use::Inline, &from);
  if (policy != nullptr) {
    attached_.insert(policy);
    writer_.add_policy(target.holder, use, *policy, target.guard);
    return;
  }
  const Values decoded = decode_data(value);
  const bool has_no_statements = decoded.size() == 1 && !is_open(decoded[0]) &&
                                 decoded[0]["Statement"].is_array() &&
                                 decoded[0]["Statement"].items().empty();
  if (has_no_statements) return;
  writer_.add_gap(
      target.holder, use == Grant::Use::Trust ? "the trust policy" : "a policy", value,
      target.guard,
      use == Grant::Use::Boundary ? Gap::Kind::UnreadBoundary : Gap::Kind::UnreadPolicy);
}

void StackHolders::attach(const Target& target, Grant::Use use, const Value& arn,
                          const Declaration& from) {
  if (is_blank_value(arn)) return;
  const auto [first, last] =
      managed_.equal_range(arn.is_unknown() ? display(arn.text) : std::string(arn.text));
  for (const ManagedPolicy& own : std::ranges::subrange(first, last) | std::views::values) {
    // Of several policies with one ARN, only one can exist.
    const std::string guard = std::next(first) == last ? "" : own.declaration->guard;
    add_document({target.holder, target.guard + guard}, use, own.document, *own.declaration);
    model_.holders.at(own.name).is_attached_policy = true;
  }
  if (first != last) return;
  if (is_in_catalog(arn.text)) {
    writer_.add_policy(target.holder, use, *import_managed_policy(arn.text, arn.span, model_),
                       target.guard);
    return;
  }
  writer_.add_gap(
      target.holder,
      use == Grant::Use::Boundary ? "the permissions boundary"
                                  : format_text("a policy that {} attaches", from.address),
      arn, target.guard,
      use == Grant::Use::Boundary ? Gap::Kind::UnreadBoundary : Gap::Kind::UnreadPolicy);
}

void StackHolders::add_policies(Reading& reading, const Target& target) {
  using enum Grant::Use;
  const Declaration& declaration = reading.declaration;
  const Value& entry = reading.rule.entry;
  for (const Value* trust : reading.take(entry["trust"]))
    add_document(target, Trust, *trust, declaration);
  for (const Value* policies : reading.take(entry["policies"])) {
    for (const auto& [item, guard] : unguarded_items(*policies))
      add_document({target.holder, target.guard + guard}, Permissions, document_in(item),
                   declaration);
  }
  for (const auto& [key, use] :
       {std::pair("attaches", Permissions), std::pair("boundary", Boundary)}) {
    for (const Value* arns : reading.take(entry[key])) {
      // A holder's boundary is there whenever the holder is.
      for (const auto& [arn, guard] : unguarded_items(*arns))
        attach({target.holder, use == Boundary ? guard : target.guard + guard}, use, arn,
               declaration);
    }
  }
  for (const Value* document : reading.take(entry["managed"])) {
    add_document(target, Permissions, *document, declaration);
    holder_of(declaration).is_attached_policy = true;
  }
}

void StackHolders::read(Reading& reading) {
  const Declaration& declaration = reading.declaration;
  if (declaration.type == "helm_release") {
    add_release(declaration);
    return;
  }
  if (declaration.type.starts_with("kube")) {
    add_kubernetes(declaration);
    return;
  }
  for (const Target& target : targets_of(reading)) {
    add_policies(reading, target);
    add_assignments(reading, target);
  }
  add_leftovers(reading);
}

/// Each other policy in the code, such as a local or an output, may be used elsewhere.
void StackHolders::add_unattached_documents() {
  for (const auto& document : model_.documents) {
    const Policy& policy = document->policy;
    if (document->use == Document::Use::Aws || attached_.contains(&policy)) continue;
    Holder& holder =
        writer_.holder("the policy in " + document->holder, document->holder, policy.node->span);
    writer_.add_lone_policy(holder, policy);
  }
}

void StackHolders::estimate_other_grants() {
  using enum Holder::OtherGrants;
  const bool has_unknown_role = std::ranges::any_of(model_.holders, [](const auto& each) {
    return !each.second.declared && each.first.starts_with("role ") && has_symbol(each.first) &&
           (!each.second.grants.empty() || !each.second.gaps.all().empty());
  });
  const Gap* further = stack_.gaps.hiding(Hidden::FurtherPolicies);
  for (const auto& [declaration, name] : names_) {
    const auto found = model_.holders.find(name);
    const bool is_role = declaration->full_type == "aws_iam_role";
    if (found == model_.holders.end() || (!is_role && !name.starts_with("policy "))) continue;
    Holder& holder = found->second;
    const bool is_handed_on = writer_.is_in_a_gap(mapper_.derived(*declaration, "name"));
    holder.is_attached_policy = holder.is_attached_policy && !is_handed_on;
    if (is_handed_on || holder.gaps.could_hide(Hidden::AttachedPolicy)) continue;
    holder.other_grants = is_role && further == nullptr && !has_unknown_role ? None : Possible;
  }
}

void StackHolders::run() {
  std::vector<Reading> readings;
  for (const Declaration& declaration : stack_.declarations) {
    const bool may_exist = declaration.exists != Truth::No || !declaration.guard.empty();
    TypeRule rule = rule_for(declaration.full_type);
    if (declaration.properties["provisioner"] && rule.kind == TypeRule::Kind::Unrelated)
      rule.kind = TypeRule::Kind::Plain;
    if (may_exist && !declaration.full_type.empty() && rule.kind != TypeRule::Kind::Unrelated)
      readings.push_back({declaration, rule});
  }
  for (Reading& reading : readings) declare(reading);
  for (Reading& reading : readings) read(reading);
  for (const Reading& reading : readings) add_tags(reading.declaration);
  add_unattached_documents();
  estimate_other_grants();
}

void add_stack_holders(const Stack& stack, Mapper& mapper, ValueArena& arena, Model& model) {
  StackHolders(stack, mapper, arena, model).run();
}

}  // namespace rolecall
