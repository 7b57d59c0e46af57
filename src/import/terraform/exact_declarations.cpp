// What an exact evaluation (see `Comparing`) declares besides resources: providers, the inputs of
// module calls and files that cannot be read. It also keeps addresses alike on both sides.

#include "evaluator.h"
#include "rolecall/text/format.h"
#include "rolecall/text/strings.h"

namespace rolecall::terraform {
namespace {

/// The text of a reference such as `aws.prod`, which is a string in a .tf.json file.
std::string reference_text(const hcl::Expression& node) {
  return node.kind == hcl::Expression::Kind::Text ? std::string(node.text)
                                                  : expression_name(node.span);
}

/// Terraform moves an instance by itself when `count` is added to its block, or removed.
std::string without_first_index(std::string_view address) {
  return replace_all(address, "[0]", "");
}

std::string alias_of(const hcl::Block& provider) {
  const hcl::Attribute* alias = provider.find("alias");
  return format_text("{}{}{}", provider.labels[0], alias == nullptr ? "" : ".",
                     alias == nullptr ? "" : trim(replace_all(alias->value.span.text(), "\"", "")));
}

bool is_provider(const hcl::Block& block) {
  return block.type == "provider" && !block.labels.empty();
}

}  // namespace

std::string ModuleInstance::aligned_address(std::string address) const {
  const Comparing* comparing = arena_.comparing();
  if (comparing == nullptr) return address;
  address = without_first_index(address);
  if (comparing->pass != Comparing::Pass::OldSide) return address;
  // Moves may form a chain, in any order.
  for (auto moves = comparing->moves; !moves.empty();) {
    const auto move = std::ranges::find_if(moves, [&](const auto& each) {
      return address == each.first ||
             (address.starts_with(each.first + "[") && !each.second.ends_with(']'));
    });
    if (move == moves.end()) break;
    address.replace(0, move->first.size(), move->second);
    moves.erase(move);
  }
  return address;
}

std::string ModuleInstance::provider_named(std::string_view name) const {
  const auto configures = [&](const hcl::Block& file) {
    return std::ranges::any_of(file.blocks, [&](const hcl::Block& block) {
      const bool is_empty =
          block.attributes.size() == (name.contains('.') ? 1 : 0) && block.blocks.empty();
      return is_provider(block) && alias_of(block) == name && !is_empty;
    });
  };
  if (call_ == nullptr) return name.contains('.') ? std::string(name) : "";
  if (std::ranges::any_of(module_.files, configures)) return prefix_ + std::string(name);
  const hcl::Attribute* passed = call_->block->find("providers");
  for (size_t i = 0; passed != nullptr && i + 1 < passed->value.parts.size(); i += 2) {
    if (reference_text(passed->value.parts[i]) == name)
      return call_->owner->provider_named(reference_text(passed->value.parts[i + 1]));
  }
  return call_->owner->provider_named(name);
}

std::string ModuleInstance::provider_of(const ResourceInstance& resource) const {
  if (!arena_.is_exact()) return "";
  const hcl::Block& block = *resource.block;
  if (block.type != "module") {
    const hcl::Attribute* given = block.find("provider");
    return provider_named(given != nullptr ? reference_text(given->value)
                                           : std::string(before(block.labels[0], "_")));
  }
  std::string all = provider_named("aws");
  const hcl::Attribute* passed = block.find("providers");
  for (size_t i = 0; passed != nullptr && i + 1 < passed->value.parts.size(); i += 2) {
    if (const std::string name = provider_named(reference_text(passed->value.parts[i + 1]));
        !name.empty())
      all += format_text("{}={} ", reference_text(passed->value.parts[i]), name);
  }
  return all;
}

void ModuleInstance::declare_for_diff(std::string_view type, std::string address,
                                      const Value& properties, Span span,
                                      const std::string& guard) {
  run_.stack.declarations.push_back({.address = std::move(address),
                                     .properties = adopt(without_handles(properties), anchor_),
                                     .span = anchor_ ? anchor_ : span,
                                     .full_type = arena_.keep_text(type),
                                     .guard = guard});
}

void ModuleInstance::declare_inputs(ResourceInstance& call, const ModuleInstance* child) {
  const Span span = call.block->header;
  if (child == nullptr || child->is_summary_) {
    declare_for_diff(call.type, call.address, settings(call, true), span, call.guard);
    run_.stack.declarations.back().provider = provider_of(call);
  } else if (child->anchor_ &&
             classify_source(setting(call, "source").text).kind != ModuleSource::Kind::Local) {
    // The copy under .terraform/ may be of the other side's version.
    const std::array pin = {setting(call, "source"), keyed("version", setting(call, "version"))};
    declare_for_diff("downloaded module", call.address, arena_.object(pin, span), span);
  }
}

void ModuleInstance::declare_surroundings() {
  Comparing& comparing = *arena_.comparing();
  for (const hcl::Block& file : module_.files) {
    for (const hcl::Block& block : file.blocks) {
      if (is_provider(block) && block.labels[0] == "aws")
        declare_for_diff("provider aws", format_text("{}provider {}", prefix_, alias_of(block)),
                         body(block, nullptr), block.header);
      const hcl::Attribute* from = block.type == "moved" ? block.find("from") : nullptr;
      const hcl::Attribute* to = block.find("to");
      if (from != nullptr && to != nullptr && comparing.pass == Comparing::Pass::NewSide)
        comparing.moves.emplace_back(prefix_ + without_first_index(reference_text(from->value)),
                                     prefix_ + without_first_index(reference_text(to->value)));
    }
  }
  if (call_ == nullptr && module_.provider == nullptr && !module_.files.empty())
    declare_for_diff("provider aws", "provider aws", {}, module_.files[0].span);

  // What such a file makes may depend on any of the module's code and variables.
  Values inputs;
  for (const SourcePtr& file : module_.unread_files)
    inputs.push_back({.kind = Value::Kind::String, .text = file->text()});
  if (module_.broken) {
    for (const hcl::Block& file : module_.files)
      inputs.push_back({.kind = Value::Kind::String, .text = file.span.text()});
    inputs.push_back(call_ == nullptr ? inputs_ : call_->owner->settings(*call_, true));
  }
  for (const SourcePtr& file : module_.unread_files) {
    const Span span = file->span(0, 0);
    const Value all = keyed(module_.broken ? "what it makes, as it does not parse"
                                           : "its text, as a .tofu file replaces it",
                            arena_.hiding("its text", arena_.list(inputs, span), span));
    declare_for_diff("file", format_text("{}{}", prefix_, file->path().name()),
                     arena_.object({&all, 1}, span), span);
  }
}

void ModuleInstance::declare_terragrunt() {
  for (const hcl::Block& file : module_.files)
    declare_for_diff("terragrunt", "the Terragrunt file", body(file, nullptr), file.span);
}

}  // namespace rolecall::terraform
