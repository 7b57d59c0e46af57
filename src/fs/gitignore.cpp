// Applies the patterns of each folder above an entry. The nearest folder with a matching pattern
// decides.

#include "rolecall/fs/gitignore.h"

#include "rolecall/text/strings.h"
#include "rolecall/text/utf16.h"

namespace rolecall {

void GitIgnore::add_patterns(Node& node, const Path& file) const {
  // Like git, this does not follow a link.
  if (files_.kind(file) != FileKind::File || files_.target(file) != file) return;
  const std::string text = files_.read_start(file, SIZE_MAX);
  const std::string_view lines = text.starts_with(kUtf8Mark) ? after(text, kUtf8Mark) : text;
  for (const std::string_view line : split(lines, '\n')) node.patterns.add(line);
}

const GitIgnore::Node& GitIgnore::node_of(std::string_view folder_key) {
  if (const auto known = nodes_.find(folder_key); known != nodes_.end()) return known->second;
  const Path folder = Path::of_text(std::string(folder_key));
  const Path repository = files_.repository_of(folder_key);
  Node node{.key_size = folder_key.size()};
  if (folder == repository) {
    add_patterns(node, folder.child(".git/info/exclude"));
  } else if (folder_key.size() > 1) {
    node.parent = &node_of(parent_of(folder_key));
  }
  // Outside a repository, skip a .gitignore that is not in or below the working folder: it was not
  // written for these files.
  if (repository || folder.is_within(files_.working_folder()))
    add_patterns(node, folder.child(".gitignore"));
  return nodes_.emplace(folder_key, std::move(node)).first->second;
}

bool GitIgnore::ignores(const Path& entry, bool is_folder) {
  for (const Node* node = &node_of(entry.folder_key()); node != nullptr; node = node->parent) {
    const std::string_view relative = std::string_view(entry.key()).substr(node->key_size);
    if (const std::optional<bool> verdict = node->patterns.verdict(relative, is_folder))
      return *verdict;
  }
  return false;
}

}  // namespace rolecall
