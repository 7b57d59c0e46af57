// `simulate --batch`: decides one request for each line of JSON, using only the policies on that
// line. A bad line gives an error result, and the batch goes on.

#include <deque>

#include "rolecall/commands/simulate.h"
#include "rolecall/fs/disk.h"
#include "rolecall/syntax/parse.h"
#include "rolecall/text/format.h"
#include "rolecall/text/strings.h"

namespace rolecall {
namespace {

/// Reads a line's request. It has exactly the condition keys that the line lists; none is derived.
Request read_request(const Value& node) {
  if (!node.is_object()) throw Error("\"request\" is missing");
  Request request{.principal = std::string(text_or(node["principal"], "")),
                  .action = std::string(node["action"].text),
                  .resource = std::string(text_or(node["resource"], "*")),
                  .resource_account = std::string(text_or(node["resource_account"], ""))};
  if (request.action.empty()) throw Error("the request has no \"action\"");
  for (const Value& entry : expect_members(node["context"])) {
    const auto values = expect_texts(entry);
    request.context.entries.push_back({std::string(entry.key), {values.begin(), values.end()}});
  }
  return request;
}

Verdict decide_line(const Value& line) {
  std::deque<Policy> kept;
  const auto read = [&](const Value& list) {
    Policies policies;
    for (const Value& document : list.as_list()) {
      const Policy& policy = kept.emplace_back(read_policy(document));
      if (!policy.faults.empty()) throw Error(policy.faults[0].message);
      policies.push_back(&policy);
    }
    return policies;
  };
  Layers layers{.identity = read(line["identity"]),
                .boundary = read(line["boundary"]),
                .session = read(line["session"]),
                .resource = read(line["resource_policy"])};
  for (const Value& level : line["scp"].as_list()) layers.scp.push_back(read(level));
  return decide(layers, read_request(line["request"])).verdict;
}

}  // namespace

void simulate_batch(const std::string& path, const std::function<void(const BatchAnswer&)>& take) {
  size_t number = 0;
  bool is_empty = true;
  read_blocks(path, [&](std::string_view block) {
    if (block.ends_with('\n')) block.remove_suffix(1);
    for (const std::string_view text : split(block, '\n')) {
      ++number;
      if (trim(text).empty()) continue;
      is_empty = false;
      const Source source("line", std::string(text));
      Value line;
      Verdict verdict = Verdict::Unknown;
      std::string problem;
      try {
        line = parse_json(source);
        verdict = decide_line(line);
      } catch (const Error& error) {
        problem = format_text("{}:{}: {}", path, number, error.what());
      }
      take({line["id"], verdict, problem});
    }
  });
  if (is_empty)
    throw Error(format_text("{} is empty; give a line of JSON for each request",
                            path == "-" ? "<stdin>" : path));
}

}  // namespace rolecall
