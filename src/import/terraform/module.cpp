// Loads a module's files in Terraform's order, with override files last, and matches a module
// call's source and version to a summary in rules/modules/index.yaml.

#include "module.h"

#include <charconv>
#include <mutex>

#include "rolecall/syntax/builtin.h"
#include "rolecall/text/embedded.h"
#include "rolecall/text/format.h"
#include "sensitive.h"

namespace rolecall::terraform {
namespace {

constexpr std::string_view kSummaryPrefix = "<builtin>/";

/// Indexes `block`. If the key is taken, merges it into the earlier block, as an override file
/// does.
void add_block(auto& index, const auto& key, hcl::Block& block) {
  const auto [entry, is_new] = index.try_emplace(key, &block);
  if (is_new) return;
  hcl::Block& old = *entry->second;
  std::erase_if(old.attributes, [&](const hcl::Attribute& attribute) {
    return block.find(attribute.name) != nullptr;
  });
  std::erase_if(old.blocks, [&](const hcl::Block& inner) {
    return std::ranges::count(block.blocks, inner.type, &hcl::Block::type) > 0;
  });
  old.attributes.insert(old.attributes.end(), block.attributes.begin(), block.attributes.end());
  old.blocks.insert(old.blocks.end(), block.blocks.begin(), block.blocks.end());
}

const Module& summary_file(std::string_view name) {
  static std::mutex lock;
  static std::map<std::string_view, std::pair<SourcePtr, Module>> loaded;
  const std::scoped_lock guard(lock);
  auto& [source, module] = loaded[name];
  if (source) return module;
  const EmbeddedFile* file = find_first(kEmbeddedFiles, [&](const EmbeddedFile& each) {
    return after(each.path, "modules/") == name;
  });
  source =
      std::make_shared<Source>(std::string(kSummaryPrefix).append(name), std::string(file->text));
  module.add(hcl::parse_file(*source));
  return module;
}

/// The newest major release that the constraint allows, up to `newest`.
int major_allowed(std::string_view constraint, int newest) {
  for (std::string_view part : split(constraint, ',')) {
    part = trim(part);
    const std::string_view number =
        part.substr(std::min(part.find_first_of("0123456789"), part.size()));
    int major = newest;
    std::from_chars(number.begin(), number.end(), major);
    const bool below_it = part.starts_with('<') && !part.starts_with("<=") &&
                          after(number, ".").find_first_not_of("0.") == std::string_view::npos;
    if (!part.starts_with('>') && !part.starts_with('!')) newest = major - (below_it ? 1 : 0);
  }
  return newest;
}

/// Whether Terraform reads variables from a file of this name without being told to.
bool is_auto_loaded(std::string_view name) {
  return (name.starts_with("terraform.tfvars") || name.contains(".auto.tfvars")) &&
         (name.ends_with(".tfvars") || name.ends_with(".tfvars.json"));
}

bool keeps_state(const hcl::Block& block) {
  return block.type == "terraform" &&
         std::ranges::any_of(block.blocks, [](const hcl::Block& inner) {
           return inner.type == "backend" || inner.type == "cloud";
         });
}

}  // namespace

void Module::add(hcl::Block file) {
  for (hcl::Block& block : files.emplace_back(std::move(file)).blocks) {
    const std::string_view name = block.labels.empty() ? "" : block.labels.back();
    if (block.type == "variable") add_block(variables, name, block);
    if (block.type == "output") add_block(outputs, name, block);
    if (block.type == "module") add_block(blocks, "module." + std::string(name), block);
    if (block.labels.size() == 2 && (block.type == "resource" || block.type == "data"))
      add_block(blocks, (block.type == "data" ? "data." : "") + joined(block.labels, "."), block);
    for (const hcl::Attribute& local :
         block.type == "locals" ? std::span(block.attributes) : std::span<hcl::Attribute>())
      locals[local.name] = &local;
    if (block.type == "provider" && name == "aws" && block.find("alias") == nullptr)
      provider = &block;
    is_root = is_root || provider != nullptr || keeps_state(block);
  }
}

std::optional<hcl::Block> parse_source(const SourcePtr& source, Model& model) try {
  if (!contains(model.sources, source)) model.sources.push_back(source);
  if (source->was_utf16()) throw SyntaxError(source->span(0, 0), std::string(kNotUtf8));
  if (!iends_with(source->path().shown(), ".json")) return hcl::parse_file(*source);
  return is_terraform_code(source->path().shown()) ? hcl::parse_json_file(*source)
                                                   : hcl::parse_json_variables(*source);
} catch (const LimitError&) {
  throw;
} catch (const SyntaxError& error) {
  model.diagnostics.push_back(
      {"syntax-error", error.span, format_text("the file does not parse: {}", error.what())});
  return std::nullopt;
}

Module load_module(const Path& folder, const Workspace& workspace, Model& model,
                   const SourcePtr& in_hand) {
  Module module{.folder = folder};
  std::vector<Path> paths = workspace.list(folder);
  if (in_hand) add_unique(paths, in_hand->path());
  std::ranges::sort(paths, {}, [&](const Path& path) {
    return std::pair(path.name().contains("override.") || path.name().contains(".auto.tfvars"),
                     path.name());
  });
  for (const Path& path : paths) {
    const std::string_view name = path.name();
    if (is_auto_loaded(name)) module.variable_files.push_back(path);
    // OpenTofu reads a .tofu file in place of the .tf of the same name.
    const bool superseded =
        name.ends_with(".tf") &&
        std::ranges::count(paths, std::string(name.substr(0, name.size() - 2)) + "tofu",
                           &Path::name) > 0;
    if (!is_terraform_code(name) || (superseded && workspace.comparing == nullptr)) continue;
    const SourcePtr source = in_hand && path == in_hand->path() ? in_hand : workspace.read(path);
    std::optional<hcl::Block> file =
        source && !superseded ? parse_source(source, model) : std::nullopt;
    if (file) module.add(std::move(*file));
    if (!file && source && workspace.comparing != nullptr) {
      add_unique(model.sources, source);
      module.unread_files.push_back(source);
    }
    module.broken = module.broken || (!file && !superseded);
  }
  module.is_root = module.is_root || !module.variable_files.empty();
  mark_secrets(module);
  return module;
}

const Module& eksctl_summary() { return summary_file("eksctl.tf"); }

ModuleSummary find_summary(const ModuleSource& source, std::string_view version) {
  if (source.kind == ModuleSource::Kind::Remote) version = source.ref;
  const Value& index = builtin_document("modules/index.yaml");
  ModuleSummary summary{.harmless = std::ranges::any_of(
                            index["harmless"].items(),
                            [&](const Value& each) { return source.package == each.text; })};
  const Value& entry =
      index["known"][source.package + (source.folder.empty() ? "" : "//" + source.folder)];
  if (!entry) return summary;
  const auto bound = [&](std::string_view key) { return std::stoi(std::string(entry[key].text)); };
  const bool is_commit = version.size() > 6 && !version.contains('.');
  summary.major = major_allowed(is_commit ? "" : version, bound("until"));
  if (summary.major < bound("since") || summary.major > bound("until")) return summary;
  if (version.find_first_of("<>~,!") == std::string_view::npos)
    summary.exact =
        trim(version.substr(std::min(version.find_first_not_of("=v "), version.size())));
  summary.file = entry["file"].text;
  summary.module = &summary_file(summary.file);

  return summary;
}

bool is_third_party(Span span) {
  return span && (span.source->path().shown().starts_with(kSummaryPrefix) ||
                  span.source->path().shown().contains(".terraform/modules/"));
}

}  // namespace rolecall::terraform
