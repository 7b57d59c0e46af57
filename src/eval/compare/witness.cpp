// Heuristics for choosing a witness's variable values and resource ARN. They only propose
// candidates; compare.cpp confirms each with the evaluator.

#include "witness.h"

#include <array>
#include <functional>

#include "rolecall/catalog/catalog.h"
#include "rolecall/text/arn.h"
#include "rolecall/text/format.h"
#include "rolecall/text/strings.h"
#include "rolecall/text/symbol.h"

namespace rolecall::compare_detail {
namespace {

constexpr size_t kMostBindings = 48;
constexpr std::string_view kAccount = "111122223333";

std::vector<const Operand*> operands_of(const Goal& goal) {
  std::vector<const Operand*> operands;
  for (const auto* list : {&goal.apply, &goal.miss}) {
    for (const Statement* statement : *list) {
      for (const Operand& resource : statement->resources.items) operands.push_back(&resource);
      for (const Principal& principal : statement->principals.items)
        operands.push_back(&principal.id);
      for (const Condition& condition : statement->conditions) {
        for (const Operand& value : condition.values) operands.push_back(&value);
      }
    }
  }
  return operands;
}

/// Adds the values of `variable` that would make `operand` equal one of `others`: `alice`, for
/// `home/${aws:username}` and `home/alice`.
void add_coincidences(std::vector<Values>& values, const Operand& operand, const Variable& variable,
                      const std::vector<const Operand*>& others) {
  const std::string_view head = before(operand.text, variable.mark);
  const std::string_view tail = after(operand.text, variable.mark);
  for (const Operand* other : others) {
    const std::string_view text = other->text;
    if (values.size() > kMostBindings) return;
    if (has_symbol(text) || text.size() < head.size() + tail.size() || !text.starts_with(head) ||
        !text.ends_with(tail))
      continue;
    add_unique(values,
               Values{instance_of(text.substr(head.size(), text.size() - head.size() - tail.size()),
                                  "x")});
  }
}

/// Rebuilds `arn` with an example partition, region and account wherever it has `blank`.
std::string with_place(const Arn& arn, std::string_view blank, std::string_view resource) {
  const auto field = [&](std::string_view given, std::string_view usual) {
    return given == blank ? usual : given;
  };
  return joined(std::array{arn.scheme, field(arn.partition, "aws"), arn.service,
                           field(arn.region, "us-east-1"), field(arn.account, kAccount), resource},
                ":");
}

}  // namespace

std::vector<Binding> bindings_to_try(const Goal& goal, const Request& guess) {
  const std::vector<const Operand*> operands = operands_of(goal);
  Binding fresh;
  Binding absent;
  std::map<std::string, std::vector<Values>> others;
  for (const Operand* operand : operands) {
    for (const Variable& variable : operand->variables) {
      const std::string key = lower(variable.key);
      const std::string value = key == "aws:principalaccount"
                                    ? std::string(kAccount)
                                    : format_text("value{}", fresh.size() + 1);
      if (fresh.try_emplace(key, Values{value}).second) others[key] = {{}, {""}};
      absent[key] = {};
      add_coincidences(others[key], *operand, variable, operands);
    }
  }
  std::vector<Binding> bindings = {fresh};
  // Where conditions test a variable's own key, the guess has a value that suits them.
  Binding guided = fresh;
  for (auto& [key, values] : guided) {
    if (const Context::Entry* entry = guess.context.find(key)) values = entry->values;
  }
  add_unique(bindings, guided);
  add_unique(bindings, absent);
  for (const auto& [key, candidates] : others) {
    for (const Values& values : candidates) {
      Binding changed = guided;
      changed[key] = values;
      if (bindings.size() < kMostBindings) add_unique(bindings, changed);
    }
  }
  return bindings;
}

std::vector<std::string> lifelike_resources(const Statement& allow, std::string_view action,
                                            const std::string& found) {
  std::vector<std::string> resources;
  const catalog::Action* known = catalog::find_action(action);
  // STS gets `*`, because replaying a request on a role would also need that role's trust policy.
  if (known == nullptr || known->resources().empty() || known->service() == "sts") {
    resources.emplace_back("*");
  } else {
    const auto* use = find_first(known->resources(), std::mem_fn(&catalog::ResourceUse::required));
    if (const auto arn = split_arn(
            (use == nullptr ? known->resources().back() : *use).type().arns()[0].view())) {
      resources.push_back(instance_of(with_place(*arn, "*", arn->resource), "example"));
    }
  }
  for (const Operand& pattern :
       std::span(allow.resources.items).first(std::min<size_t>(allow.resources.items.size(), 4))) {
    const auto arn = has_symbol(pattern.text) ? std::nullopt : split_arn(pattern.text);
    if (arn) add_unique(resources, instance_of(with_place(*arn, "*", arn->resource), "example"));
  }
  if (const auto arn = split_arn(found))
    add_unique(resources, with_place(*arn, "x", arn->resource));
  if (!found.contains(':')) add_unique(resources, "*");
  add_unique(resources, found);
  return resources;
}

std::vector<std::string> unknowns_in(const Goal& goal) {
  std::vector<std::string> names;
  const auto add_from = [&](std::string_view text) {
    for (const std::string_view mark : symbols_in(text)) add_unique(names, display(mark));
  };
  for (const Operand* operand : operands_of(goal)) add_from(operand->text);
  for (const auto* list : {&goal.apply, &goal.miss}) {
    for (const Statement* statement : *list) {
      for (const ActionPattern& pattern : statement->actions.items) add_from(pattern.text);
      for (const Condition& condition : statement->conditions) add_from(condition.key);
    }
  }
  return names;
}

}  // namespace rolecall::compare_detail
