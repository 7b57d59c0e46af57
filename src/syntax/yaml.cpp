// Builds `Value` trees from libyaml's events. It resolves aliases and merge keys, and turns a tag
// such as CloudFormation's `!Ref` into an unknown value.

#include <yaml.h>

#include <map>
#include <set>

#include "rolecall/syntax/parse.h"
#include "rolecall/text/strings.h"
#include "rolecall/text/symbol.h"
#include "tree_builder.h"

namespace rolecall {
namespace {

using Kind = Value::Kind;

/// Limits how far aliases expand. They share their target's memory, but code that walks the tree
/// visits every copy.
constexpr size_t kMostAliasedNodes = 2'000'000;

std::string_view view(const yaml_char_t* text) {
  return text == nullptr ? "" : reinterpret_cast<const char*>(text);
}

Kind kind_of_plain(std::string_view text) {
  if (text.empty() || text == "~" || iequals(text, "null")) return Kind::Null;
  if (iequals(text, "true") || iequals(text, "false")) return Kind::Bool;
  return all_digits(text) && (text[0] != '0' || text.size() == 1) ? Kind::Number : Kind::String;
}

class Parser {
 public:
  explicit Parser(const Source& source) : source_(source), tree_(source), byte_(source.start()) {
    yaml_parser_initialize(&parser_);
    const std::string_view text = source.text().substr(source.start());
    yaml_parser_set_encoding(&parser_, YAML_UTF8_ENCODING);
    yaml_parser_set_input_string(&parser_, reinterpret_cast<const unsigned char*>(text.data()),
                                 text.size());
  }
  Parser(const Parser&) = delete;
  Parser& operator=(const Parser&) = delete;
  ~Parser() {
    yaml_event_delete(&event_);
    yaml_parser_delete(&parser_);
  }

  std::vector<Value> parse() {
    while (next() != YAML_STREAM_END_EVENT) {
      switch (event_.type) {
        case YAML_SCALAR_EVENT: scalar(); break;
        case YAML_ALIAS_EVENT: alias(); break;
        case YAML_SEQUENCE_START_EVENT:
          open(Kind::Array, event_.data.sequence_start.anchor, event_.data.sequence_start.tag);
          break;
        case YAML_MAPPING_START_EVENT:
          open(Kind::Object, event_.data.mapping_start.anchor, event_.data.mapping_start.tag);
          break;
        case YAML_SEQUENCE_END_EVENT:
        case YAML_MAPPING_END_EVENT: close(); break;
        default: break;
      }
    }
    return tree_.take();
  }

 private:
  struct Anchor {
    Value value;
    size_t nodes = 0;
    size_t depth = 0;
  };
  struct Open {
    std::string anchor;
    std::string tag;
    size_t nodes_before;
    size_t depth = 0;
  };

  yaml_event_type_t next() {
    yaml_event_delete(&event_);
    if (yaml_parser_parse(&parser_, &event_) != 0) return event_.type;
    if (parser_.error == YAML_READER_ERROR)
      throw syntax_error_at(source_, source_.start() + parser_.problem_offset, "YAML",
                            format_text("{}; save the file as UTF-8", parser_.problem));
    const std::string_view text = source_.text();
    size_t at = offset(parser_.problem_mark);
    // libyaml reads a no-break space as text and fails a little later, so point at a nearby one.
    if (const size_t space = text.rfind("\u00A0", at);
        space != std::string_view::npos &&
        std::ranges::count(text.substr(space, at - space), '\n') < 3)
      at = space;
    const char* problem = parser_.problem == nullptr ? "out of memory" : parser_.problem;
    throw syntax_error_at(
        source_, at, "YAML",
        text.substr(at).starts_with('\t') ? "YAML cannot be indented with tabs" : problem);
  }

  /// libyaml's marks count code points. They mostly move forwards, so this is linear overall.
  size_t offset(const yaml_mark_t& mark) {
    const std::string_view text = source_.text();
    for (; point_ < mark.index && byte_ < text.size(); ++point_) {
      ++byte_;
      while (byte_ < text.size() && is_continuation(text[byte_])) ++byte_;
    }
    for (; point_ > mark.index; --point_) {
      while (is_continuation(text[--byte_])) continue;
    }
    return byte_;
  }

  Span span() {
    const size_t begin = offset(event_.start_mark);
    return source_.span(begin, offset(event_.end_mark));
  }

  bool wants_key() const {
    return tree_.parent() != nullptr && tree_.parent()->is_object() && !tree_.has_key();
  }

  /// Turns a value with a local tag, such as `!Ref`, into an unknown, because only the tag's own
  /// tool can evaluate it. The tag's name and argument are kept in `made_of`.
  void make_unknown(Value& value, std::string_view tag) const {
    Value argument = value;
    argument.key = source_.keep(tag.substr(1));
    const Provenance origin{.structure = &keep(argument, source_)};
    value.made_of = source_.keep_all(std::span(&origin, 1)).data();
    value.kind = Kind::Unknown;
    value.text = source_.keep(symbol(value.span.text().substr(0, 200)));
    value.item_count = 0;
  }

  void place(const Value& value) {
    if (!wants_key()) {
      tree_.add(value);
    } else if (value.is_array() || value.is_object()) {
      throw SyntaxError(value.span, "a key must be text");
    } else {
      tree_.key(value.text, value.span);
    }
  }

  void scalar() {
    const auto& data = event_.data.scalar;
    const std::string_view text(reinterpret_cast<const char*>(data.value), data.length);
    Value value{.kind = data.plain_implicit != 0 ? kind_of_plain(text) : Kind::String,
                .span = span()};
    value.text = value.span.text() == text ? value.span.text() : source_.keep(text);
    if (view(data.tag).starts_with('!')) make_unknown(value, view(data.tag));
    if (data.anchor != nullptr) anchors_[std::string(view(data.anchor))] = {value, 1};
    ++nodes_;
    place(value);
  }

  void alias() {
    const auto found = anchors_.find(std::string(view(event_.data.alias.anchor)));
    if (found == anchors_.end()) throw SyntaxError(span(), "this alias has no anchor before it");
    nodes_ += found->second.nodes;
    aliased_ += found->second.nodes;
    if (aliased_ > kMostAliasedNodes || open_.size() + found->second.depth > kDeepestNesting) {
      throw LimitError(span(),
                       format_text("aliases expand to over the limit of {} values or {} levels",
                                   kMostAliasedNodes, kDeepestNesting));
    }
    note_depth(found->second.depth);
    place(found->second.value);
  }

  void note_depth(size_t depth) {
    if (!open_.empty()) open_.back().depth = std::max(open_.back().depth, depth);
  }

  void open(Kind kind, const yaml_char_t* anchor, const yaml_char_t* tag) {
    if (wants_key()) throw SyntaxError(span(), "a key must be text");
    tree_.open(kind, offset(event_.start_mark));
    open_.push_back({std::string(view(anchor)), std::string(view(tag)), nodes_++});
  }

  void close() {
    // A block's end mark lies at the next token; a flow collection's covers its bracket.
    const Span mark = span();
    const size_t last_end = std::max(tree_.last().span.end, tree_.parent()->span.begin);
    Value& value = tree_.close(mark.begin == mark.end ? last_end : mark.end);
    const Open opened = std::move(open_.back());
    open_.pop_back();
    note_depth(opened.depth + 1);
    if (value["<<"]) merge(value);
    if (opened.tag.starts_with('!')) make_unknown(value, opened.tag);
    if (!opened.anchor.empty()) {
      anchors_[opened.anchor] = {value, nodes_ - opened.nodes_before, opened.depth + 1};
    }
  }

  /// Replaces each merge key (`<<`) with the members that it brings in. The object's own keys win.
  void merge(Value& object) const {
    std::vector<Value> members;
    std::set<std::string_view> keys;
    for (const Value& member : object.items()) keys.insert(member.key);
    for (const Value& member : object.items()) {
      if (member.key != "<<") {
        members.push_back(member);
        continue;
      }
      for (const Value& base : member.as_list()) {
        for (const Value& inherited : base.items()) {
          if (keys.insert(inherited.key).second) members.push_back(inherited);
        }
      }
    }
    object.set_items(members, source_);
  }

  const Source& source_;
  TreeBuilder tree_;
  yaml_parser_t parser_{};
  yaml_event_t event_{};
  size_t byte_;
  size_t point_ = 0;
  size_t nodes_ = 0;
  size_t aliased_ = 0;
  std::map<std::string, Anchor> anchors_;
  std::vector<Open> open_;
};

}  // namespace

std::vector<Value> parse_yaml(const Source& source) { return Parser(source).parse(); }

}  // namespace rolecall
