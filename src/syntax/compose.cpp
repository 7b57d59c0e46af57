// Maps offsets in a composed string back to the source through its pieces, and moves the spans of
// JSON that was parsed from the string to those places.

#include "rolecall/syntax/compose.h"

#include "rolecall/syntax/parse.h"
#include "rolecall/text/strings.h"
#include "rolecall/text/symbol.h"

namespace rolecall {
namespace {

std::span<const Piece> pieces_of(const Value& string, Composer& scratch) {
  if (string.made_of != nullptr && !string.made_of->pieces.empty()) return string.made_of->pieces;
  if (string.computed) {
    scratch.append_result(string.text, string.span);
  } else {
    scratch.append_written(string.text, string.span);
  }
  return scratch.finish(string.span, *string.span.source).made_of->pieces;
}

const Piece& piece_at(std::span<const Piece> pieces, uint32_t offset) {
  return *std::prev(std::ranges::upper_bound(pieces, offset, {}, &Piece::offset));
}

/// Where a range of the composed text was written, and whether both of its ends are literal text.
std::pair<Span, bool> origin_of(std::span<const Piece> pieces, uint32_t begin, uint32_t end) {
  const Piece& first = piece_at(pieces, begin);
  const Piece& last = piece_at(pieces, std::max(begin + 1, end) - 1);
  const Span span{first.from.source,
                  first.literal ? first.from.begin + (begin - first.offset) : first.from.begin,
                  last.literal ? std::min(last.from.begin + (end - last.offset), last.from.end)
                               : last.from.end};
  if (first.from.source != last.from.source || span.end < span.begin) return {first.from, false};
  return {span, first.literal && last.literal};
}

/// Calls `change` on every node. The cast is safe because the tree has just been parsed, so nothing
/// else refers to it.
template <typename Change>
void change_each(Value& value, const Change& change) {
  for (const Value& item : value.items()) change_each(const_cast<Value&>(item), change);
  change(value);
}

constexpr std::string_view kSymbolStart = "SYMBOLx";

/// Encodes each symbol as an ASCII word, because libyaml rejects text that is not UTF-8.
std::string with_symbols_spelt(std::string_view text) {
  std::string spelt(text);
  for (const std::string_view mark : symbols_in(text)) {
    std::string word(kSymbolStart);
    for (const char c : mark.substr(1, mark.size() - 2)) word += static_cast<char>('A' + (c & 0xF));
    spelt = replace_all(spelt, mark, word.append("x"));
  }
  return spelt;
}

std::string with_symbols_restored(std::string_view text) {
  std::string restored;
  while (text.contains(kSymbolStart)) {
    restored.append(before(text, kSymbolStart)).append(1, kSymbolLead);
    text = after(text, kSymbolStart);
    for (const char c : before(text, "x")) restored += static_cast<char>(0x80 | ((c - 'A') & 0xF));
    restored += '\xBF';
    text = after(text, "x");
  }
  return restored.append(text);
}

}  // namespace

void Composer::append_result(std::string_view text, Span from) {
  if (text.empty()) return;
  pieces_.push_back({static_cast<uint32_t>(text_.size()), from, false});
  text_ += text;
}

void Composer::append_written(std::string_view text, Span from) {
  const std::string_view written = from.text();
  const size_t count = pieces_.size();
  const size_t size = text_.size();
  size_t at = 0;
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view line = written == text ? rest : before(rest, "\n");
    at = written.find(line, at);
    if (at == std::string_view::npos) {
      pieces_.resize(count);
      text_.resize(size);
      append_result(text, from);
      return;
    }
    const std::string_view taken = rest.substr(0, line.size() + 1);
    pieces_.push_back({static_cast<uint32_t>(text_.size()),
                       from.source->span(from.begin + at, from.begin + at + line.size()), true});
    text_ += taken;
    at += line.size();
    rest.remove_prefix(taken.size());
  }
}

void Composer::append_part(const Value& string, size_t begin, size_t end) {
  if (begin >= end) return;
  const std::span<const Piece> pieces = string.made_of->pieces;
  for (const Piece* piece = &piece_at(pieces, static_cast<uint32_t>(begin));
       piece < pieces.data() + pieces.size() && piece->offset < end; ++piece) {
    const auto skipped = static_cast<uint32_t>(begin - std::min<size_t>(begin, piece->offset));
    Span from = piece->from;
    if (piece->literal) from.begin = std::min(from.begin + skipped, from.end);
    pieces_.push_back({static_cast<uint32_t>(text_.size() + piece->offset + skipped - begin), from,
                       piece->literal});
  }
  text_ += string.text.substr(begin, end - begin);
}

Value Composer::finish(Span span, const Source& owner) const {
  const Provenance origin{.pieces = owner.keep_all(std::span(pieces_))};
  return {.kind = Value::Kind::String,
          .computed = true,
          .span = span,
          .text = owner.keep(text_),
          .made_of = owner.keep_all(std::span(&origin, 1)).data()};
}

Span written_at(const Value& string, size_t begin, size_t end) {
  return origin_of(string.made_of->pieces, static_cast<uint32_t>(begin), static_cast<uint32_t>(end))
      .first;
}

Value parse_embedded_json(const Value& string) {
  Composer scratch;
  const std::span<const Piece> pieces = pieces_of(string, scratch);
  const Source& inner = string.span.source->embed(std::string(string.text), string.span);
  // If no part is literal, keep the spans in the embedded text: they at least tell one statement
  // from another.
  if (std::ranges::none_of(pieces, &Piece::literal)) return parse_json_template(inner);
  try {
    Value root = parse_json_template(inner);
    change_each(root, [&](Value& value) {
      const Span key =
          value.key_end == 0 ? Span() : origin_of(pieces, value.key_begin, value.key_end).first;
      const auto [span, as_written] = origin_of(pieces, value.span.begin, value.span.end);
      value.span = span;
      value.computed = !as_written;
      value.key_begin = key.source == span.source ? key.begin : 0;
      value.key_end = key.source == span.source ? key.end : 0;
    });
    return root;
  } catch (const LimitError&) {
    throw;
  } catch (const SyntaxError& error) {
    throw SyntaxError(origin_of(pieces, error.span.begin, error.span.end).first, error.what());
  }
}

std::vector<Value> parse_embedded_yaml(const Value& string) {
  const Source& inner = string.span.source->embed(with_symbols_spelt(string.text), string.span);
  std::vector<Value> documents = parse_yaml(inner);
  const auto restore = [&](std::string_view& text) {
    if (text.contains(kSymbolStart)) text = inner.keep(with_symbols_restored(text));
  };
  for (Value& document : has_symbol(string.text) ? std::span(documents) : std::span<Value>()) {
    change_each(document, [&](Value& value) {
      restore(value.text);
      restore(value.key);
    });
  }
  return documents;
}

}  // namespace rolecall
