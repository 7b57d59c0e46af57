// Finds AWS access-denied errors in pasted messages, controller logs and CloudTrail records.

#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace rolecall {

/// One distinct access-denied error, and how often it was seen.
struct Denial {
  /// `Call`: a known action was denied. `Unnamed`: the error does not say which action.
  /// `NoCredentials`: the SDK found no credentials (NoCredentialProviders).
  enum class Kind : uint8_t { Call, Unnamed, NoCredentials };
  Kind kind = Kind::Call;
  std::string action;
  std::string principal;
  std::string resource;  // from the first occurrence
  std::string region;
  /// The type of policy that AWS blames, such as "identity-based policy" or "permissions boundary".
  std::string layer;
  bool by_deny = false;  // the message says "with an explicit deny"
  size_t count = 0;

  /// The role's name, if the principal is a role or its session.
  std::string_view role() const;
};

/// Pairs of a log phrase and an IAM action. If an error names no action, but the phrase comes
/// before it on the same line, the paired action is taken to be the denied one.
using LogHints = std::vector<std::pair<std::string_view, std::string_view>>;

/// Scans text that arrives in chunks of any size, in constant memory. Errors that differ only in
/// the session name or the resource's id are merged into one `Denial`.
class DenialScanner {
 public:
  static constexpr size_t kMostDenials = 200;

  explicit DenialScanner(LogHints hints) : hints_(std::move(hints)) {}

  void feed(std::string_view text);
  /// Scans the remaining text, and returns the denials in order of first appearance.
  std::vector<Denial> finish();
  /// The number of errors that were discarded because `kMostDenials` distinct ones were stored.
  size_t dropped() const { return dropped_; }

 private:
  void scan(size_t limit);
  /// Reads the denial around `hit`, and returns where it ends.
  size_t take(size_t hit);

  LogHints hints_;
  std::string buffer_;
  size_t next_ = 0;      // the offset in `buffer_` where the search resumes
  size_t consumed_ = 0;  // the end of the last denial
  std::string key_;      // the current denial's key in `known_`
  std::map<std::string, size_t, std::less<>> known_;  // indexes into `denials_`
  std::vector<Denial> denials_;
  size_t dropped_ = 0;
};

}  // namespace rolecall
