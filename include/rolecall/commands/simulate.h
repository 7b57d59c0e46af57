#pragma once

// The three forms of `rolecall simulate`.

#include <functional>

#include "rolecall/finding/finding.h"
#include "rolecall/project/settings.h"
#include "rolecall/workload/simulation.h"

namespace rolecall {

/// A roll call, in words that outlive the files.
struct RollTable {
  struct Row {
    std::string action;
    std::string resource;
    Verdict verdict = Verdict::Unknown;
    bool wrong = false;  // needed and denied, or forbidden and allowed
    std::string place;   // path:line of what decided
    std::string remark;
  };

  std::string title;
  std::string path;
  std::vector<std::string> assumptions;
  std::vector<Row> rows;
};

RollTable tabulate(const Simulation& simulation);

/// Throws `Error` if the role serves no known workload.
std::vector<RollTable> roll_call(const Model& model, const WorkloadOptions& options);

struct Question {
  std::string action;
  std::string resource;
  std::string principal;
  std::string role;                  // its name or address, where the files declare several
  std::vector<std::string> tags;     // KEY=VALUE
  std::vector<std::string> context;  // KEY=VALUE; a repeated key has several values
};

struct Trace {
  struct Step {
    std::string place;
    std::string text;
  };

  Request request;
  Verdict verdict = Verdict::Unknown;
  std::string reason;
  std::vector<Step> steps;  // each statement that names the action
};

Trace simulate_request(const Model& model, const Question& question,
                       const WorkloadOptions& options);

struct BatchAnswer {
  const Value& id;
  Verdict verdict;
  std::string error;  // if the line could not be read
};

/// Streams lines that each hold policies and a request.
void simulate_batch(const std::string& path, const std::function<void(const BatchAnswer&)>& take);

/// "path:line".
std::string place_of(Span span);

}  // namespace rolecall
