// `check --base`: checks the files as they are at the merge base, and makes a baseline in memory of
// what it finds.

#include "../diff/sides.h"
#include "rolecall/commands/baseline.h"

namespace rolecall {

std::shared_ptr<const Baseline> findings_at_base(const std::string& revision,
                                                 const CheckOptions& options,
                                                 const FileSystem& files) {
  if (options.project.piped_file(files)) throw Error("--base cannot be used with standard input");
  Sides sides({options.project, revision}, files);
  const std::map<std::string, std::string> new_keys = sides.changes.value_or(Changes()).new_keys;
  Side& base = *sides.old_side;
  CheckOptions then{.project = base.project().options(), .accepts_all = true};
  for (const auto& [old_key, new_key] : new_keys) {
    if (std::ranges::contains(base.roots(), new_key, &Path::key))
      then.project.paths.push_back(old_key);
  }
  const FileSystem& old_files = base.files_with_settings();
  std::erase_if(then.project.paths, [&](const std::string& path) {
    return old_files.kind(old_files.path(path)) == FileKind::Missing;
  });

  auto known = std::make_shared<Baseline>(std::make_shared<Source>("", ""), files);
  try {
    Outcome outcome = then.project.paths.empty() ? Outcome() : check(then, old_files);
    for (std::vector<Finding>* findings : {&outcome.accepted, &outcome.findings}) {
      for (Finding& finding : *findings) {
        Path& path = finding.primary.where.path;
        if (const auto renamed = new_keys.find(path.key()); renamed != new_keys.end())
          path = Path::of_text(renamed->second);
        known->add(finding);
      }
    }
  } catch (const Error&) {
    return known;  // the old configuration is invalid, so every finding counts as new
  }
  return known;
}

}  // namespace rolecall
