// The rolecall executable: connects the process's arguments and streams to `run_cli`.

#include <unistd.h>

#include <iostream>

#include "rolecall/cli/cli.h"

int main(int argc, char** argv) {
  return rolecall::run_cli(
      {argv + 1, argv + argc},
      {std::cout, std::cerr, isatty(STDOUT_FILENO) != 0, isatty(STDERR_FILENO) != 0});
}
