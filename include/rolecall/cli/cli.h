// The command line's entry point, which `main` and the tests call.

#pragma once

#include <ostream>
#include <string>
#include <vector>

namespace rolecall {

class FileSystem;

struct Console {
  std::ostream& out;
  std::ostream& err;
  bool out_is_terminal = false;
  bool err_is_terminal = false;
};

/// Runs a command line; `args` omits the program's name. Returns the exit status, and never throws.
/// It reads from `files`, or from the disk if that is null, and always writes to the disk.
int run_cli(std::vector<std::string> args, const Console& console,
            const FileSystem* files = nullptr);

}  // namespace rolecall
