// Finds IAM policy documents in any JSON or YAML: as the whole file, inside the AWS CLI's output,
// or nested in other data, including as JSON text in a string.

#include "importers.h"
#include "rolecall/catalog/catalog.h"
#include "rolecall/import/import.h"
#include "rolecall/syntax/compose.h"
#include "rolecall/syntax/parse.h"
#include "rolecall/text/strings.h"
#include "templating.h"
#include "terraform/state_marks.h"

namespace rolecall {
namespace {

const Value* member_in_any_case(const Value& object, std::string_view name) {
  return find_first(object.items(), [&](const Value& member) { return iequals(member.key, name); });
}

bool is_statement(const Value& node) {
  return node["Effect"] && (node["Action"] || node["NotAction"]);
}

/// Whether this only looks like an IAM policy. CloudFormation stack policies, and Alibaba Cloud and
/// Huawei Cloud policies, have the same shape.
bool is_third_party(const Value& document, const Value& statement) {
  const auto starts = [&](std::string_view element, std::string_view prefix) {
    const auto list = statement[element].as_list();
    return !list.empty() && list[0].text.starts_with(prefix);
  };
  return starts("Action", "Update:") || starts("NotAction", "Update:") ||
         starts("Resource", "acs:") || document["Version"].text == "1" ||
         document["Version"].text == "1.1";
}

}  // namespace

bool is_policy(const Value& node, bool at_top) {
  if (node.is_array()) return at_top && !node.items().empty() && is_statement(node.items()[0]);
  const Value* list = at_top ? member_in_any_case(node, "Statement") : &node["Statement"];
  const auto statements = list == nullptr ? std::span<const Value>() : list->as_list();
  if (!statements.empty() && is_third_party(node, statements[0])) return false;
  const auto shows = [](const Value& statement) {
    return member_in_any_case(statement, "Effect") != nullptr ||
           (statement["Action"] && (statement["Resource"] || statement["Principal"]));
  };
  if (std::ranges::any_of(statements, shows)) return true;
  const bool dated = node["Version"].text == "2012-10-17" || node["Version"].text == "2008-10-17";
  return at_top && (dated || is_statement(node) ||
                    std::ranges::any_of(node["Statements"].items(), is_statement));
}

Value parse_held_policy(const Value& string) {
  if (!istarts_with(trim(string.text), "%7B")) return parse_embedded_json(string);
  return parse_json_template(string.span.source->embed(percent_decoded(string.text), string.span));
}

namespace {

/// Infers how a policy is attached from the keys around it in the AWS CLI's output.
Document::Use use_of(const Value& holder, const Value& parent) {
  if (iequals(holder.key, "AssumeRolePolicyDocument")) return Document::Use::Trust;
  if (holder.key == "Document" && parent["VersionId"]) return Document::Use::Managed;
  return parent["RoleName"] && parent["PolicyName"] ? Document::Use::Inline : Document::Use::Loose;
}

/// Parses a string that holds a policy as JSON text, which may be URL-encoded as IAM's API returns
/// it. Returns null if the string does not look like a policy.
const Value* embedded_document(const Value& holder) {
  const std::string_view text = trim(holder.text);
  const bool encoded = istarts_with(text, "%7B");
  if ((!encoded && !text.starts_with('{')) || !text.contains("Statement")) return nullptr;
  try {
    return &keep(parse_held_policy(holder), *holder.span.source);
  } catch (const SyntaxError& error) {
    if (!text.contains("Effect")) return nullptr;
    const std::string cause = std::string("in the policy that this string holds, ") + error.what();
    if (has_tag_between_json_values(text)) throw UnrenderedPolicy(error.span, cause);
    throw SyntaxError(error.span, cause);
  }
}

/// Adds the policies in `node` to the model. In a plan or state, `marks` says which parts of `node`
/// are sensitive (see `sensitivity_of`), and those are skipped.
void visit(const Value& node, const Value* parent, const Value& marks, Model& model) {
  if (marks.text == "true") return;
  const Value* document = node.is_string() ? embedded_document(node) : &node;
  if (document == nullptr || document->items().empty()) return;
  if (!is_policy(*document, parent == nullptr)) {
    if (is_part_of_state(*document)) in_file(node.span).source->conceal();
    for (const Value& item : document->items()) {
      if (item.is_string() ? item.text.contains("Statement") : !item.items().empty())
        visit(item, document, sensitivity_of(item, *document, marks), model);
    }
    return;
  }
  Document& added = *model.documents.emplace_back(new Document{read_policy(*document)});
  if (parent != nullptr) {
    added.use = use_of(node, *parent);
    added.role = (*parent)["RoleName"].text;
    added.stored = (*parent)["CreateDate"] || added.use == Document::Use::Inline;
  }
}

}  // namespace

const Policy* import_managed_policy(std::string_view name, Span attachment, Model& model) {
  name = after_last(name, '/');
  const catalog::ManagedPolicy* known = catalog::managed_policy(name);
  if (known == nullptr) return nullptr;
  const Source& source = attachment.source->embed(std::string(known->document.view()), attachment);
  const Value& root = keep(parse_json(source), source);
  return &model.documents
              .emplace_back(new Document{.policy = read_policy(root),
                                         .use = Document::Use::Aws,
                                         .name = std::string(name),
                                         .evidence = true})
              ->policy;
}

void import_documents(const Value& root, Model& model) { visit(root, nullptr, {}, model); }

}  // namespace rolecall
