#pragma once

#include <functional>

#include "folder.h"
#include "rolecall/import/import.h"

namespace rolecall {

/// One file under check, and whatever beside it is needed to judge it.
class Unit {
 public:
  using Read = std::function<SourcePtr(const std::string& path)>;

  Unit(const SourcePtr& source, const Surroundings& surroundings, bool expected);

  const Imported& imported() const { return imported_; }
  const std::vector<Sketch>& sketches() const { return sketches_; }
  const Estate& estate() const { return estate_; }

  /// Most policies can be judged alone.
  bool needs_folder() const;
  void form_roles(const Folder& folder, const Read& read);
  /// The roles that are led from this file, so that each is counted once.
  bool leads(const Role& role) const;

 private:
  const Policy* policy_of(const Sketch& sketch, const Read& read);

  const Surroundings& surroundings_;
  Estate estate_;
  Imported imported_;
  std::vector<Sketch> sketches_;
  std::map<std::string, size_t> first_document_;  // of each file that is loaded
};

}  // namespace rolecall
