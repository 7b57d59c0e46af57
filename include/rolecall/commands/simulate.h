// The three forms of `rolecall simulate`: a roll call of a workload's calls, a trace of one request
// (`--action`), and a batch of requests (`--batch`).

#pragma once

#include <functional>

#include "rolecall/finding/finding.h"
#include "rolecall/project/settings.h"
#include "rolecall/workload/simulation.h"

namespace rolecall {

/// A roll call: the printed table of a workload's calls and their verdicts. It owns its text, so it
/// outlives the model.
struct RollTable {
  struct Row {
    std::string action;
    std::string resource;
    Verdict verdict = Verdict::Unknown;
    bool wrong = false;  // needed and denied, or forbidden and allowed
    std::string place;   // path:line of the statement or condition that decided it
    std::string remark;
  };

  std::string title;
  std::string path;
  std::vector<std::string> assumptions;
  std::vector<Row> rows;
};

RollTable tabulate(const Simulation& simulation);

/// One table for each simulated workload of the model's roles. Throws `Error` if there is none.
std::vector<RollTable> roll_call(const Model& model, const WorkloadOptions& options);

/// The request that `--action` and its related flags describe.
struct Question {
  std::string action;
  std::string resource;
  std::string principal;
  std::string role;                  // its name or address, where the files declare several
  std::vector<std::string> tags;     // KEY=VALUE
  std::vector<std::string> context;  // KEY=VALUE; a repeated key has several values
};

/// The verdict on one request, and how each statement bears on it.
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

/// The result for one line of a batch. `id` is valid only during the callback.
struct BatchAnswer {
  const Value& id;
  Verdict verdict;
  std::string error;  // if the line could not be read
};

/// Reads a JSON Lines file in which each line holds policies and a request, and calls `take` with
/// each result in turn.
void simulate_batch(const std::string& path, const std::function<void(const BatchAnswer&)>& take);

/// Formats a span as "path:line". Empty if there is no span.
std::string place_of(Span span);

}  // namespace rolecall
