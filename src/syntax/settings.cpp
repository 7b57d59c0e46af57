// Parses the files that configure rolecall, as JSON or YAML depending on how the text starts.

#include "rolecall/syntax/parse.h"

namespace rolecall {

Value parse_settings(const Source& source) try {
  if (looks_like_json(source.text())) return parse_json(source);
  const std::vector<Value> documents = parse_yaml(source);
  if (documents.size() > 1) throw SyntaxError(documents[1].span, "expected one YAML document");
  if (!documents.empty() && documents[0].kind != Value::Kind::Null) return documents[0];
  return {.kind = Value::Kind::Object, .span = source.span(0, 0)};
} catch (const SyntaxError& error) {
  throw error_at(error.span, error.what());
}

}  // namespace rolecall
