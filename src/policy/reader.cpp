// Builds a `Policy` from a parsed document and checks it against IAM's policy grammar. A statement
// that is broken or unknown is left out, and the policy is marked `partial`.

#include <array>
#include <map>
#include <set>

#include "operand.h"
#include "rolecall/catalog/catalog.h"
#include "rolecall/policy/policy.h"
#include "rolecall/syntax/placeholder.h"
#include "rolecall/text/format.h"
#include "rolecall/text/glob.h"
#include "rolecall/text/strings.h"
#include "rolecall/text/symbol.h"

namespace rolecall {
namespace {

constexpr std::array<std::string_view, 3> kPolicyKeys = {"Version", "Id", "Statement"};
constexpr std::array<std::string_view, 9> kStatementKeys = {
    "Sid",         "Effect",    "Action",    "NotAction",   "Resource",
    "NotResource", "Condition", "Principal", "NotPrincipal"};
constexpr std::array<std::string_view, 4> kPrincipalTypes = {"AWS", "Service", "Federated",
                                                             "CanonicalUser"};

/// Marks a policy or statement as safe to quote in reports, provided that its span holds the text
/// itself and not a reference to it, such as a variable's name.
void mark_if_written(const Value& node) {
  if (!node.items().empty() && node.span.contains(node.items().back().span) &&
      (!node.computed || node.span.text().starts_with('{')))
    node.span.source->mark_policy(node.span);
}

class Reader {
 public:
  explicit Reader(const Value& document) { policy_.node = &document; }

  Policy read() {
    const Value& list = statement_list();
    policy_.kind = kind_of(list);
    policy_.statements.reserve(list.as_list().size());
    mark_if_written(*policy_.node);
    for (const Value& node : list.as_list()) {
      if (policy_.node->computed || !policy_.node->span.contains(node.span)) mark_if_written(node);
      if (std::optional<Statement> read = statement(node)) {
        policy_.statements.push_back(std::move(*read));
      } else {
        policy_.partial = true;
      }
    }
    return std::move(policy_);
  }

 private:
  void fault(Span span, std::string message) {
    policy_.faults.push_back({GrammarError::Kind::Grammar, span, std::move(message)});
  }

  void check_repeats(const Value& object, Case letters = Case::Sensitive) {
    const auto members = object.items();
    // To avoid quadratic time on a huge object, compare each key with only this many before it.
    constexpr size_t kWindow = 256;
    for (size_t i = 1; i < members.size(); ++i) {
      const std::string_view key = members[i].key;
      const size_t from = i - std::min(i, kWindow);
      const Value* first = find_first(members.subspan(from, i - from), [&](const Value& other) {
        return letters == Case::Ignore ? iequals(other.key, key) : other.key == key;
      });
      if (first == nullptr) continue;
      const std::string_view how = first->key == key ? "" : ", with different capitalization";
      policy_.faults.push_back(
          {GrammarError::Kind::DuplicateKey, members[i].key_span(),
           format_text("the key \"{}\" appears twice in one object{}", key, how),
           first->key_span()});
    }
  }

  /// Reports repeated and unrecognised keys. Returns false if a key is unrecognised: it may be a
  /// misspelt Condition, so the object's meaning is unclear.
  bool check_keys(const Value& object, std::span<const std::string_view> known) {
    check_repeats(object);
    const size_t faults = policy_.faults.size();
    for (const Value& member : object.items()) {
      if (contains(known, member.key)) continue;
      if (has_symbol(member.key)) return false;
      fault(member.key_span(),
            format_text("unknown element \"{}\"{}", member.key, suggestion(member.key, known)));
    }
    return faults == policy_.faults.size();
  }

  const Value& statement_list() {
    const Value& document = *policy_.node;
    // A bare statement, or a list of them, is a fragment that some tool wraps.
    if (document.is_array() || (document["Effect"] && !document["Statement"])) {
      policy_.expands_variables = true;
      return document;
    }
    const Value& list = document["Statement"];
    if (!document.is_object()) {
      fault(document.span, format_text("a policy must be an object, not {}", document.kind_name()));
    } else if (check_keys(document, kPolicyKeys) && list.as_list().empty()) {
      fault(policy_.anchor(), "the policy has no Statement");
    }
    policy_.partial = !list;
    if (const Value& version = document["Version"]) {
      const std::string_view date = text(version);
      policy_.expands_variables = date != "2008-10-17";
      if (date != "2012-10-17" && date != "2008-10-17" && !has_symbol(date)) {
        fault(version.span, format_text(R"(unknown Version "{}"; expected "2012-10-17")", date));
      }
    }
    return list;
  }

  static Policy::Kind kind_of(const Value& list) {
    size_t with_principal = 0;
    bool trust = true;
    for (const Value& node : list.as_list()) {
      if (!node["Principal"] && !node["NotPrincipal"]) continue;
      ++with_principal;
      const auto is_sts = [](const Value& action) { return istarts_with(action.text, "sts:"); };
      trust = trust && std::ranges::any_of(node["Action"].as_list(), is_sts);
    }
    if (with_principal == 0) return Policy::Kind::Identity;
    return trust ? Policy::Kind::Trust : Policy::Kind::Resource;
  }

  /// Returns `written` with its placeholders turned into symbols, and records them in the policy.
  /// `is_blank` says that the whole value is an unfilled placeholder.
  std::string_view text(std::string_view written, Span span, bool is_blank = false) {
    // A symbol that is already there is a value that an importer could not compute, not a
    // placeholder that the user forgot to fill in.
    const bool evaluated = !is_blank && has_symbol(written);
    if (const auto marked = with_placeholders(written)) written = span.source->keep(*marked);
    if (!has_symbol(written) || evaluated) return written;
    for (const std::string_view mark : symbols_in(written)) {
      if (placeholders_.insert(mark).second) policy_.placeholders.emplace_back(mark, span);
    }
    return written;
  }
  std::string_view text(const Value& node) {
    return text(node.text, node.span, node.is_unknown() && !node.computed);
  }

  Operand operand(const Value& node, bool globs) {
    const std::string_view written = text(node);
    return policy_.expands_variables ? with_variables(node, written, globs)
                                     : Operand{&node, written};
  }

  ActionPattern action(const Value& node) {
    if (const catalog::Action* known = catalog::find_action(node.text)) {
      return {&node, node.text, true, {known, 1}};
    }
    const std::string_view pattern = text(node);
    if (!has_wildcard(pattern) && !has_symbol(pattern)) return {&node, pattern, true, {}};
    return {&node, pattern, false, catalog::candidates(pattern)};
  }

  Operand resource(const Value& node) {
    if (node.text == "*") return {&node, node.text};
    Operand read = operand(node, true);
    const auto colons = static_cast<size_t>(std::ranges::count(read.text, ':'));
    if (colons < 5 && read.text.starts_with("arn:") && !has_symbol(read.text)) {
      std::string padded(read.text);
      for (size_t i = colons; i < 5; ++i) padded += ":*";
      read.text = node.span.source->keep(padded);
    }
    return read;
  }

  /// Points `element` at the statement's key `name`, or at its negated form `twin` (NotAction).
  template <typename Item>
  void find(Element<Item>& element, const Value& node, std::string_view name,
            std::string_view twin) {
    const Value& plain = node[name];
    const Value& negated = node[twin];
    if (plain && negated) {
      fault(negated.key_span(), format_text("a statement cannot have both {} and {}", name, twin));
    }
    if (plain || negated) element.node = plain ? &plain : &negated;
    element.negated = negated && !plain;
  }

  template <typename Item, typename Read>
  void read_strings(const Value& list, std::vector<Item>& items, const Read& read) {
    if (list.as_list().empty())
      policy_.faults.push_back(
          {list.defaulted ? GrammarError::Kind::Blank : GrammarError::Kind::Grammar, list.span,
           format_text("{} is empty", list.key)});
    items.reserve(items.size() + list.as_list().size());
    for (const Value& item : list.as_list()) {
      if (item.is_string() || item.is_unknown()) {
        items.push_back(read(item));
      } else {
        fault(item.span, format_text("{} takes strings, not {}", list.key, item.kind_name()));
      }
    }
  }

  void read_principals(Element<Principal>& element) {
    const Value& node = *element.node;
    if (node.text == "*" || node.is_unknown()) {
      element.items.push_back({Principal::Type::Aws, {&node, text(node)}});
    } else if (!node.is_object() || node.items().empty()) {
      const std::string_view type = node.text.contains(".amazonaws.") ? "Service" : "AWS";
      fault(node.span, format_text(R"({} must be "*" or an object such as {{"{}": "{}"}})",
                                   node.key, type, node.is_string() ? node.text : "..."));
    } else if (has_symbol(node.items()[0].key)) {
      element.items.push_back({Principal::Type::Aws, {&node, node.items()[0].key}});
    } else if (check_keys(node, kPrincipalTypes)) {
      for (const Value& member : node.items()) {
        const auto type = static_cast<Principal::Type>(
            std::ranges::find(kPrincipalTypes, member.key) - kPrincipalTypes.begin());
        const bool numeric = member.kind == Value::Kind::Number;  // an account id in YAML
        if (numeric) element.items.push_back({type, {&member, member.text}});
        if (numeric) continue;
        read_strings(member, element.items,
                     [&](const Value& id) { return Principal{type, {&id, text(id)}}; });
      }
    }
  }

  void read_condition(const Value& block, Operator op, const Value& node, Statement& into) {
    Condition condition{&block, &node, op, text(node.key, node.key_span())};
    // Whether AWS expands a variable within a key is not documented, so it stays unknown.
    condition.key = with_variables(node, condition.key, false).text;
    for (const Value& value : node.is_array() ? node.items() : std::span(&node, 1)) {
      if (value.is_scalar() || value.is_unknown()) {
        condition.values.push_back(operand(value, op.test == Operator::Test::Like));
      } else {
        fault(value.span, format_text("a condition's value cannot be {}", value.kind_name()));
      }
    }
    into.conditions.push_back(std::move(condition));
  }

  /// Whether `node` is an object. An unknown value makes the statement uncertain; anything else is
  /// a grammar error.
  bool is_block(const Value& node, Statement& into) {
    if (node.is_object()) return true;
    if (node.is_unknown() || (node.is_string() && has_symbol(text(node)))) {
      into.uncertain = true;
    } else {
      fault(node.span, format_text("{} must be an object, not {}", node.key, node.kind_name()));
    }
    return false;
  }

  void read_conditions(const Value& conditions, Statement& into) {
    if (!is_block(conditions, into)) return;
    check_repeats(conditions);
    for (const Value& block : conditions.items()) {
      const std::optional<Operator> op = parse_operator(block.key);
      if (!op && has_symbol(text(block.key, block.key_span()))) {
        into.uncertain = true;
      } else if (!op) {
        fault(block.key_span(),
              format_text("unknown condition operator \"{}\"{}", block.key,
                          suggestion(after_last(block.key, ':'), operator_names())));
      } else if (is_block(block, into)) {
        check_repeats(block, Case::Ignore);
        for (const Value& node : block.items()) read_condition(block, *op, node, into);
      }
    }
  }

  void read_effect(const Value& effect, Statement& into) {
    into.allows = effect.text != "Deny";
    if (effect.text == "Allow" || effect.text == "Deny") return;
    if (has_symbol(text(effect))) {
      into.uncertain = true;
    } else {
      fault(effect.span,
            format_text(R"(Effect must be exactly "Allow" or "Deny", not "{}")", effect.text));
    }
  }

  void check_required(const Statement& read) {
    const Value& node = *read.node;
    const Span start = node.span.source->span(node.span.begin, node.span.begin + 1);
    if (!node["Effect"]) fault(start, "the statement has no Effect");
    if (read.actions.node == nullptr) fault(start, "the statement has no Action");
    if (read.principals.node != nullptr) return;
    if (policy_.kind != Policy::Kind::Identity) {
      fault(start,
            "the statement has no Principal, though others have: an identity policy cannot "
            "have any, and a trust or resource policy needs one in each");
    } else if (read.resources.node == nullptr) {
      const bool assumes =
          !read.actions.items.empty() && istarts_with(read.actions.items[0].text, "sts:AssumeRole");
      fault(start, format_text("the statement has no Resource{}",
                               assumes ? ", or no Principal if this is a trust policy" : ""));
    }
  }

  /// Reads one statement. Returns nothing if it is unknown, or too broken to be sure what it means.
  std::optional<Statement> statement(const Value& node) {
    if (!node.is_object()) {
      if (!has_symbol(text(node))) {
        fault(node.span, format_text("a statement must be an object, not {}", node.kind_name()));
      }
      return std::nullopt;
    }
    if (!check_keys(node, kStatementKeys)) return std::nullopt;
    const size_t faults = policy_.faults.size();
    Statement read{.node = &node};
    if (const Value& sid = node["Sid"]) {
      if (sid.is_array() || sid.is_object()) fault(sid.span, "Sid must be a string");
      read.sid = text(sid);
    }
    if (const Value& effect = node["Effect"]) read_effect(effect, read);
    find(read.actions, node, "Action", "NotAction");
    find(read.resources, node, "Resource", "NotResource");
    find(read.principals, node, "Principal", "NotPrincipal");
    if (const Value* list = read.actions.node) {
      read_strings(*list, read.actions.items, [&](const Value& item) { return action(item); });
    }
    if (const Value* list = read.resources.node) {
      read_strings(*list, read.resources.items, [&](const Value& item) { return resource(item); });
    }
    if (read.principals.node != nullptr) read_principals(read.principals);
    if (const Value& conditions = node["Condition"]) read_conditions(conditions, read);
    check_required(read);
    if (faults != policy_.faults.size()) return std::nullopt;
    return read;
  }

  Policy policy_;
  std::set<std::string_view> placeholders_;
};

}  // namespace

Policy read_policy(const Value& document) { return Reader(document).read(); }

}  // namespace rolecall
