// The operations on a `Path` that need no file system.

#include "rolecall/fs/path.h"

#include <filesystem>

#include "rolecall/text/strings.h"

namespace rolecall {

Path::Path(std::string shown, std::string key)
    : data_(std::make_shared<const Data>(Data{std::move(shown), std::move(key)})) {}

const Path::Data& Path::empty() {
  static const Data nothing;
  return nothing;
}

std::string_view Path::name() const { return after_last(key(), '/'); }

Path Path::folder() const {
  // A git revision's file is shown as REV:name, which has no slash to cut at.
  const size_t own = shown().ends_with(name()) ? name().size() : shown().size();
  return {shown().substr(0, shown().size() - own), std::string(folder_key())};
}

std::string_view Path::folder_key() const { return folder_of(key()); }

Path Path::child(std::string_view name) const {
  return {std::string(shown()).append(name), std::string(key()).append(name)};
}

std::string Path::relative_to(const Path& folder) const {
  if (is_within(folder)) return key().substr(folder.key().size());
  std::string way = std::filesystem::path(key()).lexically_relative(folder.key());
  if (way.ends_with("/.")) way.pop_back();
  return key().ends_with('/') && !way.ends_with('/') ? way + "/" : way;
}

}  // namespace rolecall
