// Evaluates function calls. Those that need more than their arguments' values are handled here:
// `try`, `can`, those that read files, and those of module summaries. See functions.h for the rest.

#include "evaluator.h"
#include "functions.h"
#include "rolecall/text/format.h"
#include "rolecall/text/strings.h"
#include "rolecall/text/symbol.h"

namespace rolecall::terraform {

/// Evaluates `try`, `can` or `first_set`. The last exists only in module summaries, and is like
/// `try` but also skips null.
Value ModuleInstance::attempt(const Expression& node, const Names* names) {
  for (const Expression& part : node.parts) {
    const size_t outer = run_.may_fail_on.size();
    const Value value = evaluate(part, names);
    const bool may_fail = run_.may_fail_on.size() > outer;
    run_.may_fail_on.resize(outer);
    if (value && may_fail &&
        (node.text == "can" || (node.text == "try" && &part != &node.parts.back())))
      return unknown_for(node);
    if (node.text == "can")
      return value.is_unknown() && !run_.by_handle.contains(value.text)
                 ? unknown_for(node)
                 : ValueArena::boolean(static_cast<bool>(value), node.span);
    if (value && (node.text == "try" || value.kind != Value::Kind::Null)) return value;
  }
  return {};
}

Value ModuleInstance::summary_call(std::string_view name, const Value& argument, Span span) {
  if (name == "unknown") return arena_.unknown(prefix_ + std::string(argument.text), span);
  if (name == "statements") {
    const Value list =
        argument.is_object() ? arena_.list(argument.items(), argument.span) : argument;
    return policy_document(arena_.object(std::array{keyed("statement", list)}, argument.span),
                           argument.key_span(), arena_);
  }
  Value marked = argument;
  marked.defaulted = true;
  return name == "defaulted" ? marked : Value();
}

SourcePtr ModuleInstance::load(std::string_view path) {
  if (has_symbol(path)) return nullptr;
  const FileSystem& files = run_.workspace.files;
  Path whole = files.path(path, run_.root_folder);
  // Make an absolute path relative, so that reports show it like the module's own files.
  if (path.starts_with('/'))
    whole = files.path(whole.relative_to(run_.root_folder), run_.root_folder);
  const auto [entry, is_new] = run_.files.try_emplace(whole);
  if (is_new) entry->second = run_.workspace.read(whole);
  if (!is_new || !entry->second) return entry->second;
  run_.model.sources.push_back(entry->second);
  if (entry->second->was_utf16()) {
    run_.model.diagnostics.push_back({"syntax-error", entry->second->span(0, 0),
                                      format_text("the file cannot be loaded: {}", kNotUtf8)});
    entry->second = nullptr;
  }
  return entry->second;
}

/// Evaluates `file`, `fileexists`, `templatefile` or `templatestring`. Returns a missing value if
/// the file cannot be read or the template cannot be evaluated.
Value ModuleInstance::file_call(std::string_view name, const Values& arguments, Span span) {
  if (arguments.empty() || !arguments[0].is_string()) return {};
  const SourcePtr file = name == "templatestring" ? nullptr : load(arguments[0].text);
  if (name == "fileexists") return file ? ValueArena::boolean(true, span) : Value();
  if (!file && name != "templatestring") return {};
  if (name == "file")
    return {.kind = Value::Kind::String,
            .span = file->span(file->start(), file->text().size()),
            .text = file->text().substr(file->start())};

  // A template string is often a whole file's text. If so, findings should point into that file.
  const Source& holder = file ? *file : *arguments[0].span.source;
  const Value& text = arguments[0];
  const bool is_whole_file = text.made_of != nullptr && text.made_of->pieces.size() == 1 &&
                             text.made_of->pieces[0].from.source->text() == text.text;
  const Source& written = !file && is_whole_file ? *text.made_of->pieces[0].from.source : holder;
  const Source& source =
      file || is_whole_file ? written : holder.embed(std::string(text.text), text.span);
  arena_.spend(source.text().size() * 16);
  return render(source, arguments.size() > 1 ? arguments[1] : Value());
}

Value ModuleInstance::render(const Source& source, const Value& variables) {
  if (arena_.is_exact() && is_open(variables)) return {};
  std::deque<Names> bindings;
  for (const Value& variable : variables.items()) {
    bindings.push_back({variable.key, variable, bindings.empty() ? nullptr : &bindings.back()});
  }
  try {
    return evaluate(hcl::parse_template(source), bindings.empty() ? nullptr : &bindings.back());
  } catch (const LimitError&) {
    throw;
  } catch (const SyntaxError& error) {
    if (source.text().contains("Statement"))
      run_.model.diagnostics.push_back(
          {"syntax-error", error.span,
           format_text("the template does not parse: {}", error.what())});
    return {};
  }
}

Value ModuleInstance::call(const Expression& node, const Names* names) {
  if (node.text == "try" || node.text == "can" || (node.text == "first_set" && is_summary_))
    return attempt(node, names);

  Values arguments;
  arguments.reserve(node.parts.size());
  for (const Expression& part : node.parts) {
    if (!arguments.emplace_back(evaluate(part, names))) return {};
  }
  if (const Value result = is_summary_ && !arguments.empty()
                               ? summary_call(node.text, arguments[0], node.span)
                               : Value())
    return result;
  if (node.expands) {
    const Value last = arguments.back();
    const bool takes_any_number =
        !arena_.is_exact() && (node.text == "merge" || node.text == "concat");
    if (is_open(last) && !takes_any_number) return unknown_for(node);
    arguments.pop_back();
    arguments.insert(arguments.end(), last.as_list().begin(), last.as_list().end());
  }
  if (node.text.starts_with("file") || node.text.starts_with("template")) {
    const bool is_read =
        node.text == "file" || node.text == "fileexists" || node.text.starts_with("template");
    const Value result = is_read ? file_call(node.text, arguments, node.span) : Value();
    return result ? result : fallible(unknown_for(node));
  }
  if (node.text == "abspath" && !arguments.empty() && arguments[0].is_string() &&
      !has_symbol(arguments[0].text))
    return path_value(run_.workspace.files.path(arguments[0].text, run_.root_folder).key(),
                      node.span);
  if (node.text == "lookup" && arguments.size() >= 2 && run_.by_handle.contains(arguments[0].text))
    return lookup(arguments[0], arguments[1], node.span);
  return pure_call(node, arguments);
}

Value ModuleInstance::fallible(const Value& unknown) {
  if (arena_.is_exact()) run_.may_fail_on.push_back(unknown);
  return unknown;
}

Value ModuleInstance::pure_call(const Expression& node, const Values& arguments) {
  const Call called{node.text, arguments, node.span, arena_};
  if (!arena_.is_exact()) return call_function(called);
  if (!is_exact(called)) return fallible(unknown_for(node));
  const Value result = call_function(called);
  // A hash of a resource's handle would leave out its arguments.
  const bool has_lost_resource =
      std::ranges::any_of(arguments, [&](const Value& each) { return holds_handle(each); }) &&
      (result.is_string() || result.is_unknown()) && !holds_handle(result);
  if (has_lost_resource) return fallible(unknown_for(node));
  return result.is_unknown() ? fallible(result) : result;
}

}  // namespace rolecall::terraform
