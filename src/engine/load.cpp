// One role, template or module at a time, for the commands that do not walk folders.

#include "load.h"

#include <filesystem>

#include "rolecall/fs/disk.h"
#include "rolecall/text/say.h"
#include "rolecall/text/strings.h"
#include "unit.h"

namespace rolecall {

Estate load_alone(const SourcePtr& source, const Surroundings& surroundings,
                  const CheckOptions& options, Purpose purpose) {
  Files files(options, purpose);
  Unit unit(source, surroundings, true, files);
  if (const auto& fault = unit.imported().fault) throw SyntaxError(*fault);
  if (!unit.imported().skipped.empty())
    throw Error(say("{}: {}", source->path().shown(), unit.imported().skipped));
  if (unit.estate().declared) unit.form_roles(Folder(sketch(unit.estate(), surroundings)));
  return std::move(unit).take();
}

void require_sound(const Estate& estate) {
  for (const Flaw& flaw : estate.faults) {
    if (flaw.rule == "syntax-error") throw error_at(flaw.span, flaw.message);
  }
  for (const auto& document : estate.documents) {
    for (const Fault& fault : document->policy.faults) throw error_at(fault.span, fault.message);
  }
}

Estate load_role(const std::vector<std::string>& paths, const Surroundings& surroundings) {
  Estate estate;
  Policies policies;
  for (const std::string& path : paths) {
    const SourcePtr source = read_source(file_standing_for(path));
    const size_t known =
        estate.documents.size() + estate.service_accounts.size() + estate.resources.size();
    const Imported imported =
        is_terraform_code(source->path().shown()) ? Imported() : import_file(source, estate, true);
    if (imported.fault) throw error_at(imported.fault->span, imported.fault->what());
    if (estate.declared || is_terraform_code(source->path().shown())) {
      if (paths.size() > 1 && !std::ranges::all_of(paths, is_terraform_code))
        throw Error(say("{} declares roles of its own, so name it alone", path));
      Estate declared = load_alone(source, surroundings, {.paths = paths});
      require_sound(declared);
      return declared;
    }
    if (known ==
        estate.documents.size() + estate.service_accounts.size() + estate.resources.size()) {
      throw Error(say("{}: {}", source->path().shown(),
                      imported.skipped.empty() ? "it holds no IAM policy" : imported.skipped));
    }
  }
  require_sound(estate);
  for (const auto& document : estate.documents) policies.push_back(&document->policy);
  Role& role = surroundings.add_role(estate, policies);
  role.workloads = surroundings.options().workloads;
  role.service_accounts = estate.service_accounts;
  return estate;
}

}  // namespace rolecall
