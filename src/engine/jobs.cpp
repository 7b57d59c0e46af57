#include "jobs.h"

#include <unistd.h>

#include <filesystem>

#include "rolecall/fs/disk.h"
#include "rolecall/text/strings.h"

namespace rolecall {
namespace {

class Planner {
 public:
  Planner(const CheckOptions& options, Project& project, Files& files)
      : options_(options), project_(project), files_(files) {}

  void add(Input input, std::vector<Skipped>& skipped) {
    const bool piped = input.path == "-";
    if (piped) input.path = stdin_path(options_);
    if (project_.is_given(input.path) ||
        (input.named && options_.force_exclude && project_.is_excluded(input.path)))
      return;
    if (input.is_link && !files_.is_in_bounds(input.path, input.path)) {
      skipped.push_back({input.path, "it is a link to a file outside the repository"});
      return;
    }
    if (is_terraform_code(input.path)) {
      add_to_module(input, input.path, false);
      return;
    }
    if (input.named && (!piped || !options_.stdin_filename.empty())) find_loaders(input);
    std::vector<const RoleSection*> roles = project_.roles_of(input.path);
    if (roles.empty()) roles = {nullptr};
    for (const RoleSection* role : roles) {
      others_.push_back({.input = input,
                         .surroundings = &project_.surroundings_of(input.path, role),
                         .role = role,
                         .counts = role == roles[0],
                         .in_folder = !piped || !options_.stdin_filename.empty()});
    }
  }

  std::vector<Job> finish() && {
    std::vector<Job> jobs;
    jobs.reserve(modules_.size());
    for (auto& [folder, job] : modules_) jobs.push_back(std::move(job));
    if (jobs.empty()) return std::move(others_);
    std::ranges::move(others_, std::back_inserter(jobs));
    return jobs;
  }

 private:
  void add_to_module(const Input& input, const std::string& code, bool on_behalf) {
    const auto [entry, is_new] = modules_.try_emplace(std::string(folder_of(code)));
    Job& job = entry->second;
    if (is_new)
      job = {.input = {code, input.named},
             .surroundings = &project_.surroundings_of(code),
             .is_module = true,
             .on_behalf = on_behalf};
    job.on_behalf = job.on_behalf && on_behalf;
    job.input.named = job.input.named && input.named;
    if (!on_behalf && options_.overlay.contains(code)) job.input.path = code;
    if (input.named) job.named_files.push_back(input.path);
    if (!job.input.named) job.named_files.clear();
  }

  const std::vector<SourcePtr>& code_in(const std::string& folder, const std::string& near) {
    const auto [entry, is_new] = code_.try_emplace(folder);
    const bool may_list = is_new && access(folder.empty() ? "." : folder.c_str(), R_OK) == 0;
    for (const Input& file : may_list ? list_folder(folder,
                                                    [](std::string_view path, bool is_folder) {
                                                      return is_folder || !is_terraform_code(path);
                                                    })
                                      : std::vector<Input>()) {
      if (files_.is_in_bounds(near, file.path) && access(file.path.c_str(), R_OK) == 0)
        entry->second.push_back(files_.read(file.path));
    }
    return entry->second;
  }

  /// A file that a module loads, or takes its variables from, is judged as that module sees it.
  void find_loaders(const Input& input) {
    const bool is_input = is_terraform_input(input.path);
    std::string folder(folder_of(input.path));
    for (int level = 0; level < (is_input ? 1 : 3); ++level) {
      const auto mentions = [&](const SourcePtr& code) {
        return is_input || has(code->text(), after_last(input.path, '/'));
      };
      if (const SourcePtr* code = find_first(code_in(folder, input.path), mentions))
        add_to_module(input, (*code)->path().shown(), !is_input);
      if (folder.empty() || folder == "/" || folder.ends_with("../")) return;
      folder = std::string(folder_of(folder.substr(0, folder.size() - 1)));
    }
  }

  const CheckOptions& options_;
  Project& project_;
  Files& files_;
  std::map<std::string, Job> modules_;  // by folder
  std::vector<Job> others_;
  std::map<std::string, std::vector<SourcePtr>> code_;
};

}  // namespace

SkipTest skip_test(Project& project) {
  return [&project](std::string_view path, bool is_folder) {
    return project.is_excluded(path, is_folder) || project.is_git_ignored(path, is_folder);
  };
}

std::vector<Job> plan_jobs(const CheckOptions& options, Project& project, Files& files,
                           Outcome& outcome) {
  project.surroundings_of(options.paths[0]);  // a wrong flag is wrong even if no file is found
  Planner planner(options, project, files);
  for (Input& input : find_inputs(options.paths, skip_test(project), outcome.errors))
    planner.add(std::move(input), outcome.skipped);
  std::vector<Job> jobs = std::move(planner).finish();
  const bool has_baseline = project.has_baseline();
  for (Job& job : jobs) job.has_baseline = has_baseline;
  return jobs;
}

}  // namespace rolecall
