// The operators, operands and values of each world, kept few enough that every request can be
// tried.

#include "worlds.h"

#include <utility>

#include "rolecall/text/format.h"
#include "rolecall/text/strings.h"

namespace rolecall::test {
namespace {

using Texts = std::vector<std::string>;

Texts ordered(const std::string& family) {
  Texts names;
  for (const char* test :
       {"Equals", "NotEquals", "LessThan", "LessThanEquals", "GreaterThan", "GreaterThanEquals"}) {
    names.push_back(family + test);
  }
  return names;
}

Texts prefixed(const std::string& prefix, Texts texts) {
  for (std::string& text : texts) text.insert(0, prefix);
  return texts;
}

std::string some_of(const Texts& texts, Random& random) {
  Texts chosen = {random.pick(texts)};
  if (random.one_in(2)) chosen.push_back(random.pick(texts));
  return format_text("[\"{}\"]", joined(chosen, "\", \""));
}

std::vector<Texts> all_values(const World& world) {
  std::vector<Texts> lists = {{}};
  for (size_t i = 0; i < world.values.size(); ++i) {
    lists.push_back({world.values[i]});
    for (size_t j = 0; world.sets && j <= i; ++j)
      lists.push_back({world.values[i], world.values[j]});
  }
  return lists;
}

}  // namespace

std::vector<World> worlds() {
  const Texts strings = {"StringEquals",  "StringNotEquals",        "StringLike",
                         "StringNotLike", "StringEqualsIgnoreCase", "StringNotEqualsIgnoreCase"};
  const Texts patterns = all_strings("ab*?", 3);
  const Texts resources = all_strings("abc", 4);
  return {
      {.name = "actions",
       .actions = prefixed("s:", all_strings("abc", 4)),
       .action_patterns = prefixed("s:", {patterns.begin() + 1, patterns.end()})},
      {.name = "resources",
       .resources = {resources.begin() + 1, resources.end()},  // no resource is empty
       .resource_patterns = {patterns.begin() + 1, patterns.end()}},
      {"strings", strings, all_strings("aA*?", 2), all_strings("aAc*?", 3)},
      {"sets",
       strings,
       {"a", "b", "A", "a*", "*", "?"},
       {"", "a", "A", "b", "B", "c", "ac", "cc"},
       true},
      {"ARNs",
       {"ArnLike", "ArnNotLike", "ArnEquals", "ArnNotEquals", "StringLike"},
       {"arn:p:s:*:a:x", "arn:p:s:r:*:*", "arn:p:s:*:*:*x", "arn:p:s:?:a:*", "arn:*:x", "*"},
       prefixed("arn:p:s:", {"r:a:x", "r:b:x", "q:a:x", "qq:a:x", "r:q:a:x", "r:a:y", "q:a:y",
                             "q:b:y", "q:b:yx", "::", "x"})},
      {"numbers",
       ordered("Numeric"),
       {"1", "2", "2.0", "3"},
       {"0", "1", "1.5", "2", "2.5", "3", "4"}},
      {"dates",
       ordered("Date"),
       {"60", "1970-01-01T00:01:00Z", "1970-01-02T00:00:00Z"},
       {"0", "60", "1970-01-01T10:00:00Z", "86400", "86401"}},
      {"addresses",
       {"IpAddress", "NotIpAddress"},
       {"10.0.0.0/30", "10.0.0.0/31", "10.0.0.2/31", "10.0.0.1", "0.0.0.0/0"},
       {"10.0.0.0", "10.0.0.1", "10.0.0.2", "10.0.0.3", "10.0.0.4", "::1"}},
      {"Booleans", {"Bool"}, {"true", "false", "True"}, {"true", "false"}},
      {"binary", {"BinaryEquals"}, {"YQ==", "Yg=="}, {"YQ==", "Yg==", "Yw=="}},
      {"everything",
       {"StringEquals", "StringNotLike"},
       {"a", "b"},
       {"a", "b", "c"},
       false,
       {"s:a", "s:b", "s:c", "t:a"},
       {"s:a", "s:b", "s:*", "*"},
       {"ra", "rb", "q"},
       {"ra", "r*", "*"},
       {"x:k", "x:l"}},
      {"variables",
       {"StringEquals", "StringNotEquals"},
       {"a", "b", "${x:l}"},
       {"a", "b", "c"},
       false,
       {"s:a", "s:b"},
       {"s:a", "s:b"},
       {"ra", "rb", "rc", "q"},
       {"ra", "r*", "r${x:l}", "*"},
       {"x:k", "x:l"}},
  };
}

std::string random_statement(const World& world, Random& random) {
  const auto element = [&](const char* name, const Texts& patterns) {
    return format_text("\"{}{}\": {}", patterns.size() > 1 && random.one_in(5) ? "Not" : "", name,
                       some_of(patterns, random));
  };
  std::map<std::string, std::string> blocks;
  for (size_t count = world.operators.empty() ? 0 : random.below(3); count > 0; --count) {
    std::string op = random.pick(world.operators) + (random.one_in(4) ? "IfExists" : "");
    if (world.sets && !random.one_in(4))
      op.insert(0, random.one_in(2) ? "ForAllValues:" : "ForAnyValue:");
    const bool null = random.one_in(8);
    const std::string values =
        null ? some_of({"true", "false"}, random) : some_of(world.operands, random);
    blocks[null ? "Null" : op] = format_text("{{\"{}\": {}}}", random.pick(world.keys), values);
  }
  Texts conditions;
  for (const auto& [op, test] : blocks) conditions.push_back(format_text("\"{}\": {}", op, test));
  const char* effect = random.one_in(4) ? "Deny" : "Allow";
  const std::string actions = element("Action", world.action_patterns);
  return format_text(R"({{"Effect": "{}", {}, {}, "Condition": {{{}}}}})", effect, actions,
                     element("Resource", world.resource_patterns), joined(conditions, ", "));
}

Texts random_statements(const World& world, Random& random) {
  Texts statements(1 + random.below(4));
  for (std::string& statement : statements) statement = random_statement(world, random);
  return statements;
}

std::vector<NaiveRequest> all_requests(const World& world) {
  std::vector<NaiveRequest> requests;
  for (const std::string& action : world.actions) {
    if (action.ends_with(':')) continue;
    for (const std::string& resource : world.resources) requests.push_back({action, resource});
  }
  for (const std::string& key : world.keys) {
    for (NaiveRequest request : std::exchange(requests, {})) {
      for (const Texts& values : all_values(world)) {
        request.context[key] = values;
        requests.push_back(request);
      }
    }
  }
  return requests;
}

Request to_request(const NaiveRequest& naive) {
  Request request{.action = naive.action, .resource = naive.resource};
  for (const auto& [key, values] : naive.context) {
    if (!values.empty()) request.context.set(key, values);
  }
  return request;
}

NaiveRequest to_naive(const Request& request) {
  NaiveRequest naive{request.action, request.resource};
  for (const Context::Entry& entry : request.context.entries)
    naive.context[lower(entry.key)] = entry.values;
  return naive;
}

}  // namespace rolecall::test
