// The parts of the benchmark that run inside one process.
//   rolecall-bench decide POLICY
//   rolecall-bench split FOLDER
//   rolecall-bench compare HISTORY    HISTORY/NAME/N.json against the next N

#include <algorithm>
#include <ctime>
#include <filesystem>
#include <iostream>
#include <map>

#include "rolecall/commands/rewrite.h"
#include "rolecall/eval/compare.h"
#include "rolecall/fs/disk.h"
#include "rolecall/import/import.h"
#include "rolecall/project/loader.h"
#include "rolecall/text/format.h"
#include "rolecall/text/strings.h"
#include "rolecall/workload/simulation.h"

namespace rolecall {
namespace {

double cpu_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

SourcePtr read_policy_file(const std::string& path) {
  return std::make_shared<Source>(path, read_file(path));
}

/// Decides the workload's own requests over and over.
void time_decisions(const std::string& path) {
  constexpr size_t kRounds = 500'000;
  const Disk disk;
  Project project({.paths = {path}}, disk);
  const Model model = load_one(project, disk, project.inputs(), Grouping::OneRole).model;
  const Simulation simulation = simulate_workloads(model.roles, model, {}).at(0);
  size_t allowed = 0;
  const double start = cpu_seconds();
  for (size_t i = 0; i < kRounds; ++i) {
    for (const CallResult& call_result : simulation.results) {
      allowed +=
          decide(model.roles[0].layers, call_result.request).verdict == Verdict::Allow ? 1 : 0;
    }
  }
  const auto total = static_cast<double>(kRounds * simulation.results.size());
  std::cout << format_text("decisions on one core: {:.1f} million/s ({} of {} calls allowed)\n",
                           total / (cpu_seconds() - start) / 1e6, allowed / kRounds,
                           simulation.results.size());
}

/// Compares each version of each policy with the next. Times include reading and parsing both
/// files.
void time_comparisons(const std::string& history) {
  std::vector<std::pair<double, std::string>> times;
  std::map<std::string_view, size_t> relations;
  for (const auto& folder : std::filesystem::directory_iterator(history)) {
    std::map<int, std::string> versions;
    for (const auto& file : std::filesystem::directory_iterator(folder))
      versions[std::stoi(file.path().stem())] = file.path();
    for (auto next = std::next(versions.begin()); next != versions.end(); ++next) {
      const double start = cpu_seconds();
      Model model;
      const Policies before = import_policies(read_policy_file(std::prev(next)->second), model);
      const Comparison result =
          compare(before, import_policies(read_policy_file(next->second), model));
      times.emplace_back((cpu_seconds() - start) * 1000, next->second);
      ++relations[name_of(result.relation)];
      if (result.relation == Relation::Unknown)
        std::cout << format_text("  {}: {}\n", next->second, result.doubt());
    }
  }
  std::ranges::sort(times);
  std::cout << format_text("{} version pairs:", times.size());
  for (const auto& [relation, count] : relations)
    std::cout << format_text(" {} {},", count, relation);
  std::cout << format_text(" median {:.2f} ms, 99th percentile {:.1f} ms, slowest {:.0f} ms ({})\n",
                           times[times.size() / 2].first, times[times.size() * 99 / 100].first,
                           times.back().first, times.back().second.substr(history.size() + 1));
}

/// Splits every policy in `folder` and counts the outcomes. `split_file` verifies each result, and
/// throws if it cannot.
void count_splits(const std::string& folder) {
  const Disk disk;
  std::map<std::string_view, size_t> counts = {{"with a write in the read policy", 0},
                                               {"with a read left beside a write", 0}};
  const double start = cpu_seconds();
  for (const auto& file : std::filesystem::directory_iterator(folder)) {
    Model model;
    const SourcePtr source = read_policy_file(file.path());
    if (std::ranges::none_of(import_policies(source, model)[0]->statements, &Statement::allows)) {
      ++counts["that allow nothing"];
      continue;
    }
    const SplitResult split = split_file({.paths = {file.path()}, .no_config = true}, disk, true);
    ++counts[split.remarks.at(0).contains("nothing gained") ? "equal"
                                                            : "wider by a workload's reads"];
    const auto kept = std::ranges::count_if(
        split.remarks, [](const std::string& text) { return text.starts_with("kept whole"); });
    counts["patterns kept whole"] += static_cast<size_t>(kept);
    counts["with such a pattern"] += kept > 0 ? 1 : 0;
    const auto grants = [&](const std::string& text, const auto& test) {
      return !text.empty() &&
             std::ranges::any_of(
                 import_policies(std::make_shared<Source>("half.json", text), model)[0]->statements,
                 [&](const Statement& statement) {
                   return statement.allows &&
                          std::ranges::any_of(
                              statement.actions.items, [&](const ActionPattern& pattern) {
                                return test(statement.actions.negated ? AccessMix{true, true}
                                                                      : access_of(pattern));
                              });
                 });
    };
    counts["with a write in the read policy"] +=
        grants(split.reads, [](AccessMix mix) { return mix.writes; }) ? 1 : 0;
    counts["with a read left beside a write"] +=
        grants(split.writes, [](AccessMix mix) { return mix.reads && !mix.writes; }) ? 1 : 0;
  }
  std::cout << format_text("splits, in {:.1f} s:\n", cpu_seconds() - start);
  for (const auto& [what, count] : counts) std::cout << format_text("  {} {}\n", count, what);
}

}  // namespace
}  // namespace rolecall

int main(int argc, char** argv) try {
  const std::vector<std::string> args(argv + 1, argv + argc);
  if (args.at(0) == "decide") rolecall::time_decisions(args.at(1));
  if (args.at(0) == "compare") rolecall::time_comparisons(args.at(1));
  if (args.at(0) == "split") rolecall::count_splits(args.at(1));
  return 0;
} catch (const std::exception& error) {
  std::cerr << "rolecall-bench: " << error.what() << '\n';
  return 1;
}
