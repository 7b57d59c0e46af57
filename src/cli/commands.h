// The parsed arguments, and a function for each command. Each returns the exit status, or throws
// `Error`.

#pragma once

#include "rolecall/cli/cli.h"
#include "rolecall/commands/check.h"
#include "rolecall/commands/simulate.h"

namespace rolecall {

// Exit statuses.
constexpr int kClean = 0;
constexpr int kFindings = 1;
constexpr int kFailed = 2;

/// Every option of every command.
struct Arguments {
  CheckOptions check;  // its `project` serves the other commands too
  std::string format = "text";
  std::string base;
  std::string output;
  std::vector<std::string> reports;

  bool colour = false;
  bool fix = false;
  bool diff = false;
  std::string out_dir;
  bool force = false;
  Question question;
  std::string batch;
  std::string message;
  std::string log;
  std::string rule;
};

constexpr const char* kCheckFormats = "text|json|sarif|github|markdown";

int run_check(const Arguments& arguments, const FileSystem& files, const Console& console);
int run_simulate(const Arguments& arguments, const FileSystem& files, const Console& console);
int run_split(const Arguments& arguments, const FileSystem& files, const Console& console);
int run_diff(const Arguments& arguments, const FileSystem& files, const Console& console);
int run_generate(const Arguments& arguments, const FileSystem& files, const Console& console);
int run_why(const Arguments& arguments, const FileSystem& files, const Console& console);
int run_graph(const Arguments& arguments, const FileSystem& files, const Console& console);
int run_rules(const Arguments& arguments, const FileSystem& files, const Console& console);

}  // namespace rolecall
