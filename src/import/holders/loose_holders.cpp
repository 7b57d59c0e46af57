// Finds the holders in JSON or YAML of no known format. Each policy in it is a holder of its own,
// named by the keys that lead to it. The data around the policies is searched for other signs of
// access.

#include "access_rules.h"
#include "holders.h"
#include "rolecall/text/format.h"
#include "rolecall/text/strings.h"
#include "rolecall/text/symbol.h"

namespace rolecall {
namespace {

/// The lines of a text that name a policy's ARN or give a role to a service account.
std::string lines_with_access(std::string_view text) {
  std::string lines;
  for (const std::string_view line : split(text, '\n')) {
    if ((line.contains(":iam::") && line.contains(":policy/")) || line.contains(kRoleAnnotation))
      lines += trim(line);
  }
  return lines;
}

class LooseReader {
 public:
  LooseReader(size_t first, ValueArena& arena, Model& model)
      : arena_(arena),
        model_(model),
        writer_(arena, model),
        next_(first),
        has_policies_(first < model.documents.size()) {}

  void visit(const Value& node, const std::string& path) {
    if (add_policies_at(node, path)) return;
    const auto resolve = [&](std::string_view kind, const Value& reference) -> Holder& {
      return writer_.holder(format_text("{} {}", kind, reference.text), path, reference.span);
    };
    if (node["apiVersion"] && !holds_next_policy(node) &&
        writer_.add_manifest(node, "the file", "", "", resolve))
      return;
    if (node.key == kRoleAnnotation && !node.text.empty()) {
      resolve("role", node)
          .assignments.push_back({"is given to a service account by " + path, node.span});
      return;
    }
    const bool is_statement =
        property(node, "Effect") && property(node, "Action", "actions", "NotAction");
    if ((node.is_object() && is_statement) ||
        (has_policies_ && !holds_next_policy(node) && is_access_word(node.key))) {
      add_gap(path, node);
      return;
    }
    if (const std::string lines = lines_with_access(node.text); !lines.empty())
      add_gap(path, arena_.string(lines, node.span));
    visit_items(node, path);
  }

  void visit_items(const Value& node, const std::string& path) {
    std::map<std::string, size_t> seen;
    for (const Value& item : node.items()) {
      std::string step(node.is_object() ? item.key : name_of(item));
      if (const size_t count = ++seen[step]; step.empty() || count > 1)
        step += format_text("[{}]", count - 1);
      visit(item,
            path.empty() || step.starts_with('[') ? path + step : format_text("{}.{}", path, step));
    }
  }

  /// What an item of a list, or a document of a file, calls itself.
  static std::string name_of(const Value& item) {
    if (const Value& name = item["metadata"]["name"]) {
      const std::string_view space = item["metadata"]["namespace"].text;
      return format_text("{} {}{}{}", item["kind"].text, space, space.empty() ? "" : "/",
                         name.text);
    }
    return std::string(item.is_object() ? property(item, "PolicyName", "RoleName", "name").text
                                        : "");
  }

 private:
  bool holds_next_policy(const Value& node) const {
    return next_ < model_.documents.size() &&
           node.span.contains(in_file(model_.documents[next_]->policy.node->span));
  }

  /// The policies come in the order of this walk, so only the next one can be at `node`.
  bool add_policies_at(const Value& node, const std::string& path) {
    const size_t first = next_;
    for (; next_ < model_.documents.size(); ++next_) {
      const Policy& policy = model_.documents[next_]->policy;
      if (policy.node != &node && !(node.is_string() && holds_next_policy(node))) break;
      std::string name = path.empty() ? "the policy" : "the policy at " + path;
      while (model_.holders.contains(name)) name += ", again";
      Holder& holder = writer_.holder(name, path, policy.node->span);
      writer_.add_lone_policy(holder, policy);
      // A string may hold more than the policy.
      if (!policy.node->key.empty() && policy.node != &node) add_gap(path, node);
    }
    return next_ > first;
  }

  void add_gap(const std::string& path, const Value& node) {
    writer_.add_gap(writer_.holder("the file", "", node.span), path, node);
  }

  ValueArena& arena_;
  Model& model_;
  HolderWriter writer_;
  size_t next_;
  bool has_policies_;
};

}  // namespace

void add_loose_holders(const Value& root, size_t first, ValueArena& arena, Model& model) {
  LooseReader(first, arena, model).visit(root, root["kind"] ? LooseReader::name_of(root) : "");
}

}  // namespace rolecall
