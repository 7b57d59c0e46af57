#pragma once

#include "rolecall/estate/estate.h"

namespace rolecall {

/// Adds every policy in `root`: the document itself, or those nested in it at any depth.
void import_documents(const Value& root, Estate& estate);

/// Adds what a Kubernetes manifest says about roles.
void import_manifest(const Value& root, Estate& estate);

}  // namespace rolecall
