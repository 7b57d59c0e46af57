// `rolecall split`: picks the policy to split, or edits each one in place in a template or module,
// and proves that the output loses nothing and gains only the reads that were unblocked.

#include "rolecall/fix/split.h"

#include "fix/proof.h"
#include "output.h"
#include "rolecall/checks/checks.h"
#include "rolecall/commands/rewrite.h"
#include "rolecall/eval/compare.h"
#include "rolecall/fs/overlay.h"
#include "rolecall/import/import.h"
#include "rolecall/project/loader.h"
#include "rolecall/syntax/excerpt.h"
#include "rolecall/syntax/parse.h"
#include "rolecall/text/format.h"
#include "rolecall/text/strings.h"

namespace rolecall {
namespace {

/// The text of the edited policy. A file that holds only a JSON policy keeps its layout.
std::string text_of(const EditableValue& edited, const Policy& policy, const Source& source,
                    std::vector<std::string>& remarks) {
  const Span span = policy.node->span;
  const bool bare = span.source == &source &&
                    trim(source.text().substr(source.start())) == span.text() &&
                    looks_like_json(span.text());
  if (bare && edited.is_intact()) return std::string(source.text());
  const std::optional<Edit> edit = bare ? edit_for(edited) : std::nullopt;
  if (const std::string_view harm = edit ? side_effect_of(*edit, *policy.node) : ""; !harm.empty())
    add_unique(remarks, format_text("check what uses the file: {}", harm));
  return edit ? apply_edits(source.text(), {*edit}) : to_json(edited);
}

bool has_allow(const EditableValue& edited) {
  return (edited.key == "Effect" && edited.text != "Deny") ||
         std::ranges::any_of(edited.items, has_allow);
}

std::string gains_in_words(const std::vector<std::string>& reads) {
  if (reads.empty()) return "allows exactly what it did: nothing gained; nothing lost";
  return format_text("now also allows {} ({}); no write gained; nothing lost",
                     reads.size() == 1 ? "this read" : format_text("these {} reads", reads.size()),
                     join_words(reads, "and", 20));
}

/// Describes the change in access. Throws `Error` unless it provably adds only the `freed` reads.
std::string prove(const Policy& original, const Policies& outputs,
                  const std::vector<std::string>& freed) {
  const Comparison change = compare({&original}, outputs);
  if (!only_gains(change, {freed.begin(), freed.end()})) {
    throw Error(
        format_text("the policy was not split, as the result cannot be proved to keep all other "
                    "access unchanged{}{}",
                    change.doubt().empty() ? "" : ": ", change.doubt()));
  }
  return gains_in_words(change.gained.doubt.empty() ? change.gained.actions() : freed);
}

std::vector<Finding> errors_in(const Model& model) {
  std::vector<Finding> faults = run_checks(analyse(model, {})).findings;
  std::erase_if(faults, [](const Finding& finding) {
    constexpr auto kOfPolicies = std::to_array<std::string_view>(
        {"syntax-error", "invalid-policy", "duplicate-key", "invalid-arn"});
    return finding.severity != Severity::Error || !contains(kOfPolicies, finding.rule->id);
  });
  std::ranges::sort(faults, comes_before);
  return faults;
}

/// The user's identity policies in this very file.
Policies own_policies(const Model& model, const Source& source) {
  Policies found;
  for (const auto& document : model.documents) {
    const bool here = document->policy.node->span.source->path() == source.path();
    if (document->policy.kind == Policy::Kind::Identity && !document->evidence && here)
      found.push_back(&document->policy);
  }
  return found;
}

void add_remarks(const Split& split, std::vector<std::string>& remarks) {
  for (const std::string& text : split.withheld)
    add_unique(remarks, "still blocked, as it reads stored data: " + text);
  for (const std::string& text : split.kept_whole)
    add_unique(remarks, "kept whole, with the writes: " + text);
}

/// Splits each policy in a template or a Terraform file in place. Returns nothing if none of them
/// can be edited.
std::optional<SplitResult> split_in_place(const SourcePtr& source, const Model& model,
                                          const Analysis& analysis, Project& project,
                                          const FileSystem& files) {
  SplitResult result;
  std::vector<Edit> edits;
  std::set<std::string> freed;
  bool any_editable = false;
  for (const Policy* policy : own_policies(model, *source)) {
    const Split split = split_policy(*policy, analysis.simulations_with(*policy));
    const bool editable =
        !analysis.document_of(*policy).generated && is_editable(*policy->node) && !policy->partial;
    const std::optional<Edit> edit = editable ? edit_for(split.whole) : std::nullopt;
    any_editable = any_editable || edit || (editable && split.whole.is_intact());
    if (!edit && !split.whole.is_intact())
      result.remarks.push_back(
          format_text("the policy at {} is not split, as it is computed or generated",
                      place_of(policy->anchor())));
    if (const std::string_view harm = edit ? side_effect_of(*edit, *policy->node) : "";
        !harm.empty()) {
      result.remarks.push_back(
          format_text("the policy at {} is not split, as {}", place_of(policy->anchor()), harm));
      continue;
    }
    if (!edit || std::ranges::count(edits, edit->begin, &Edit::begin) > 0) continue;
    edits.push_back(*edit);
    freed.insert(split.freed.begin(), split.freed.end());
    add_remarks(split, result.remarks);
  }
  if (!any_editable) return std::nullopt;
  mark_secrets_by_name(*source);
  if (const auto secrets = source->secrets_in(source->span(0, SIZE_MAX)); !secrets.empty())
    throw error_at(
        secrets[0],
        "this value is a secret, and split would print the whole file; "
        "rolecall check --fix edits it in place, and split --out-dir writes the policy alone");
  std::ranges::sort(edits, {}, &Edit::begin);
  if (std::ranges::adjacent_find(
          edits, [](const Edit& a, const Edit& b) { return b.begin < a.end; }) != edits.end())
    throw Error("several policies share one line; rolecall check --fix splits them in turn");
  result.whole = apply_edits(source->text(), edits);
  Overlay changed(&files);
  changed.set(source->path(), result.whole);
  const Unit reloaded =
      load_one(project, changed, {&source->path(), 1}, Grouping::EachPolicy, Purpose::Proof);
  reloaded.require_parsed();
  const Model& after = reloaded.model;
  if (const std::string objection = objection_to_meaning(analysis, after, freed);
      !objection.empty())
    throw Error("the policy was not split, as " + objection);
  result.remarks.insert(result.remarks.begin(), gains_in_words({freed.begin(), freed.end()}));
  for (const Policy* policy : own_policies(after, *source))
    remark_on_size(*policy, format_text("the policy at {}", place_of(policy->anchor())),
                   result.remarks);
  return result;
}

/// The file's only identity policy, or else the only one that is a workload's.
const Policy& policy_to_split(const Model& model, const Analysis& analysis, const Source& source) {
  Policies found = own_policies(model, source);
  for (const auto& document :
       found.empty() ? std::span(model.documents) : std::span<const std::unique_ptr<Document>>()) {
    if (document->policy.kind == Policy::Kind::Identity && !document->evidence)
      found.push_back(&document->policy);
  }
  if (found.empty())
    throw Error(format_text("{}: it holds no identity policy", source.path().shown()));
  const size_t count = found.size();
  if (count > 1)
    std::erase_if(found,
                  [&](const Policy* policy) { return analysis.simulation_of(*policy) == nullptr; });
  if (found.size() != 1)
    throw Error(format_text(
        "{} holds {} policies, so there is no one to print; rolecall check shows what to "
        "change in each",
        source.path().shown(), count));
  if (found[0]->partial)
    throw Error(
        format_text("{}: some statements come from unknown values, so the policy cannot be split",
                    source.path().shown()));
  return *found[0];
}

}  // namespace

SplitResult split_file(const ProjectOptions& options, const FileSystem& files, bool in_two) {
  Project project(options, files);
  const UnitSpec spec =
      discover(project, files, project.inputs(), Grouping::EachPolicy).units.at(0);
  Unit unit = Loader(project, files, Purpose::Proof).load(spec);
  if (unit.imported.fault) return {.faults = {syntax_finding(*unit.imported.fault)}};
  unit.require_parsed();
  Model& model = unit.model;
  const SourcePtr source = model.sources[0];
  if (std::vector<Finding> faults = errors_in(model); !faults.empty())
    return {.faults = std::move(faults)};
  const Analysis analysis = analyse(model, spec.settings->options());
  if (auto edited = model.declared && !in_two
                        ? split_in_place(source, model, analysis, project, files)
                        : std::nullopt)
    return std::move(*edited);
  const Policy& policy = policy_to_split(model, analysis, *source);
  const Split split = split_policy(policy, analysis.simulations_with(policy));

  SplitResult result;
  Policies outputs;
  std::vector<std::string> cautions;
  const auto output = [&](const EditableValue& edited, std::string& text, std::string_view name) {
    if (in_two && !has_allow(edited)) return;
    text = text_of(edited, policy, *source, cautions);
    remark_on_size(*outputs.emplace_back(parse_again(text, model)), name, cautions);
  };
  if (in_two) {
    output(split.reads, result.reads, "the read policy");
    output(split.writes, result.writes, "the write policy");
    if (outputs.empty())
      throw Error(
          format_text("{} allows nothing, so there is nothing to split", source->path().shown()));
  } else {
    output(split.whole, result.whole, "the policy");
  }
  // Unknown template values become placeholders in the output. Write out and parse the input in the
  // same way, so that the two are comparable.
  const Policy& original =
      policy.evaluated ? *parse_again(to_json(EditableValue::of(*policy.node)), model) : policy;
  result.remarks.push_back(prove(original, outputs, split.freed));
  add_remarks(split, result.remarks);
  if (const Document& document = analysis.document_of(policy); document.generated)
    result.remarks.push_back(
        format_text("the file is generated, so make this change in {}", document.holder));
  else if (model.declared)
    result.remarks.emplace_back(
        "this is the policy alone, with its variables' present values; it does not replace the "
        "file");
  result.remarks.insert(result.remarks.end(), cautions.begin(), cautions.end());
  return result;
}

}  // namespace rolecall
