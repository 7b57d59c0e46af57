#pragma once

// What importers may read. Threads may share it.

#include <mutex>

#include "bounds.h"
#include "rolecall/engine/check.h"
#include "rolecall/import/import.h"

namespace rolecall {

/// The proof of a change takes more of a unit's code into account than a check does.
enum class Purpose : uint8_t { Check, Proof };

class Files {
 public:
  explicit Files(const CheckOptions& options, Purpose purpose = Purpose::Check)
      : options_(options), purpose_(purpose), bounds_(options.paths) {}

  /// From the overlay, or the disk. Throws `Error`.
  SourcePtr read(const std::string& path) const;

  /// It reaches no further than the repository of `path`; outside one, than what was named.
  Workspace workspace_for(const std::string& path, const Surroundings& surroundings);

  /// Whether `path`, with its links resolved, lies within those bounds of `from`.
  bool is_in_bounds(const std::string& from, const std::string& path) {
    return bounds_.allow(from, path);
  }

  /// Adds the Kubernetes manifests beside `path`, which the estate does not have yet.
  void add_manifests(const std::string& path, Estate& estate);

 private:
  const CheckOptions& options_;
  Purpose purpose_;
  Bounds bounds_;
  std::mutex lock_;
  std::map<std::string, std::vector<std::string>, std::less<>> manifests_;
};

/// A file, or a folder's Terraform module, with its roles connected and the surroundings applied.
Imported load_estate(const SourcePtr& source, const Surroundings& surroundings, Files& files,
                     Estate& estate, bool expected);

/// `path`, or if it is a folder, one of its Terraform files. Throws `Error` if it has none.
std::string file_standing_for(const std::string& path);

}  // namespace rolecall
