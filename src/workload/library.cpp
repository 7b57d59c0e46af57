#include "rolecall/workload/library.h"

#include <map>
#include <mutex>

#include "rolecall/fs/disk.h"
#include "rolecall/syntax/builtin.h"
#include "rolecall/syntax/parse.h"
#include "rolecall/text/say.h"
#include "rolecall/text/strings.h"

namespace rolecall {
namespace {

template <typename Item>
std::vector<Item> read_folder(std::string_view folder, Item (*read)(const Value&)) {
  std::vector<Item> items;
  for (const BuiltinDocument& document : kBuiltinDocuments) {
    if (document.path.starts_with(folder)) items.push_back(read(*document.root));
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

const Profile& profile_named(std::string_view name) {
  if (!names_profile_file(name)) return named(builtin_profiles(), name, "workload");
  static std::mutex lock;
  static std::map<std::string, std::pair<SourcePtr, Profile>> loaded;
  const Disk disk;
  const std::string key = disk.path(name).key();
  const std::scoped_lock guard(lock);
  if (const auto found = loaded.find(key); found != loaded.end()) return found->second.second;
  const SourcePtr source = read_source(disk, disk.path(name));
  return loaded.try_emplace(key, source, read_profile(parse_settings(*source)))
      .first->second.second;
}

const Provisioner& provisioner_named(std::string_view name) {
  return named(provisioners(), name, "provisioner");
}

}  // namespace rolecall
