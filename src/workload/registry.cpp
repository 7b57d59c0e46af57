// Reads profiles and provisioners from rules/ and from the user's files.

#include "rolecall/workload/registry.h"

#include <ranges>

#include "rolecall/syntax/builtin.h"
#include "rolecall/syntax/parse.h"
#include "rolecall/text/format.h"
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
  throw Error(format_text("unknown {} \"{}\"{}", noun, name, suggestion(name, names)));
}

std::span<const Profile> builtin_profiles() {
  static const std::vector<Profile> profiles = read_folder("workloads/", read_profile);
  return profiles;
}

}  // namespace

void ProfileRegistry::add(const Profile& profile) {
  if (all_.empty()) all_.assign_range(builtin());
  add_unique(all_, &profile);
}

std::vector<const Profile*> ProfileRegistry::of_add_on(std::string_view name) const {
  const auto lists_it = [&](const Profile* profile) { return contains(profile->add_ons, name); };
  return {std::from_range, all() | std::views::filter(lists_it)};
}

std::span<const Profile* const> ProfileRegistry::builtin() {
  static const std::vector<const Profile*> pointers(
      std::from_range,
      builtin_profiles() | std::views::transform([](const Profile& each) { return &each; }));
  return pointers;
}

const Profile& ProfileRegistry::builtin(std::string_view name) {
  return named(builtin_profiles(), name, "workload");
}

const Profile& ProfileRegistry::of_nodes() {
  return *std::ranges::find_if(builtin_profiles(), &Profile::is_node);
}

const Profile& ProfileFiles::named(const std::string& name, const FileSystem& files) {
  if (!names_profile_file(name)) return ProfileRegistry::builtin(name);
  const Path path = files.argument(name);
  auto found = loaded_.find(path);
  if (found == loaded_.end()) {
    const SourcePtr source = read_source(files, path);
    found = loaded_.try_emplace(path, source, read_profile(parse_settings(*source))).first;
    found->second.second.argument = name;
  }
  return found->second.second;
}

std::vector<const Profile*> ProfileFiles::all() const {
  return {std::from_range,
          loaded_ | std::views::transform([](const auto& entry) { return &entry.second.second; })};
}

std::span<const Provisioner> provisioners() {
  static const std::vector<Provisioner> all = read_folder("provisioners/", read_provisioner);
  return all;
}

const Provisioner& provisioner_named(std::string_view name) {
  return named(provisioners(), name, "provisioner");
}

}  // namespace rolecall
