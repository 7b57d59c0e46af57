#pragma once

// Tells what a file is by its content, and adds what it describes to an `Estate`.

#include <optional>
#include <string>

#include "rolecall/estate/estate.h"

namespace rolecall {

struct Imported {
  std::string skipped;               // why a file that may hold a policy was not read
  std::optional<SyntaxError> fault;  // a policy that does not parse
};

/// `expected`: the user says that it is a policy, so any syntax error in it is a fault.
/// Throws `Error` if the file is over a limit.
Imported import_file(const SourcePtr& source, Estate& estate, bool expected = false);

/// Whether a file's name leaves a chance that it is of interest.
bool may_hold_policy(std::string_view path);
/// Whether its name promises a format that can hold a policy. If not, only its start can tell.
bool has_policy_extension(std::string_view path);

/// The policies of a file that must hold at least one, free of faults. Throws `Error`.
Policies import_policies(const SourcePtr& source, Estate& estate);

/// The same, without trust policies unless there is nothing else.
Policies comparable_policies(const SourcePtr& source, Estate& estate);

/// Of an estate that holds the one file `path`. Throws `Error` if it has none, or several.
const Policy& sole_identity_policy(const Estate& estate, const std::string& path,
                                   const Imported& imported);

/// One of AWS's managed policies, by its name or ARN; null if there is no such. Findings in it
/// point at `attachment`.
const Policy* import_managed_policy(std::string_view name, Span attachment, Estate& estate);

/// A file given by `--resources`. Throws `Error` if it has none of the documented shapes.
void import_resources(const SourcePtr& source, Estate& estate);

}  // namespace rolecall
