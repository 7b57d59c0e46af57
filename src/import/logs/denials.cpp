// Searches log text for a few marker strings, such as "AccessDenied", and then reads the line or
// CloudTrail record around each hit. Nothing is parsed as JSON, so truncated input works too.

#include "rolecall/import/denials.h"

#include <array>
#include <cstring>

#include "rolecall/text/strings.h"

namespace rolecall {
namespace {

/// How many bytes before and after a marker string are searched for the denial's details.
constexpr size_t kReach = 16384;
constexpr size_t kNowhere = std::string_view::npos;
constexpr std::string_view kPerform = "authorized to perform";
constexpr auto kDenialMarks = std::to_array<std::string_view>(
    {kPerform, "AccessDenied", "UnauthorizedOperation", "NoCredentialProviders"});

/// Far quicker than `std::string_view::find` where the first letter is common.
size_t find_fast(std::string_view text, std::string_view part, size_t from = 0) {
  if (from >= text.size()) return kNowhere;
  const void* found = memmem(text.data() + from, text.size() - from, part.data(), part.size());
  return found == nullptr ? kNowhere
                          : static_cast<size_t>(static_cast<const char*>(found) - text.data());
}

std::string_view behind(std::string_view text, std::string_view mark) {
  const size_t at = find_fast(text, mark);
  return at == kNowhere ? std::string_view() : text.substr(at + mark.size());
}

/// The name or ARN that starts `text`, without the punctuation that follows it.
std::string_view token_at(std::string_view text) {
  const auto is_edge = [](char c) {
    return is_blank(c) || c == '\0' || c == '\x1b' || c == '"' || c == '\\' || c == '\'' ||
           c == ',';
  };
  while (!text.empty() && (is_edge(text[0]) || text[0] == ':')) text.remove_prefix(1);
  text = text.substr(0, static_cast<size_t>(std::ranges::find_if(text, is_edge) - text.begin()));
  while (!text.empty() && std::string_view(".;)]}").contains(text.substr(text.size() - 1)))
    text.remove_suffix(1);
  return text;
}

/// The value of a JSON field, found by text search so that JSON escaped in a string works too.
std::string_view field_of(std::string_view record, std::string_view name) {
  const std::string_view value = token_at(behind(record, name));
  return value == "null" ? "" : value;
}

/// The JSON object that encloses the offset `hit`, found by counting braces.
std::string_view record_around(std::string_view text, size_t hit) {
  size_t begin = hit;
  for (int depth = 0; begin > 0 && depth >= 0;) {
    const char c = text[--begin];
    depth += static_cast<int>(c == '}') - static_cast<int>(c == '{');
  }
  size_t end = hit;
  for (int depth = 0; end < text.size() && depth >= 0; ++end)
    depth += static_cast<int>(text[end] == '{') - static_cast<int>(text[end] == '}');
  return text.substr(begin, end - begin);
}

/// The details of one occurrence of a denial, as views into the scanner's buffer.
struct Sighting {
  std::string_view service;  // empty if `action` has its prefix
  std::string_view action;
  std::string_view principal;
  std::string_view resource;
  std::string_view region;
  std::string_view layer;
  bool by_deny = false;
};

/// Reads "User: ARN is not authorized to perform: ACTION on resource: ARN because ...". Returns the
/// offset in `text` after the action or resource, or zero if the sentence is not there.
size_t read_sentence(std::string_view text, Sighting& seen) {
  for (size_t at = 0; (at = find_fast(text, kPerform, at)) != kNowhere;) {
    const std::string_view head = text.substr(0, at);
    at += kPerform.size();
    const std::string_view action = token_at(text.substr(at));
    if (!action.contains(':')) continue;  // "... this operation."
    seen.action = action;
    if (const size_t user = head.rfind("User: "); user != kNowhere)
      seen.principal = token_at(head.substr(user + 6));
    std::string_view rest = text.substr(static_cast<size_t>(action.end() - text.begin()));
    if (rest.starts_with(" on resource:")) {
      seen.resource = token_at(rest.substr(13));
      rest.remove_prefix(static_cast<size_t>(seen.resource.end() - rest.begin()));
    }
    const std::string_view reason = rest.substr(0, 80);
    seen.by_deny = reason.contains("with an explicit deny");
    for (const std::string_view layer :
         {"identity-based policy", "permissions boundary", "service control policy",
          "resource control policy", "session", "VPC endpoint policy", "resource-based policy",
          "role trust policy"}) {
      if (!reason.contains(layer) || (!seen.by_deny && !reason.contains("because"))) continue;
      seen.layer = layer == "session" ? "session policy" : layer;
      break;
    }
    return text.size() - rest.size();
  }
  return 0;
}

/// Reads the action from an SDK error such as "operation error Auto Scaling: SetDesiredCapacity".
/// If errors are nested, the last (innermost) call is the one that was denied.
void read_operation(std::string_view head, Sighting& seen) {
  constexpr std::string_view kOperation = "operation error ";
  const size_t at = head.rfind(kOperation);
  if (at == kNowhere) return;
  const std::string_view rest = head.substr(at + kOperation.size());
  seen.service = before(rest, ":");
  seen.action = token_at(after(rest, ":"));
}

std::string action_of(const Sighting& seen) {
  if (seen.service.empty()) return std::string(seen.action);
  const std::string service = replace_all(lower(seen.service), " ", "");
  const bool hyphenated = service == "eksauth" || service == "arczonalshift";
  return (hyphenated ? replace_all(lower(seen.service), " ", "-") : service) + ":" +
         std::string(seen.action);
}

std::string_view role_in(std::string_view principal) {
  if (principal.contains(":assumed-role/")) return before(after(principal, "/"), "/");
  return principal.contains(":role/") ? after_last(principal, '/') : "";
}

}  // namespace

std::string_view Denial::role() const { return role_in(principal); }

void DenialScanner::feed(std::string_view text) {
  buffer_ += text;
  if (buffer_.size() < 16 * kReach) return;
  scan(buffer_.size() - kReach);
  const size_t done = buffer_.size() - (2 * kReach);
  buffer_.erase(0, done);
  next_ -= done;
  consumed_ -= std::min(consumed_, done);
}

std::vector<Denial> DenialScanner::finish() {
  scan(buffer_.size());
  return std::move(denials_);
}

void DenialScanner::scan(size_t limit) {
  std::array<size_t, kDenialMarks.size()> hits{};
  for (size_t i = 0; i < hits.size(); ++i) hits[i] = find_fast(buffer_, kDenialMarks[i], next_);
  for (size_t hit = 0; (hit = std::ranges::min(hits)) < limit;) {
    next_ = consumed_ = take(hit);
    for (size_t i = 0; i < hits.size(); ++i) {
      if (hits[i] < next_) hits[i] = find_fast(buffer_, kDenialMarks[i], next_);
    }
  }
  next_ = std::max(next_, limit);
}

size_t DenialScanner::take(size_t hit) {
  const size_t from = std::max(consumed_, hit - std::min(hit, kReach));
  const std::string_view window = std::string_view(buffer_).substr(from, hit - from + kReach);
  hit -= from;
  const size_t line_start = window.substr(0, hit).rfind('\n') + 1;
  const std::string_view head = window.substr(line_start, hit - line_start);
  const bool in_record =
      head.substr(head.size() - std::min<size_t>(head.size(), 24)).contains("errorCode");
  const std::string_view text =
      in_record ? record_around(window, hit) : before(window.substr(line_start), "\n");

  Sighting seen;
  auto kind =
      window.substr(hit).starts_with("NoCred") ? Denial::Kind::NoCredentials : Denial::Kind::Call;
  size_t size = kind == Denial::Kind::Call ? read_sentence(text, seen) : 0;
  if (in_record) seen.region = field_of(text, "awsRegion");
  if (in_record && size == 0) {
    seen.service = before(field_of(text, "eventSource"), ".amazonaws");
    seen.service = after_last(seen.service, '.');
    seen.action = field_of(text, "eventName");
    seen.principal = token_at(text.substr(std::min(find_fast(text, "arn:"), text.size())));
  } else if (size == 0 && kind == Denial::Kind::Call) {
    read_operation(head, seen);
    const auto* hint =
        find_first(hints_, [&](const auto& entry) { return head.contains(entry.first); });
    if (seen.action.empty() && hint != nullptr) seen.action = hint->second;
  }
  if (in_record || size == 0) size = text.size();
  if (kind == Denial::Kind::Call && seen.action.empty()) kind = Denial::Kind::Unnamed;

  const std::string_view type = before(after_last(before(seen.resource, "/"), ':'), "/");
  key_.assign(1, static_cast<char>(kind))
      .append(seen.service)
      .append(seen.action)
      .append(" ")
      .append(role_in(seen.principal))
      .append(" ")
      .append(type)
      .append(seen.layer)
      .append(seen.by_deny ? "!" : "");
  if (const auto found = known_.find(key_); found != known_.end()) {
    ++denials_[found->second].count;
  } else if (denials_.size() == kMostDenials) {
    ++dropped_;
  } else {
    known_.emplace(key_, denials_.size());
    denials_.push_back({kind, action_of(seen), std::string(seen.principal),
                        std::string(seen.resource), std::string(seen.region),
                        std::string(seen.layer), seen.by_deny, 1});
  }
  return from + std::max(hit + 1, static_cast<size_t>(text.data() - window.data()) + size);
}

}  // namespace rolecall
