// The parsed and indexed files of one Terraform module, and the built-in module summaries that
// stand in for well-known public modules.

#pragma once

#include <deque>
#include <map>

#include "module_source.h"
#include "rolecall/import/import.h"
#include "rolecall/syntax/hcl.h"

namespace rolecall::terraform {

constexpr std::string_view kNotUtf8 = "it is UTF-16, which Terraform refuses; save it as UTF-8";

struct Module {
  Path folder;  // empty for a module summary
  std::deque<hcl::Block> files;
  std::map<std::string_view, hcl::Block*> variables;
  std::map<std::string_view, hcl::Block*> outputs;
  std::map<std::string, hcl::Block*, std::less<>>
      blocks;  // resources, data sources and calls, by address
  std::map<std::string_view, const hcl::Attribute*> locals;
  const hcl::Block* provider = nullptr;  // the `aws` provider block without an alias
  std::vector<Path> variable_files;
  bool is_root = false;  // it has an AWS provider, a backend, a cloud block or auto-loaded tfvars
  bool broken = false;   // a file could not be read
  /// The files that do not parse, or that a .tofu file replaces. Filled only for `diff`.
  std::vector<SourcePtr> unread_files;

  /// Later definitions override earlier ones.
  void add(hcl::Block file);
};

/// Parses a Terraform code or variables file. On a syntax error, adds a diagnostic to the model and
/// returns nothing.
std::optional<hcl::Block> parse_source(const SourcePtr& source, Model& model);

/// Loads the module in `folder`. `in_hand` is one of its files that was already read, if any.
Module load_module(const Path& folder, const Workspace& workspace, Model& model,
                   const SourcePtr& in_hand = nullptr);

/// The result of looking up a module in rules/modules/. A summary is a short Terraform file that
/// describes the roles and access that a well-known module creates, so it need not be downloaded.
struct ModuleSummary {
  const Module* module = nullptr;  // null if there is no summary for this version

  std::string_view file;  // its name under rules/modules/
  int major = 0;          // the newest major version that the constraint allows
  std::string exact;      // the version, if the constraint allows only one
  bool harmless = false;  // the module creates nothing that affects roles or clusters
};

ModuleSummary find_summary(const ModuleSource& source, std::string_view version);
/// The module summary that describes what eksctl creates from a ClusterConfig.
const Module& eksctl_summary();

/// Whether a span is in code that the user cannot change: a module summary, or a module downloaded
/// to .terraform/modules/.
bool is_third_party(Span span);

}  // namespace rolecall::terraform
