#pragma once

// Turns the paths that were named into units of work.

#include "files.h"
#include "project.h"
#include "sieve.h"
#include "sketch.h"
#include "walk.h"

namespace rolecall {

struct Job {
  Input input;  // of a Terraform module, any one of its files
  const Surroundings* surroundings = nullptr;
  const RoleSection* role = nullptr;  // that the configuration puts the file in
  bool counts = true;                 // a file in several such roles has a job for each
  bool in_folder = true;
  bool is_module = false;
  bool has_baseline = false;  // the run reads or writes one
  /// The files of a module that were named. Empty if its folder was walked.
  std::vector<std::string> named_files;
  /// The module is here only in case it loads those files, which are not Terraform's.
  bool on_behalf = false;

  bool declares = false;  // it is a template or a module, and may include others
  bool waiting = false;
  SourcePtr held;  // while it waits, as a pipe cannot be read twice and a file may change
  std::vector<Sketch> sketches;
  std::vector<std::string> loaded;  // other files, whose policies it has judged
  Judged judged;
  Outcome outcome;
};

/// Modules come first. What the walk cannot read is added to `outcome`. Throws `Error`.
std::vector<Job> plan_jobs(const CheckOptions& options, Project& project, Files& files,
                           Outcome& outcome);

/// What a walk leaves out.
SkipTest skip_test(Project& project);

}  // namespace rolecall
