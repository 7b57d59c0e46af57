// A root module, or an eksctl file, to a stack.

#include <re2/re2.h>

#include <filesystem>
#include <utility>

#include "../importers.h"
#include "evaluator.h"
#include "rolecall/syntax/parse.h"
#include "rolecall/syntax/placeholder.h"
#include "rolecall/text/say.h"
#include "rolecall/text/strings.h"
#include "rolecall/text/symbol.h"

namespace rolecall::terraform {
namespace {

constexpr size_t kDeepestModules = 24;

std::string folder_at(const std::string& base, std::string_view relative) {
  const std::string folder = (std::filesystem::path(base) / relative / "").lexically_normal();
  return folder == "./" || folder == "." ? "" : folder;
}

/// Variable files, then --var-file, then --var; the last wins.
Value root_inputs(const Module& module, Evaluation& run, Span span) {
  static const Module nothing;
  Instance constants(run, nothing, nullptr, {});
  Values inputs;
  std::vector<SourcePtr> files;
  files.reserve(module.variable_files.size());
  for (const std::string& path : module.variable_files) files.push_back(run.workspace.read(path));
  for (const SourcePtr& given : run.workspace.variable_files)
    files.push_back(std::make_shared<Source>(given->path(), std::string(given->text())));
  for (const SourcePtr& source : files) {
    if (source) source->conceal();
    const std::optional<hcl::Block> file = source ? parse_source(source, run.estate) : std::nullopt;
    for (const hcl::Attribute& attribute :
         file ? std::span(file->attributes) : std::span<const hcl::Attribute>())
      inputs.push_back(keyed(attribute.name, constants.evaluate(attribute.value, nullptr)));
  }
  for (const std::string_view text : run.workspace.variables) {
    Value value = run.maker.string(after(text, "="), span);
    if (looks_like_json(value.text)) {
      try {
        value = constants.evaluate(
            hcl::parse_expression(span.source->embed(std::string(value.text), span)), nullptr);
      } catch (const SyntaxError& error) {
        throw Error(say("--var {}: {}", before(text, "="), error.what()));
      }
    }
    inputs.push_back(keyed(before(text, "="), value));
  }
  return run.maker.object(inputs, span);
}

/// eksctl files are often filled in by envsubst.
Value with_blanks_marked(const Value& node, Maker& maker) {
  Value marked = node;
  if (const auto text = node.is_string() ? with_placeholders(node.text) : std::nullopt)
    marked.text = maker.keep_text(*text);
  if (const auto key = with_placeholders(node.key)) marked.key = maker.keep_text(*key);
  Values items;
  items.reserve(node.items().size());
  for (const Value& item : node.items()) items.push_back(with_blanks_marked(item, maker));
  return items.empty() ? marked : maker.with_items(marked, items);
}

}  // namespace

Instance::Instance(Evaluation& run, const Module& module, Thing* call, Value inputs, Span anchor)
    : run_(run),
      maker_(run.maker),
      module_(module),
      call_(call),
      inputs_(inputs),
      anchor_(anchor),
      prefix_(call == nullptr ? "" : call->address + "."),
      reusable_(call == nullptr && !module.is_root && !anchor),
      is_stock_(anchor && module.folder.empty()) {}

Value Instance::adopt(const Value& value, Span anchor) {
  if (!anchor) return value;
  Value own = value;
  if (is_foreign(value.span)) {
    own.span = anchor;
    own.computed = true;
    own.key_begin = own.key_end = 0;
  }
  if (value.made_of != nullptr && value.made_of->structure != nullptr && value.is_string()) {
    own.made_of = maker_.standing_for("", adopt(*value.made_of->structure, anchor), anchor).made_of;
  } else if (value.made_of != nullptr &&
             std::ranges::any_of(value.made_of->pieces, is_foreign, &Piece::from)) {
    own.made_of = nullptr;
  }
  Values items;
  bool same = true;
  for (const Value& item : value.items()) {
    const Value& adopted = items.emplace_back(adopt(item, anchor));
    same = same && adopted.span == item.span && adopted.first_item == item.first_item &&
           adopted.made_of == item.made_of;
  }
  return same ? own : maker_.with_items(own, items);
}

const Module* Instance::find_module(Thing& call, const std::string& source) {
  std::string folder = folder_at(module_.folder, source);
  if (!source.starts_with("./") && !source.starts_with("../") && source != "." && source != "..") {
    // `terraform init` keeps it under the chain of calls' names.
    std::string key(call.block->labels[0]);
    for (const Thing* outer = call_; outer != nullptr; outer = outer->owner->call_)
      key = say("{}.{}", outer->block->labels[0], key);
    const std::string_view address =
        has(source, "://") ? after(source, "://") : std::string_view(source);
    folder = folder_at(run_.root_folder + ".terraform/modules/" + key,
                       before(after(address, "//"), "?"));
  }
  size_t depth = 0;
  for (const Instance* outer = this; outer != nullptr;
       outer = outer->call_ == nullptr ? nullptr : outer->call_->owner)
    depth += outer->module_.folder == folder ? kDeepestModules : 1;
  if (depth >= kDeepestModules) {
    run_.estate.faults.push_back(
        {"invalid-template", anchor_ ? anchor_ : call.block->header,
         say("this module calls itself, or is nested over {} deep", kDeepestModules)});
    return nullptr;
  }
  auto known = run_.modules.find(folder);
  if (known == run_.modules.end())
    known = run_.modules.emplace(folder, load_module(folder, run_.workspace, run_.estate)).first;
  return known->second.files.empty() ? nullptr : &known->second;
}

Instance* Instance::child_of(Thing& call) {
  if (std::exchange(call.tried_child, true)) return call.child;
  const std::string source(setting(call, "source").text);
  const Value version = setting(call, "version");
  const StockModule stock = stock_module(source, version.text);
  call.harmless = stock.harmless;
  const Module* module = stock.module != nullptr || stock.harmless || has_symbol(source)
                             ? stock.module
                             : find_module(call, source);
  if (module == nullptr) return nullptr;

  const Span site = anchor_ ? anchor_ : call.block->header;
  const std::array release = {keyed("major", maker_.number(stock.major, site)),
                              keyed("exact", maker_.string(stock.exact, site))};
  const Value extras =
      stock.module == nullptr
          ? Value()
          : maker_.object(std::array{keyed("release", maker_.object(release, site))}, site);
  const bool foreign = stock.module != nullptr || has(module->folder, ".terraform/modules/");
  return call.child = run_.instances
                          .emplace_back(std::make_unique<Instance>(run_, *module, &call, extras,
                                                                   foreign ? site : Span()))
                          .get();
}

void Instance::declare_resource(Thing& thing) {
  const std::string_view type = thing.block->labels[0];
  const bool mapped = is_mapped(type) && thing.block->type == "resource";
  Span span = anchor_ ? anchor_ : thing.block->header;
  if (const hcl::Attribute* place = is_stock_ ? thing.block->find("shown_at") : nullptr) {
    const Span own = evaluate(place->value, &thing.names).key_span();
    if (own && !is_foreign(own)) span = own;
  }
  const Value properties =
      type == "aws_iam_policy_document" ? document(thing) : settings(thing, mapped);
  const bool kept = mapped || type == "aws_iam_policy_document";
  // Our own names for the parts of a module would mean nothing to the user.
  const std::string_view key = thing.names.value["key"].text;
  const std::string address =
      is_stock_ ? say("{}{}", prefix_, key.empty() ? thing.block->labels[1] : key) : "";
  run_.stack.declarations.push_back({kept ? type : "",
                                     thing.address,
                                     adopt(properties, anchor_ ? span : Span()),
                                     span,
                                     Dialect::Terraform,
                                     thing.exists,
                                     {},
                                     address});
}

/// Our account of a module leaves out most of its built-in policies, which such inputs switch on.
void Instance::note_unused_inputs(Thing& call, const Instance& child) {
  constexpr auto kWords = std::to_array<std::string_view>(
      {"polic", "attach", "arn", "irsa", "permission", "enable_v1"});
  for (const hcl::Attribute& input : call.block->attributes) {
    const auto mentions = [&](std::string_view word) { return has(input.name, word); };
    if (input.name == "version" ||
        (!child.variables_.contains(input.name) && std::ranges::any_of(kWords, mentions)))
      run_.estate.unread_inputs.append(input.name).append(encode_json(setting(call, input.name)));
  }
}

void Instance::declare_call(Thing& thing) {
  if (Instance* child = child_of(thing)) {
    child->declare();
    if (child->is_stock_) note_unused_inputs(thing, *child);
  } else if (!thing.harmless) {
    run_.stack.closed = false;
    run_.stack.foreign_inputs += encode_json(settings(thing, true));
  }
  if (call_ == nullptr) run_.stack.strays.push_back(settings(thing, false));
}

void Instance::add_strays() {
  for (const auto& [name, attribute] : module_.locals) {
    if (may_make_policy(attribute->value)) run_.stack.strays.push_back(local(name));
  }
  for (const auto& [name, block] : module_.outputs) {
    if (const hcl::Attribute* value = block->find("value");
        value != nullptr && may_make_policy(value->value))
      run_.stack.strays.push_back(output(name));
  }
  for (const auto& [name, block] : module_.variables) {
    if (const hcl::Attribute* value = block->find("default");
        value != nullptr && may_make_policy(value->value))
      run_.stack.strays.push_back(variable(name, block->header));
  }
  // Terragrunt's inputs.
  for (const hcl::Block& file : module_.files) {
    for (const hcl::Attribute& attribute : file.attributes)
      run_.stack.strays.push_back(evaluate(attribute.value, nullptr));
  }
}

void Instance::declare() {
  if (module_.broken) run_.stack.closed = false;
  run_.stack.extensible = run_.stack.extensible || module_.broken || reusable_;
  run_.stack.incomplete = run_.stack.incomplete || module_.broken;
  for (const auto& [address, block] : module_.blocks) {
    if (block->labels.empty()) continue;
    const std::string_view type = block->labels[0];
    const auto suggests_policy = [](const hcl::Attribute& attribute) {
      return attribute.name == "policy" || may_make_policy(attribute.value);
    };
    // A called module's other policies are checked with that module.
    const bool is_stray =
        call_ == nullptr &&
        (type == "aws_iam_policy_document" ||
         (type.starts_with("aws_") && std::ranges::any_of(block->attributes, suggests_policy)));
    if (block->type != "module" && !is_stray && (block->type != "resource" || !is_mapped(type)))
      continue;
    for (Thing* thing : expand(address, *block).things)
      block->type == "module" ? declare_call(*thing) : declare_resource(*thing);
  }
  if (call_ == nullptr && !is_stock_) add_strays();
}

void Instance::read_provider() {
  const hcl::Block* provider = module_.provider;
  Scope scope = run_.workspace.scope;
  if (const hcl::Attribute* region = provider == nullptr ? nullptr : provider->find("region"))
    scope.fill_from({.region = std::string(evaluate(region->value, nullptr).text)});
  run_.stack.scope = scope_for(scope, "${region}", "${account}");
  if (provider != nullptr)
    run_.stack.default_tags = property(blocks_named(*provider, "default_tags", nullptr), "tags");
}

}  // namespace rolecall::terraform

namespace rolecall {

void import_terraform(const SourcePtr& file, const Workspace& workspace, Estate& estate) {
  using namespace terraform;
  const std::string& path = file->path();
  Evaluation run{workspace,
                 estate,
                 Maker(scratch_for(*file, estate)),
                 {.scope = scope_for(workspace.scope, "${region}", "${account}")}};
  run.root_folder = path.substr(0, path.rfind('/') + 1);
  // The file in hand may be piped, or newer than the one on disk.
  Workspace own = workspace;
  own.read = [&](const std::string& other) { return other == path ? file : workspace.read(other); };
  own.list = [&](const std::string& folder) {
    std::vector<std::string> paths = workspace.list(folder);
    add_unique(paths, path);
    return paths;
  };
  Module module{.folder = run.root_folder};
  if (!iends_with(path, ".hcl")) {
    module = load_module(run.root_folder, own, estate);
  } else if (std::optional<hcl::Block> body = parse_source(file, estate)) {
    module.add(std::move(*body));
  }
  Instance root(run, module, nullptr, root_inputs(module, run, file->span(0, 0)));
  root.read_provider();
  root.declare();
  map_stack(run.stack, run.maker, estate);
}

void import_eksctl(const Value& root, const Workspace& workspace, Estate& estate) {
  using namespace terraform;
  Evaluation run{workspace, estate, Maker(scratch_for(*root.span.source, estate))};
  const Value config = with_blanks_marked(root, run.maker);
  Scope scope = workspace.scope;
  scope.fill_from({.region = std::string(config["metadata"]["region"].text)});
  run.stack.scope = scope_for(scope, "${region}", "${account}");
  const Span anchor = root["metadata"] ? root["metadata"].key_span() : root["apiVersion"].span;
  if (!config["metadata"]["name"])
    estate.faults.push_back({"invalid-template", anchor, "the ClusterConfig has no metadata.name"});
  // A file for `eksctl create nodegroup` has the same form, and says nothing of the cluster.
  static const LazyRE2 kGroupsName = {
      R"((?i)(^|/)((create|add|new|eks|managed)[-_])*(node|ng[-_.])[^/]*$)"};
  const bool only_groups = RE2::PartialMatch(root.span.source->path(), *kGroupsName) &&
                           !config["vpc"]["clusterEndpoints"] && !config["addons"] &&
                           !config["accessConfig"];
  const std::array inputs = {keyed("config", config),
                             keyed("only_groups", Maker::boolean(only_groups, anchor))};
  Instance(run, *stock_module("eksctl", "").module, nullptr, run.maker.object(inputs, anchor),
           anchor)
      .declare();
  map_stack(run.stack, run.maker, estate);
}

}  // namespace rolecall
