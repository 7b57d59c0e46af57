// Follows symbolic links to find where a path really lies, relative to its repository.

#include "rolecall/fs/repository.h"

#include "rolecall/text/format.h"
#include "rolecall/text/strings.h"

namespace rolecall {

bool is_in_bounds(const FileSystem& files, const Path& bound, const Path& path) {
  const std::string real = files.target(path).key() + "/";
  return real.starts_with(bound.key()) &&
         !("/" + real.substr(bound.key().size())).contains("/.git/");
}

void refuse_link_out_of_repository(const FileSystem& files, std::string_view spelling) {
  for (size_t end = 0; end < spelling.size();) {
    end = std::min(spelling.find('/', end + 1), spelling.size());
    const Path step = files.path(spelling.substr(0, end));
    if (files.target(step) == step) continue;
    const Path repository = files.repository_of(step.folder_key());
    if (repository && !is_in_bounds(files, repository, step))
      throw Error(
          format_text("{} is a link that leads out of its repository; name the real path instead",
                      spelling.substr(0, end)));
  }
}

std::string path_from_root(const FileSystem& files, const Path& file) {
  const Path real = files.target(file);
  const Path& here = files.working_folder();
  // Try the working folder's repository first, so that a submodule's file gets its path in the
  // outer repository.
  for (const Path& base :
       {files.repository_of(here.key()), files.repository_of(real.folder_key()), here}) {
    if (base && real.is_within(base)) return real.relative_to(base);
  }
  return real.key();
}

}  // namespace rolecall
