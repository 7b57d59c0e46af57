// The options that every command shares: which files to read, and what the user says about them.

#pragma once

#include <functional>

#include "rolecall/project/settings.h"

namespace rolecall {

struct ProjectOptions {
  std::vector<std::string> paths;  // as the user spelt them; "-" is standard input
  std::string stdin_filename;
  Settings settings;
  unsigned jobs = 0;   // zero: one for each core
  std::string config;  // empty: use the .rolecall.yaml nearest to each file
  bool no_config = false;
  bool force_exclude = false;  // the configuration's excludes hold for named files too
  bool respect_gitignore = true;
  /// Called with the files done and their total while a run is slow, and with zeros at its end.
  std::function<void(size_t, size_t)> progress;

  /// The path that standard input is treated as. Empty unless "-" is among the paths.
  Path piped_file(const FileSystem& files) const;
};

}  // namespace rolecall
