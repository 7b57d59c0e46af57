// The generators of the `embed` build step, which turns the files under rules/ into C++ source.

#pragma once

#include <ostream>
#include <span>
#include <string>
#include <string_view>

/// Writes `bytes` as a C++ string literal, which compiles far faster than an array of numbers.
void write_literal(std::ostream& out, std::string_view bytes);

/// Writes the definition of `kBuiltinDocuments` from YAML files below `root`.
void write_documents(std::ostream& out, const std::string& root,
                     std::span<const std::string> paths);

/// Writes the definition of `catalog::kTables` from the two files under rules/aws/.
void write_catalog(std::ostream& out, const std::string& actions, const std::string& policies);
