#include "rolecall/workload/library.h"

#include <map>
#include <mutex>

#include "rolecall/syntax/file.h"
#include "rolecall/text/embedded.h"
#include "rolecall/text/say.h"
#include "rolecall/text/strings.h"

namespace rolecall {
namespace {

template <typename Item>
std::vector<Item> read_folder(std::string_view folder, Item (*read)(const SourcePtr&)) {
  std::vector<Item> items;
  for (const EmbeddedFile& file : kEmbeddedFiles) {
    if (!file.path.starts_with(folder)) continue;
    items.push_back(read(std::make_shared<Source>(std::string(file.path), std::string(file.text))));
  }
  return items;
}

template <typename Item>
const Item& named(std::span<const Item> items, std::string_view name, std::string_view noun) {
  std::vector<std::string_view> names;
  for (const Item& item : items) {
    if (item.name == name) return item;
    names.push_back(item.name);
  }
  throw Error(say("unknown {} \"{}\"{}", noun, name, suggestion(name, names)));
}

}  // namespace

std::span<const Profile> builtin_profiles() {
  static const std::vector<Profile> profiles = read_folder("workloads/", read_profile);
  return profiles;
}

std::span<const Provisioner> provisioners() {
  static const std::vector<Provisioner> all = read_folder("provisioners/", read_provisioner);
  return all;
}

const Profile& profile_named(const std::string& name) {
  if (!names_profile_file(name)) return named(builtin_profiles(), name, "workload");
  static std::mutex lock;
  static std::map<std::string, Profile> loaded;
  const std::scoped_lock guard(lock);
  if (const auto found = loaded.find(name); found != loaded.end()) return found->second;
  return loaded.emplace(name, read_profile(read_source(name))).first->second;
}

const Provisioner& provisioner_named(std::string_view name) {
  return named(provisioners(), name, "provisioner");
}

}  // namespace rolecall
