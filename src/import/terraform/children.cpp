// Follows module calls to a module summary, a local folder or a copy in .terraform/modules/. A call
// that cannot be followed is recorded as a gap, unless the module is known to be harmless.

#include <utility>

#include "evaluator.h"
#include "rolecall/text/format.h"
#include "rolecall/text/strings.h"
#include "rolecall/text/symbol.h"
#include "sensitive.h"

namespace rolecall::terraform {
namespace {

constexpr size_t kDeepestModules = 24;

}  // namespace

Value ModuleInstance::adopt(const Value& value, Span anchor) {
  if (!anchor) return value;
  Value own = value;
  if (is_third_party(value.span)) {
    own.span = anchor;
    own.computed = true;
    own.key_begin = own.key_end = 0;
  }
  if (value.made_of != nullptr && value.made_of->structure != nullptr && value.is_string()) {
    own.made_of = arena_.standing_for("", adopt(*value.made_of->structure, anchor), anchor).made_of;
  } else if (value.made_of != nullptr &&
             std::ranges::any_of(value.made_of->pieces, is_third_party, &Piece::from)) {
    own.made_of = nullptr;
  }
  Values items;
  bool same = true;
  for (const Value& item : value.items()) {
    const Value& adopted = items.emplace_back(adopt(item, anchor));
    same = same && adopted.span == item.span && adopted.first_item == item.first_item &&
           adopted.made_of == item.made_of;
  }
  return same ? own : arena_.with_items(own, items);
}

void ModuleInstance::add_gap(Gap::Kind kind, Span span, std::string what) {
  run_.stack.gaps.add(kind, anchor_ ? anchor_ : span, std::move(what));
}

const Module* ModuleInstance::find_module(ResourceInstance& call, const ModuleSource& source) {
  const FileSystem& files = run_.workspace.files;
  Path folder;
  if (source.kind == ModuleSource::Kind::Local) {
    folder = files.folder(source.folder, module_.folder);
  } else {
    // `terraform init` names the folder after the chain of module calls, such as `eks.kms`.
    std::string key(call.block->labels[0]);
    for (const ResourceInstance* outer = call_; outer != nullptr; outer = outer->owner->call_)
      key = format_text("{}.{}", outer->block->labels[0], key);
    folder = files.folder(".terraform/modules/" + key + "/" + source.folder, run_.root_folder);
  }
  size_t depth = 0;
  for (const ModuleInstance* outer = this; outer != nullptr;
       outer = outer->call_ == nullptr ? nullptr : outer->call_->owner)
    depth += outer->module_.folder == folder ? kDeepestModules : 1;
  if (depth >= kDeepestModules) {
    run_.model.diagnostics.push_back(
        {"invalid-template", anchor_ ? anchor_ : call.block->header,
         format_text("this module calls itself, or is nested over {} deep", kDeepestModules)});
    return nullptr;
  }
  auto known = run_.modules.find(folder);
  if (known == run_.modules.end())
    known = run_.modules.emplace(folder, load_module(folder, run_.workspace, run_.model)).first;
  return known->second.files.empty() ? nullptr : &known->second;
}

ModuleInstance* ModuleInstance::child_of(ResourceInstance& call) {
  if (std::exchange(call.tried_child, true)) return call.child;
  const std::string_view address = setting(call, "source").text;
  const ModuleSource source = classify_source(address);
  const Value version = setting(call, "version");
  const ModuleSummary summary = find_summary(source, version.text);
  call.harmless = summary.harmless;
  call.type = format_text("module {}", summary.module != nullptr ? summary.file : source.package);

  const Module* module = summary.module != nullptr || summary.harmless || has_symbol(address)
                             ? summary.module
                             : find_module(call, source);
  if (module == nullptr) return nullptr;
  mark_secrets(*call.block, *module);

  const Span site = anchor_ ? anchor_ : call.block->header;
  const std::array release = {keyed("major", arena_.number(summary.major, site)),
                              keyed("exact", arena_.string(summary.exact, site))};
  const Value extras =
      summary.module == nullptr
          ? Value()
          : arena_.object(std::array{keyed("release", arena_.object(release, site))}, site);
  const bool foreign =
      summary.module != nullptr || module->folder.shown().contains(".terraform/modules/");
  return call.child = run_.instances
                          .emplace_back(std::make_unique<ModuleInstance>(
                              run_, *module, &call, extras, foreign ? site : Span()))
                          .get();
}

void ModuleInstance::declare_call(ResourceInstance& resource) {
  ModuleInstance* child = child_of(resource);
  if (arena_.is_exact()) declare_inputs(resource, child);
  if (child != nullptr) {
    child->declare();
  } else if (!resource.harmless) {
    run_.stack.add_unread_call(Gap::Kind::UnreadModule, anchor_ ? anchor_ : resource.block->header,
                               resource.address, settings(resource, true));
  }
  if (call_ == nullptr && !arena_.is_exact())
    run_.stack.strays.push_back(settings(resource, false));
}

}  // namespace rolecall::terraform
