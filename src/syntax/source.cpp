// Works out lines and columns from byte offsets on demand, and tracks the secrets, policies and
// embedded documents of a source.

#include "rolecall/syntax/source.h"

#include "rolecall/fs/file_system.h"
#include "rolecall/text/strings.h"
#include "rolecall/text/utf16.h"

namespace rolecall {
namespace {

constexpr size_t kCheckpointBytes = 1024;
constexpr size_t kFirstArenaBlock = 8192;

}  // namespace

std::string_view Span::text() const { return source->text().substr(begin, end - begin); }

Source::Source(Path path, std::string text)
    : path_(std::move(path)),
      text_(std::move(text)),
      was_utf16_(has_utf16_mark(text_)),
      arena_(kFirstArenaBlock) {
  if (was_utf16_) text_ = Utf16Decoder().decode(text_);
}

SourcePtr Source::fresh_copy() const {
  auto copy = std::make_shared<Source>(path_, text_);
  copy->was_utf16_ = was_utf16_;
  return copy;
}

uint32_t Source::start() const { return text_.starts_with(kUtf8Mark) ? 3 : 0; }

Span Source::span(size_t begin, size_t end) const {
  return {this, static_cast<uint32_t>(std::min(begin, text_.size())),
          static_cast<uint32_t>(std::min(end, text_.size()))};
}

Position Source::advance(Position position, size_t from, size_t to) const {
  from = std::max<size_t>(from, start());
  if (from >= to) return position;
  std::string_view part = text().substr(from, to - from);
  size_t breaks = count_of(part, '\n');
  size_t line_start = breaks == 0 ? 0 : part.rfind('\n') + 1;
  // A CR alone ends a line too.
  for (size_t at = 0; (at = part.find('\r', at)) != std::string_view::npos;) {
    if (text_[from + ++at] == '\n') continue;
    ++breaks;
    line_start = std::max(line_start, at);
  }
  if (breaks > 0) position = {.line = position.line + static_cast<uint32_t>(breaks)};
  part.remove_prefix(line_start);
  const size_t points = count_bytes(part, [](char c) { return !is_continuation(c); });
  const size_t pairs =
      count_bytes(part, [](char c) { return static_cast<unsigned char>(c) >= 0xF0; });
  position.column += static_cast<uint32_t>(points);
  position.utf16_column += static_cast<uint32_t>(points + pairs);
  return position;
}

Position Source::position(uint32_t offset) const {
  const size_t index = offset / kCheckpointBytes;
  const std::scoped_lock lock(lock_);
  if (checkpoints_.empty()) checkpoints_.emplace_back();
  while (checkpoints_.size() <= index) {
    const size_t end = checkpoints_.size() * kCheckpointBytes;
    checkpoints_.push_back(advance(checkpoints_.back(), end - kCheckpointBytes, end));
  }
  return advance(checkpoints_[index], index * kCheckpointBytes, offset);
}

std::string_view Source::keep(std::string_view text) const {
  auto* copy = static_cast<char*>(allocate(text.size(), 1));
  return {copy, std::ranges::copy(text, copy).out};
}

const Source& Source::embed(std::string text, Span holder) const {
  const std::scoped_lock lock(lock_);
  auto& child = embedded_.emplace_back(std::make_unique<Source>(path_, std::move(text)));
  child->holder_ = holder;
  return *child;
}

void Source::mark_secret(Span secret) const {
  const std::scoped_lock lock(lock_);
  uint32_t& end = secrets_[secret.begin];
  end = std::max(end, secret.end);
}

std::vector<Span> Source::secrets_in(Span span) const {
  const std::scoped_lock lock(lock_);
  std::vector<Span> found;
  auto next = secrets_.upper_bound(span.begin);
  if (next != secrets_.begin()) --next;
  for (; next != secrets_.end() && next->first < span.end; ++next) {
    if (next->second > span.begin) found.push_back({this, next->first, next->second});
  }
  return found;
}

void Source::mark_policy(Span policy) const {
  if (policy_around(policy)) return;
  const std::scoped_lock lock(lock_);
  policies_[policy.begin] = policy.end;
}

Span Source::policy_around(Span span) const {
  const std::scoped_lock lock(lock_);
  const auto next = policies_.upper_bound(span.begin);
  if (next == policies_.begin()) return {};
  const auto [begin, end] = *std::prev(next);
  return span.end <= end ? Span{this, begin, end} : Span();
}

SourcePtr read_source(const FileSystem& files, const Path& path) {
  return std::make_shared<const Source>(path, files.read_all(path));
}

Span in_file(Span span) {
  while (span.source->holder()) span = span.source->holder();
  return span;
}

std::string apply_edits(std::string_view text, const std::vector<Edit>& edits) {
  std::string result;
  size_t done = 0;
  for (const Edit& edit : edits) {
    result.append(text.substr(done, edit.begin - done)).append(edit.text);
    done = edit.end;
  }
  return result.append(text.substr(done));
}

}  // namespace rolecall
