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

/// Runs a command line, without the program's name. Returns the exit status; never throws. It
/// reads `files`, or the disk if that is null, and always writes to the disk.
int run_cli(std::vector<std::string> args, const Console& console,
            const FileSystem* files = nullptr);

}  // namespace rolecall
