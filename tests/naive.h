// A second evaluator, written for plainness. It reads the JSON directly and shares no logic with
// src/.

#pragma once

#include <map>
#include <string>
#include <vector>

#include "rolecall/syntax/value.h"

namespace rolecall::test {

struct NaiveRequest {
  std::string action;
  std::string resource;
  std::map<std::string, std::vector<std::string>> context;  // keys in lower case
};

bool naive_glob(std::string_view pattern, std::string_view text);

/// "allow", "explicit-deny" or "implicit-deny". Each of `layers` must allow.
std::string naive_decide(const std::vector<const Value*>& layers, const NaiveRequest& request);

}  // namespace rolecall::test
