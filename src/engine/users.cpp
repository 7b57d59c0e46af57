#include "users.h"

#include <filesystem>

#include "jobs.h"
#include "parallel.h"
#include "rolecall/engine/repository.h"
#include "rolecall/fs/disk.h"

namespace rolecall {
namespace {

/// By their real paths. A module that cannot be loaded proves nothing, and counts as reading none.
std::vector<std::string> files_read_by(const Job& job, Files& files) try {
  Estate estate;
  const SourcePtr source = files.read(job.input.path);
  import_file(source, estate, false,
              files.workspace_for(source->path().shown(), *job.surroundings));
  std::vector<std::string> paths;
  paths.reserve(estate.sources.size());
  for (const SourcePtr& each : estate.sources) paths.push_back(real_path(each->path().shown()));
  return paths;
} catch (const Error&) {
  return {};
}

}  // namespace

void Users::add_modules_in(const CheckOptions& options) {
  Project project(options);
  Files files(options, Purpose::Proof);
  Outcome unused;
  std::vector<Job> jobs = plan_jobs(options, project, files, unused);
  std::erase_if(jobs, [&](const Job& job) {
    return !job.is_module ||
           !modules_.insert(real_path(std::string(folder_of(job.input.path)))).second;
  });
  std::vector<std::vector<std::string>> read(jobs.size());
  in_parallel(jobs.size(), options.jobs, 2,
              [&](size_t i) { read[i] = files_read_by(jobs[i], files); });
  for (size_t i = 0; i < jobs.size(); ++i) {
    for (const std::string& file : std::set(read[i].begin(), read[i].end()))
      modules_by_file_.emplace(file, jobs[i].input.path);
  }
}

void Users::add_repository(const std::string& root) {
  CheckOptions options = options_;
  options.paths = {std::filesystem::proximate(root)};
  try {
    add_modules_in(options);
  } catch (const Error&) {
    // A faulty configuration elsewhere matters only if a module under it reads a file to fix.
    options.no_config = true;
    add_modules_in(options);
  }
}

std::vector<std::string> Users::of(const std::string& path) {
  if (path == "<stdin>") return {};
  if (repositories_.insert("").second) add_modules_in(options_);
  const std::string repository = repository_of(std::string(folder_of(path)));
  if (repositories_.insert(repository).second) add_repository(repository);
  std::vector<std::string> modules;
  for (auto [next, end] = modules_by_file_.equal_range(real_path(path)); next != end; ++next)
    modules.push_back(next->second);
  return modules;
}

}  // namespace rolecall
