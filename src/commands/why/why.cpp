// Extracts the denials from a message or a log, replays each against every unit, and keeps the
// explanation that fits best.

#include "rolecall/commands/why.h"

#include "../analyses.h"
#include "replay.h"
#include "rolecall/fs/disk.h"
#include "rolecall/project/loader.h"
#include "rolecall/text/format.h"
#include "rolecall/text/strings.h"
#include "rolecall/workload/registry.h"

namespace rolecall {
namespace {

constexpr std::string_view kShapes =
    "no denial was recognised. The supported forms are: "
    "\"User: ARN is not authorized to perform: ACTION on resource: ARN\"; "
    "\"Not authorized to perform sts:AssumeRoleWithWebIdentity\"; "
    "\"operation error SERVICE: Operation, ... AccessDenied\" (or UnauthorizedOperation); "
    "and CloudTrail records with such an errorCode";

LogHints log_hints(const ProfileRegistry& profiles) {
  LogHints hints;
  for (const Profile* profile : profiles.all()) {
    for (const Call& call : profile->calls) {
      if (!call.logged_as.empty()) hints.emplace_back(call.logged_as, call.action);
    }
  }
  return hints;
}

/// Rejoins a pasted message that a terminal wrapped. A line that looks like the start of another
/// message, or like JSON, stays separate.
std::string unwrapped(std::string_view message) {
  std::string text;
  for (const std::string_view line : split(message, '\n')) {
    const bool starts_anew = line.contains("AccessDenied") ||
                             line.contains("UnauthorizedOperation") || line.contains("\":");
    text.append(starts_anew ? "\n" : " ").append(trim(line));
  }
  return text;
}

DenialExplanation explain_unnamed(const Denial& denial) {
  if (denial.kind == Denial::Kind::NoCredentials) {
    return {.denial = denial,
            .reason = "the pod found no credentials, so no policy was consulted",
            .remarks = {{"help",
                         "check the service account's role-arn annotation or Pod Identity "
                         "association, and restart the pod"}}};
  }
  return {.denial = denial,
          .reason = "the message names no action",
          .remarks = {{"help",
                       "CloudTrail has the call; for an encoded message, run aws sts "
                       "decode-authorization-message; rolecall check lists what the files deny"}}};
}

/// Whether the paths are several policy files, which are then taken as one role.
bool names_one_role(Project& project, const FileSystem& files) {
  const auto is_loose = [&](const Path& path) {
    return files.kind(path) != FileKind::Folder && !is_terraform_code(path.name()) &&
           !load_one(project, files, {&path, 1}, Grouping::EachPolicy).model.declared;
  };
  return project.inputs().size() > 1 && std::ranges::all_of(project.inputs(), is_loose);
}

}  // namespace

DenialExplanations explain_denials(const ProjectOptions& options, const FileSystem& files,
                                   const std::string& message, const std::string& log) {
  Project project(options, files);
  DenialScanner scanner(log_hints(project.main_settings().options().profiles));
  if (log.empty()) {
    scanner.feed(unwrapped(message));
  } else {
    read_pieces(log, [&](std::string_view piece) { scanner.feed(piece); });
  }
  const std::vector<Denial> denials = scanner.finish();
  if (denials.empty()) throw Error(std::string(kShapes));

  std::vector<std::optional<Candidate>> best(denials.size());
  const auto consider = [&](const Analysis& analysis, const WorkloadOptions& workload_options) {
    for (size_t i = 0; i < denials.size(); ++i) {
      if (denials[i].kind != Denial::Kind::Call) continue;
      for (Candidate& candidate : replay_denial(denials[i], analysis, workload_options)) {
        if (!best[i] || candidate.fit > best[i]->fit) best[i] = std::move(candidate);
      }
    }
  };
  if (names_one_role(project, files)) {
    const Unit unit = load_one(project, files, project.inputs(), Grouping::OneRole);
    unit.require_sound();
    const WorkloadOptions& workload_options = project.main_settings().options();
    consider(analyse(unit.model, workload_options), workload_options);
  } else {
    for_each_analysis(options, files, consider);
  }

  DenialExplanations explanations{.dropped = scanner.dropped()};
  for (size_t i = 0; i < denials.size(); ++i) {
    const Denial& denial = denials[i];
    if (auto& found = best[i]) {
      explanations.all.push_back(std::move(found->explanation));
    } else if (denial.kind == Denial::Kind::Call) {
      explanations.all.push_back(
          {.denial = denial,
           .reason = "the files hold no policy for it",
           .remarks = {{"help", "name the role's policy files, or their folder"}}});
    } else {
      explanations.all.push_back(explain_unnamed(denial));
    }
  }
  return explanations;
}

}  // namespace rolecall
