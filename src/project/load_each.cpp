// Loads many units in three passes. Terraform modules come first, as a policy file that one loads
// is checked with it. The other files follow. The few whose role depends on other files in their
// folder wait for the last pass, when every policy there has been summarised.

#include <set>

#include "grouping/form_roles.h"
#include "progress.h"
#include "rolecall/fs/repository.h"
#include "rolecall/fs/walk.h"
#include "rolecall/project/loader.h"
#include "rolecall/project/parallel.h"
#include "rolecall/text/format.h"
#include "rolecall/text/strings.h"

namespace rolecall {

class Loader::Schedule {
 public:
  Schedule(Loader& loader, Discovery& found, const Visit& visit)
      : loader_(loader),
        project_(loader.project_),
        files_(loader.files_),
        found_(found),
        visit_(visit),
        states_(found.units.size()),
        progress_(project_.options().progress) {}

  void run() {
    const auto modules =
        static_cast<size_t>(std::ranges::count_if(found_.units, &UnitSpec::is_module));
    const unsigned jobs = project_.options().jobs;
    in_parallel(modules, jobs, 2, [&](size_t index) { attempt(index); });

    std::set<Path> judged;
    for (const State& state : std::span(states_).first(modules))
      judged.insert(state.policy_files.begin(), state.policy_files.end());
    in_parallel(states_.size() - modules, jobs, kFilesWorthAThread, [&](size_t i) {
      if (!judged.contains(found_.units[modules + i].path)) attempt(modules + i);
    });

    std::vector<size_t> waiting;
    for (size_t index = modules; index < states_.size(); ++index) {
      if (states_[index].loose.source) waiting.push_back(index);
    }
    const auto folders = summarise_folders(waiting);
    in_parallel(waiting.size(), jobs, kFilesWorthAThread, [&](size_t i) {
      states_[waiting[i]].loose.neighbours =
          &folders.at(found_.units[waiting[i]].path.folder_key());
      attempt(waiting[i]);
    });

    for (size_t index = 0; index < states_.size(); ++index) report_problem(index);
  }

 private:
  static constexpr size_t kFilesWorthAThread = 32;

  struct State {
    LooseFile loose;
    std::vector<Path> policy_files;
    std::string problem;    // why it was not read
    bool is_error = false;  // else the file is merely listed as skipped
  };

  void attempt(size_t index) {
    const UnitSpec& spec = found_.units[index];
    State& state = states_[index];
    SourcePtr source = std::move(state.loose.source);
    state.loose.may_wait = spec.grouping == Grouping::ByFolder;
    try {
      if (!source) {
        progress_.step(states_.size());
        source = loader_.read(spec.path, spec.named);
      }
      std::optional<Unit> unit = source ? loader_.load(spec, source, state.loose) : std::nullopt;
      if (!unit) return;
      // Naming a plan in an unreadable form is an error, except with `--force-exclude`: pre-commit
      // hooks pass that and name every staged file, so nobody chose this one.
      if (unit->imported.is_wrong_output && spec.named && !project_.options().force_exclude)
        throw Error(format_text("cannot check {}: {}", spec.path.shown(), unit->imported.skipped));
      state.problem = unit->imported.skipped;
      state.policy_files = unit->policy_files;
      visit_(index, *unit);
    } catch (const Unreadable& error) {
      state.problem = error.what() + std::string(spec.named ? "" : kUnreadableAdvice);
      state.is_error = true;
    } catch (const Error& error) {
      state.problem = error.what();
      state.is_error = must_be_read(spec, source.get());
    }
  }

  /// Whether failing to load the file is an error rather than a skip. A file that clearly holds
  /// policies must not be skipped, or exceeding a limit would hide its findings.
  bool must_be_read(const UnitSpec& spec, const Source* source) const {
    if (spec.named || spec.is_module) return true;
    return source != nullptr ? shows_known_format(source->text())
                             : shows_known_format(files_.read_start(spec.path, size_t{1} << 16));
  }

  void report_problem(size_t index) {
    const UnitSpec& spec = found_.units[index];
    State& state = states_[index];
    if (state.problem.empty() || spec.is_repeat) return;
    if (state.is_error) {
      found_.errors.push_back(std::move(state.problem));
    } else {
      found_.skipped.push_back({spec.path, std::move(state.problem)});
    }
  }

  /// Summarises a file that is not part of this run but shares a folder with one that is. Returns
  /// nothing if it cannot be read, or cannot be part of a loose role.
  std::vector<PolicySummary> summarise_neighbour(const FoundFile& file) try {
    const Path& path = file.path;
    const bool has_other_use = project_.is_given(path) || !project_.roles_of(path).empty() ||
                               is_terraform_code(path.name());
    if (has_other_use || (file.is_link && !is_in_bounds(files_, project_.bound_of(path), path)))
      return {};
    const SourcePtr source = loader_.read(path, false);
    if (!source) return {};
    Model model;
    import_file(source, model);
    return model.declared ? std::vector<PolicySummary>()
                          : summarise(model, project_.settings_of(path, nullptr));
  } catch (const Error&) {
    return {};
  }

  /// Builds a `RoleGrouper` for each folder that holds a waiting file, by the folder's key.
  std::map<std::string_view, RoleGrouper> summarise_folders(const std::vector<size_t>& waiting) {
    struct Contents {
      std::vector<PolicySummary> summaries;
      /// The folder, if the user named a file in it. No walk may have listed its other files.
      Path unlisted;
      std::set<Path> units;
    };
    std::map<std::string_view, Contents> contents;
    for (const size_t index : waiting) {
      const UnitSpec& spec = found_.units[index];
      Contents& folder = contents[spec.path.folder_key()];
      if (spec.named) folder.unlisted = spec.path.folder();
    }
    for (size_t index = 0; index < states_.size() && !contents.empty(); ++index) {
      const UnitSpec& spec = found_.units[index];
      const auto folder = contents.find(spec.path.folder_key());
      if (folder == contents.end()) continue;
      if (folder->second.unlisted) folder->second.units.insert(spec.path);
      if (spec.grouping == Grouping::ByFolder)
        append(folder->second.summaries, std::move(states_[index].loose.summaries));
    }
    const WalkFilter filter{may_hold_policy, [&](const Path& entry, bool /*is_folder*/) {
                              return project_.is_left_out(entry);
                            }};
    std::map<std::string_view, RoleGrouper> folders;
    for (auto& [key, folder] : contents) {
      for (const FoundFile& file :
           folder.unlisted ? files_in(files_, folder.unlisted, filter) : std::vector<FoundFile>()) {
        if (!folder.units.contains(file.path)) append(folder.summaries, summarise_neighbour(file));
      }
      folders.try_emplace(key, std::move(folder.summaries));
    }
    return folders;
  }

  Loader& loader_;
  Project& project_;
  const FileSystem& files_;
  Discovery& found_;
  const Visit& visit_;
  std::vector<State> states_;  // one for each unit
  Progress progress_;
};

void Loader::load_each(Discovery& found, const Visit& visit) {
  Schedule(*this, found, visit).run();
}

}  // namespace rolecall
