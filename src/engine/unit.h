#pragma once

#include <functional>
#include <map>

#include "config.h"
#include "files.h"
#include "folder.h"
#include "rolecall/import/import.h"

namespace rolecall {

/// Most policies can be judged alone.
bool needs_folder(const std::vector<Sketch>& sketches);

/// One file under check, and whatever beside it is needed to judge it.
class Unit {
 public:
  Unit(const SourcePtr& source, const Surroundings& surroundings, bool expected, Files& files);

  const Imported& imported() const { return imported_; }

  const Estate& estate() const { return estate_; }

  /// `folder` must hold this file's sketches.
  void form_roles(const Folder& folder);
  void form_stated_role(const RoleSection& section);
  Estate take() && { return std::move(estate_); }
  /// The roles that are led from this file, so that each is counted once.
  bool leads(const Role& role) const;

 private:
  using Documents = std::span<const std::unique_ptr<Document>>;

  /// Loads the file as evidence, unless it is the unit's own.
  Documents documents_of(const std::string& path);
  const Policy* policy_of(const Sketch& sketch);
  Role& role_with(const Policies& identity, const Policy* trust);
  /// With `only_with`, the role is formed only if that is its trust policy. Returns whether it was.
  bool form_role(const Sketch& sketch, const Claim& claim, const Folder& folder,
                 const Sketch* only_with = nullptr);
  void form_roles_of_trust(const Sketch& trust, const Folder& folder);
  void form_roles_of_evidence(const Sketch& evidence, const Folder& folder);
  void add_accounts(Role& role, const std::vector<AccountPairing>& accounts);
  void name_workload(Role& role, const Claim& claim) const;

  const Surroundings& surroundings_;
  Files& files_;
  Estate estate_;
  Imported imported_;

  size_t own_documents_;
  size_t declared_roles_;
  std::map<std::string, std::pair<size_t, size_t>>
      loaded_;  // where each file's documents start, and how many
};

}  // namespace rolecall
