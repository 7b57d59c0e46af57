// The YAML files under rules/, parsed at build time and compiled into the binary. Their values have
// no spans.

#pragma once

#include <span>
#include <string_view>

#include "rolecall/syntax/value.h"
#include "rolecall/text/strings.h"

namespace rolecall {

struct BuiltinDocument {
  std::string_view path;  // relative to rules/
  const Value* root;
};

/// Sorted by path.
extern const std::span<const BuiltinDocument> kBuiltinDocuments;

/// The document at `path`, which must exist.
inline const Value& builtin_document(std::string_view path) {
  return *find_first(kBuiltinDocuments, [&](const BuiltinDocument& document) {
            return document.path == path;
          })->root;
}

}  // namespace rolecall
