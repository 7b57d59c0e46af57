// The parts of the benchmark that run inside one process.
//   rolecall-bench decide POLICY

#include <ctime>
#include <iostream>

#include "rolecall/engine/surroundings.h"
#include "rolecall/text/say.h"
#include "rolecall/workload/roll.h"

namespace rolecall {
namespace {

double cpu_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

/// Decides the workload's own requests over and over.
void time_decisions(const std::string& path) {
  constexpr size_t kRounds = 500'000;
  const Surroundings surroundings({});
  const Estate estate = load_role({path}, surroundings);
  const Roll roll = take_rolls(estate.roles[0], estate, {}).at(0);
  size_t allowed = 0;
  const double start = cpu_seconds();
  for (size_t i = 0; i < kRounds; ++i) {
    for (const Answer& answer : roll.answers) {
      allowed += decide(estate.roles[0].layers, answer.request).verdict == Verdict::Allow ? 1 : 0;
    }
  }
  const auto total = static_cast<double>(kRounds * roll.answers.size());
  std::cout << say("decisions on one core: {:.1f} million/s ({} of {} calls allowed)\n",
                   total / (cpu_seconds() - start) / 1e6, allowed / kRounds, roll.answers.size());
}

}  // namespace
}  // namespace rolecall

int main(int argc, char** argv) try {
  const std::vector<std::string> args(argv + 1, argv + argc);
  if (args.at(0) == "decide") rolecall::time_decisions(args.at(1));
  return 0;
} catch (const std::exception& error) {
  std::cerr << "rolecall-bench: " << error.what() << '\n';
  return 1;
}
