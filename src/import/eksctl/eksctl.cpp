// Imports an eksctl ClusterConfig. What eksctl creates is described by a Terraform module summary,
// rules/modules/eksctl.tf, which is evaluated with the config as its input.

#include <re2/re2.h>

#include "../importers.h"
#include "../terraform/evaluator.h"
#include "rolecall/syntax/placeholder.h"

namespace rolecall {
namespace {

/// Turns placeholders such as `${CLUSTER}` into symbols, as eksctl files often go through envsubst.
Value with_blanks_marked(const Value& node, ValueArena& arena) {
  Value marked = node;
  if (const auto text = node.is_string() ? with_placeholders(node.text) : std::nullopt)
    marked.text = arena.keep_text(*text);
  if (const auto key = with_placeholders(node.key)) marked.key = arena.keep_text(*key);
  Values items;
  items.reserve(node.items().size());
  for (const Value& item : node.items()) items.push_back(with_blanks_marked(item, arena));
  return items.empty() ? marked : arena.with_items(marked, items);
}

}  // namespace

void import_eksctl(const Value& root, const Workspace& workspace, Model& model) {
  using namespace terraform;
  Evaluation run{workspace, model,
                 ValueArena(scratch_for(*root.span.source, model), workspace.comparing)};
  const Value config = with_blanks_marked(root, run.arena);
  AwsLocation location = workspace.location;
  location.fill_from({.region = std::string(config["metadata"]["region"].text)});
  run.stack.location = location_for(location, "${region}", "${account}");
  const Span anchor = root["metadata"] ? root["metadata"].key_span() : root["apiVersion"].span;
  if (!config["metadata"]["name"])
    model.diagnostics.push_back(
        {"invalid-template", anchor, "the ClusterConfig has no metadata.name"});
  // A file for `eksctl create nodegroup` is also a ClusterConfig, but does not define the cluster.
  // Recognise one by its file name and its lack of cluster-wide sections.
  static const LazyRE2 kGroupsName = {
      R"((?i)(^|/)((create|add|new|eks|managed)[-_])*(node|ng[-_.])[^/]*$)"};
  const bool only_groups = !config["vpc"]["clusterEndpoints"] && !config["addons"] &&
                           !config["accessConfig"] &&
                           RE2::PartialMatch(root.span.source->path().shown(), *kGroupsName);
  const std::array inputs = {keyed("config", config),
                             keyed("only_groups", ValueArena::boolean(only_groups, anchor))};
  ModuleInstance(run, eksctl_summary(), nullptr, run.arena.object(inputs, anchor), anchor)
      .declare();
  // What the summary does not describe is left for `diff` to notice.
  if (run.arena.is_exact())
    run.stack.declarations.push_back({.address = "the ClusterConfig",
                                      .properties = config,
                                      .span = anchor,
                                      .full_type = "eksctl"});
  map_stack(run.stack, run.arena, model);
}

}  // namespace rolecall
