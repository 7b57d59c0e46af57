// Reports conditions that are invalid or weaker than they look: bad values, unknown keys, the wrong
// operator for a key, and tests that pass when the key is absent.

#include "rolecall/catalog/catalog.h"
#include "rolecall/eval/match.h"
#include "rolecall/eval/scalars.h"
#include "rolecall/text/glob.h"
#include "rolecall/text/symbol.h"
#include "rules.h"

namespace rolecall {
namespace {

using Family = Operator::Family;
using Qualifier = Operator::Qualifier;
using KeyType = catalog::KeyType;

class ConditionCheck {
 public:
  ConditionCheck(const Statement& statement, const Condition& condition, Findings& findings)
      : statement_(statement),
        condition_(condition),
        op_(condition.op),
        key_(condition.key),
        findings_(findings),
        known_(as_tag_key(key_) || has_symbol(key_) ? nullptr : catalog::find_key(key_)) {}

  void run(bool is_trust) {
    if (condition_.values.empty())
      invalid(condition_.node->span,
              format_text("the list of values for {} is empty, so nothing matches it", key_));
    for (const Operand& value : condition_.values) check_value(value);
    check_key(is_trust);
    check_type();
    check_qualifier();
    check_absence();
  }

 private:
  Finding& invalid(Span span, std::string message) {
    return findings_.add("invalid-condition", span, std::move(message))
        .advise("correct the condition");
  }
  Finding& weak(std::string message) {
    return findings_.add("weak-condition", condition_.node->key_span(), std::move(message));
  }

  /// Returns what the condition expects, such as "a date", or empty if `text` is acceptable.
  std::string_view expected_of(std::string_view text) const {
    switch (op_.family) {
      case Family::Date: return parse_date(text) ? "" : "a date";
      case Family::Numeric: return parse_number(text) ? "" : "a number";
      case Family::Ip: return parse_addresses(text) ? "" : "an address or a CIDR block";
      case Family::Bool:
      case Family::Null:
        return iequals(text, "true") || iequals(text, "false") ? "" : "true or false";
      default: break;
    }
    if (op_.test == Operator::Test::Like || text.empty()) return {};
    if (iequals(key_, "aws:SourceVpc") && !text.starts_with("vpc-")) return "the id of a VPC";
    return iequals(key_, "aws:SourceVpce") && !text.starts_with("vpce-")
               ? "the id of a VPC endpoint"
               : "";
  }

  static bool is_private(std::string_view text) {
    const auto given = parse_addresses(text);
    return given && std::ranges::any_of(std::array{"10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16"},
                                        [&](const char* block) {
                                          const auto range = parse_addresses(block);
                                          return range && range->holds(*given);
                                        });
  }

  void check_value(const Operand& value) {
    const std::string_view text = value.text;
    const Span span = value.node->span;
    const bool textual = op_.family == Family::String || op_.family == Family::Arn;
    if (!value.variables.empty() && !textual && op_.family != Family::Bool)
      invalid(span, format_text("{} does not expand the variable in {}", condition_.block->key,
                                value.node->text));
    if (text.contains("${") && !after(text, "${").contains('}'))
      invalid(span, format_text("the variable in {} is not closed", text));
    if (op_.family == Family::String && op_.test != Operator::Test::Like && text.contains('*') &&
        !value.node->text.contains("${*}")) {
      findings_
          .add("wildcard-taken-literally", span,
               format_text("{} takes the * in \"{}\" literally", condition_.block->key,
                           value.node->text))
          .advise(format_text("use {}", op_.negated ? "StringNotLike" : "StringLike"))
          .yields_at = condition_.node->key_span();
    }
    if (has_symbol(text)) return;
    if (const std::string_view expected = expected_of(text); !expected.empty()) {
      invalid(span, format_text("\"{}\" is not {}, which {} on {} needs", text, expected,
                                condition_.block->key, key_))
          .at(op_.family == Family::Date ? Severity::Error : Severity::Warning);
    } else if (iequals(key_, "aws:SourceIp") && is_private(text)) {
      invalid(span, format_text("aws:SourceIp is always a public address, never one in {}", text))
          .advise("test aws:VpcSourceIp");
    }
  }

  void check_key(bool is_trust) {
    const Span span = condition_.node->key_span();
    if (has_symbol(key_)) return;
    const std::string_view name = after(key_, ":");
    for (const std::string_view kind : {"ResourceTag", "RequestTag", "PrincipalTag"}) {
      if (istarts_with(name, kind) &&
          name.substr(kind.size()).find_first_not_of('/') == std::string_view::npos) {
        invalid(span, format_text("{} lacks the name of a tag after its slash", key_));
        return;
      }
    }
    // An identity provider's keys start with its host name, so they are not in the catalog.
    if (known_ != nullptr || as_tag_key(key_) || before(key_, ":").contains('.') ||
        (is_trust && !istarts_with(key_, "aws:")))
      return;
    const std::string_view similar = catalog::similar_key(key_);
    const bool typo = !similar.empty() || name.empty();
    if (!typo && !istarts_with(key_, "aws:") && !catalog::is_core_service(before(key_, ":")))
      return;
    findings_
        .add("unknown-condition-key", span,
             format_text("{} is not a condition key{}, so the test is always {}", key_,
                         typo ? "" : format_text(" in AWS's catalog of {}", catalog::kTables.date),
                         holds_when_absent(condition_)))
        .at(typo ? Severity::Warning : Severity::Note)
        .advise(similar.empty()
                    ? "unless it is newer than the catalog, correct it"
                    : format_text("did you mean {}?", replace_all(similar, "*", "KEY")));
  }

  /// The catalog's types are right for the global keys, but not for every service's.
  void check_type() {
    if (known_ == nullptr || !istarts_with(key_, "aws:") || op_.family == Family::Null) return;
    const KeyType type = known_->type;
    const bool timed = type == KeyType::Date || type == KeyType::Numeric;
    const auto is_block = [](const Operand& value) { return value.text.contains('/'); };
    const bool mismatch =
        (op_.family == Family::Bool && type != KeyType::Bool) ||
        (op_.family == Family::Ip && type != KeyType::Ip) ||
        ((op_.family == Family::Numeric || op_.family == Family::Date) && !timed) ||
        (op_.family == Family::String && type == KeyType::Ip &&
         std::ranges::any_of(condition_.values, is_block));
    if (mismatch)
      invalid(condition_.node->key_span(),
              format_text("{} cannot compare the values of {}", condition_.block->key, key_));
  }

  void check_qualifier() {
    const bool global = known_ != nullptr && istarts_with(key_, "aws:");
    if (op_.family == Family::Null) return;
    if (global && known_->multivalued && op_.qualifier == Qualifier::None) {
      invalid(condition_.node->key_span(),
              format_text("{} can have several values, and {} fails when it does", key_,
                          condition_.block->key))
          .at(Severity::Note)
          .advise("put ForAllValues: or ForAnyValue: before the operator");
    }
    if (op_.qualifier != Qualifier::ForAllValues || !statement_.allows || op_.negated ||
        iequals(key_, "aws:TagKeys") || is_guarded())
      return;
    const bool single = as_tag_key(key_) || (global && !known_->multivalued);
    if (!single && !global) return;
    weak(
        format_text(
            "ForAllValues holds for a request without {}, so the statement allows those too", key_))
        .at(single && !is_always_sent() ? Severity::Warning : Severity::Note)
        .advise(single ? "drop ForAllValues, as the key has one value"
                       : "add a Null test for false on the key");
  }

  bool is_always_sent() const {
    return contains_ignoring_case(
        std::array{"aws:RequestedRegion", "aws:PrincipalArn", "aws:PrincipalAccount",
                   "aws:PrincipalType", "aws:userid"},
        key_);
  }

  /// Whether a condition of the statement requires this key to be present.
  bool is_guarded() const {
    return std::ranges::any_of(statement_.conditions, [&](const Condition& other) {
      return iequals(other.key, key_) && !holds_when_absent(other);
    });
  }

  void check_absence() {
    const bool on_mfa = iequals(key_, "aws:MultiFactorAuthPresent") && op_.family == Family::Bool &&
                        condition_.values.size() == 1;
    if (on_mfa && !statement_.allows && !op_.if_exists &&
        iequals(condition_.values[0].text, "false")) {
      weak("a request with long-term keys lacks aws:MultiFactorAuthPresent, so this Deny misses it")
          .advise("use BoolIfExists");
    }
    constexpr auto kGuards =
        std::to_array<std::string_view>({"aws:MultiFactorAuthPresent", "aws:SourceIp",
                                         "aws:SourceVpc", "aws:SourceVpce", "aws:PrincipalOrgID"});
    if (statement_.allows && op_.if_exists && !op_.negated &&
        contains_ignoring_case(kGuards, key_) && !is_guarded()) {
      weak(format_text("with IfExists, a request without {} passes", key_))
          .at(on_mfa ? Severity::Warning : Severity::Note)
          .advise("drop IfExists");
    }
  }

  const Statement& statement_;
  const Condition& condition_;
  Operator op_;
  std::string_view key_;
  Findings& findings_;
  const catalog::Key* known_;
};

}  // namespace

void check_conditions(const Document& document, const Analysis& /*analysis*/, Findings& findings) {
  const bool is_trust = document.policy.kind == Policy::Kind::Trust;
  for (const Statement& statement : document.policy.statements) {
    for (const Condition& condition : statement.conditions) {
      ConditionCheck(statement, condition, findings).run(is_trust);
    }
  }
}

}  // namespace rolecall
