// A path with two forms: `key` to compare, and `shown` to print.

#pragma once

#include <compare>
#include <memory>
#include <string>
#include <string_view>

namespace rolecall {

/// The path of a file or a folder, made by `FileSystem::path`. Two paths are equal if they name the
/// same entry of the same folder, however each was written: ./a.tf equals a.tf. Both forms of a
/// folder's path end in a slash, except that the working folder is shown as "". Cheap to copy.
class Path {
 public:
  Path() = default;
  Path(std::string shown, std::string key);
  /// Uses `name` as both forms, without resolving it. For text that is in no file, such as a
  /// generated policy, or for a name that is already a key.
  static Path of_text(const std::string& name) { return {name, name}; }

  explicit operator bool() const { return data_ != nullptr; }

  /// The form for reports and messages. It is absolute only if the user's path was.
  const std::string& shown() const { return data().shown; }
  /// The form to compare: absolute, with links among its folders resolved. The last part may still
  /// be a link.
  const std::string& key() const { return data().key; }
  /// The part after the last slash.
  std::string_view name() const;

  /// The folder that holds this file.
  Path folder() const;
  /// The key of that folder, without making a `Path`.
  std::string_view folder_key() const;
  /// An entry of this folder. A subfolder's name must end in a slash.
  Path child(std::string_view name) const;
  bool is_within(const Path& folder) const { return key().starts_with(folder.key()); }
  /// This path relative to `folder`, with as many ".." as it takes.
  std::string relative_to(const Path& folder) const;

  bool operator==(const Path& other) const { return data_ == other.data_ || key() == other.key(); }
  std::strong_ordering operator<=>(const Path& other) const { return key() <=> other.key(); }

 private:
  struct Data {
    std::string shown;
    std::string key;
  };

  const Data& data() const { return data_ ? *data_ : empty(); }
  static const Data& empty();

  std::shared_ptr<const Data> data_;
};

/// A write goes first to a temporary file beside its target, named with this extension and a
/// number, such as .rolecall-123.
constexpr std::string_view kTemporaryExtension = "rolecall-";

/// The text of `path` up to and including its last slash.
inline std::string_view folder_of(std::string_view path) {
  return path.substr(0, path.rfind('/') + 1);
}

/// The key of the folder above the one with this key. The root is its own parent.
inline std::string_view parent_of(std::string_view folder_key) {
  return folder_key.size() < 2 ? folder_key
                               : folder_of(folder_key.substr(0, folder_key.size() - 1));
}

}  // namespace rolecall
