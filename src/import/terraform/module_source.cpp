// Classifies a module's source, in the order of Terraform's `addrs.ParseModuleSource`.

#include "module_source.h"

#include <re2/re2.h>

#include "rolecall/text/format.h"
#include "rolecall/text/strings.h"

namespace rolecall::terraform {

ModuleSource classify_source(std::string_view source) {
  using enum ModuleSource::Kind;
  if (std::string path = replace_all(source, "\\", "/");
      (path + "/").starts_with("./") || (path + "/").starts_with("../"))
    return {.kind = Local, .folder = std::move(path)};

  // The "//" of a URL's scheme does not start a subfolder.
  const std::string_view address = before(source, "?");
  const size_t scheme_end = address.contains("://") ? address.find("://") + 3 : 0;
  const std::string_view folder = after(address.substr(scheme_end), "//");
  const std::string package = lower(address.substr(0, address.find("//", scheme_end)));
  ModuleSource result{.folder = std::string(folder.substr(0, folder.find_last_not_of('/') + 1))};

  static const LazyRE2 kRegistry = {
      R"((?:[\w-]+(?:\.[\w-]+)+(?::\d+)?/)?([\w-]+/[\w-]+/[a-z0-9]+))"};
  static const LazyRE2 kRepository = {
      R"([^/].*[/:]([\w-]+)/terraform-([a-z0-9]+)-([\w-]+)(?:\.git)?/?)"};
  const bool is_git_host =
      package.starts_with("github.com/") || package.starts_with("bitbucket.org/");
  if (!is_git_host && RE2::FullMatch(package, *kRegistry, &result.package)) {
    result.kind = Registry;
    return result;
  }
  std::string owner;
  std::string provider;
  std::string name;
  if (RE2::FullMatch(package, *kRepository, &owner, &provider, &name))
    result.package = format_text("{}/{}/{}", owner, name, provider);
  for (const std::string_view parameter : split(after(source, "?"), '&')) {
    if (parameter.starts_with("ref=")) result.ref = after(parameter, "=");
  }
  return result;
}

}  // namespace rolecall::terraform
