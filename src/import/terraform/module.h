#pragma once

// The files of one Terraform module, parsed and indexed.

#include <deque>
#include <map>

#include "module_source.h"
#include "rolecall/import/import.h"
#include "rolecall/syntax/hcl.h"

namespace rolecall::terraform {

constexpr std::string_view kNotUtf8 = "it is UTF-16, which Terraform refuses; save it as UTF-8";

struct Module {
  Path folder;  // none for one of our summaries
  std::deque<hcl::Block> files;
  std::map<std::string_view, hcl::Block*> variables;
  std::map<std::string_view, hcl::Block*> outputs;
  std::map<std::string, hcl::Block*, std::less<>>
      blocks;  // resources, data sources and calls, by address
  std::map<std::string_view, const hcl::Attribute*> locals;
  const hcl::Block* provider = nullptr;  // AWS's default one
  std::vector<Path> variable_files;
  bool is_root = false;  // it has what only a root module has
  bool broken = false;   // a file could not be read

  /// Later definitions override earlier ones.
  void add(hcl::Block file);
};

/// Nothing if it does not parse, which is added to the model's faults.
std::optional<hcl::Block> parse_source(const SourcePtr& source, Model& model);

/// `in_hand` is one of its files that has been read already, if there is one.
Module load_module(const Path& folder, const Workspace& workspace, Model& model,
                   const SourcePtr& in_hand = nullptr);

/// Our own short account of a well-known module, from rules/modules/.
struct ModuleSummary {
  const Module* module = nullptr;

  int major = 0;
  std::string exact;      // the release, if the pin allows only one
  bool harmless = false;  // it makes nothing that bears on roles or clusters
};

ModuleSummary find_summary(const ModuleSource& source, std::string_view version);
/// What eksctl makes of a ClusterConfig, written as a module.
const Module& eksctl_summary();

/// Whether a span lies in code that is not the user's to change.
bool is_foreign(Span span);

}  // namespace rolecall::terraform
