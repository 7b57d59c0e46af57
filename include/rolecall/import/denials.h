#pragma once

// Finds AWS's denials in pasted messages, controllers' logs and CloudTrail records.

#include <map>
#include <string>
#include <vector>

namespace rolecall {

struct Denial {
  enum class Kind : uint8_t { Call, Unnamed, NoCredentials };
  Kind kind = Kind::Call;
  std::string action;
  std::string principal;
  std::string resource;  // the first that was seen
  std::string region;
  std::string layer;  // as AWS names it: "identity-based policy" and so on
  bool by_deny = false;
  size_t count = 0;

  /// The role's name, if the principal is a role or its session.
  std::string_view role() const;
};

/// Text that a controller logs before a denial that names no action, and that action.
using LogHints = std::vector<std::pair<std::string_view, std::string_view>>;

/// Takes text in pieces of any size, in constant memory. Denials that differ only in their session
/// or in the resource's id are one.
class DenialScanner {
 public:
  static constexpr size_t kMostDenials = 200;

  explicit DenialScanner(LogHints hints) : hints_(std::move(hints)) {}

  void feed(std::string_view text);
  /// In the order of their first appearance.
  std::vector<Denial> finish();
  /// How many were past `kMostDenials` distinct ones.
  size_t dropped() const { return dropped_; }

 private:
  void scan(size_t limit);
  /// Reads the denial around `hit`, and returns where it ends.
  size_t take(size_t hit);

  LogHints hints_;
  std::string buffer_;
  size_t next_ = 0;      // where the search goes on
  size_t consumed_ = 0;  // the end of the last denial
  std::string key_;
  std::map<std::string, size_t, std::less<>> known_;
  std::vector<Denial> denials_;
  size_t dropped_ = 0;
};

}  // namespace rolecall
