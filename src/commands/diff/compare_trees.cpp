// Finds the units that a change affects. Each unit of the new side is evaluated once to learn which
// files it looks for; if none of them differs, the old side would evaluate to the same. Modules are
// compared first, as a policy file that one loads is compared with it.

#include "compare_trees.h"

#include <ranges>

#include "compare_unit.h"
#include "rolecall/fs/repository.h"
#include "rolecall/fs/walk.h"
#include "rolecall/project/parallel.h"
#include "rolecall/text/format.h"
#include "rolecall/text/strings.h"

namespace rolecall {
namespace {

class TreeComparison {
 public:
  TreeComparison(Side& old_side, Side& new_side, const Changes& changes)
      : old_(old_side),
        new_(new_side),
        changes_(changes),
        jobs_(new_side.project().options().jobs) {}

  Difference run() && {
    if (changes_.is_complete && changes_.keys.empty()) return {};
    for (const std::string& key : changes_.submodules)
      result_.doubts.push_back(
          {{path_of(key).shown()}, "a submodule is added, removed or moved to another commit"});
    survey();
    for (const std::string& key : changes_.keys) {
      if (const Path path = path_of(key); is_in_scope(path)) select(path);
    }
    for (const Surveyed& unit : units_) {
      if (is_affected(unit)) select(unit.spec.path);
    }
    std::vector<UnitPair> modules = pairs_of(true);
    add_variants(modules);
    compare_all(modules);
    compare_all(pairs_of(false));
    return std::move(result_);
  }

 private:
  struct Surveyed {
    UnitSpec spec;
    Comparing found;
  };

  Path path_of(const std::string& key) const {
    const Path& root = new_.roots()[0];
    const Path folder = root.name().empty() ? root : root.folder();
    return new_.files().path(Path::of_text(key).relative_to(folder), folder);
  }

  /// Whether a changed file is asked for. It is left out only if both sides exclude it, so that a
  /// change cannot hide itself by editing the configuration.
  bool is_in_scope(const Path& path) {
    const Path* root = find_first(new_.roots(), [&](const Path& each) {
      if (each.name().empty()) return path.is_within(each);
      return each == path || (is_terraform_code(each.name()) && is_terraform_code(path.name()) &&
                              each.folder_key() == path.folder_key());
    });
    if (root == nullptr) return false;
    if (!root->name().empty()) return true;
    const std::string relative = path.relative_to(*root);
    return std::ranges::none_of(split(relative, '/'), is_tool_folder) &&
           !(new_.project().is_excluded(path) &&
             old_.project().is_excluded(old_.counterpart(path, new_)));
  }

  void select(const Path& path) {
    const bool is_module = is_terraform_code(path.name());
    if (is_terraform_input(path.name())) {
      variable_files_.insert(path);
    } else if (may_hold_policy(path.name()) || may_give_access_unread(path.name())) {
      selected_.try_emplace(is_module ? std::string(path.folder_key()) : path.key(), path);
    }
  }

  /// Lists the new side's units, and what each of them reads.
  void survey() {
    std::vector<Path> roots = new_.roots();
    std::erase_if(roots,
                  [&](const Path& root) { return new_.files().kind(root) == FileKind::Missing; });
    Discovery found = discover(new_.project(), new_.files(), roots, Grouping::ByFolder);
    for (std::string& error : found.errors) result_.doubts.push_back({{}, std::move(error)});
    for (UnitSpec& spec : found.units) {
      spec.named = false;
      if (is_terraform_input(spec.path.name())) variable_files_.insert(spec.path);
      if (!spec.is_repeat)
        units_.push_back({std::move(spec), {.pass = Comparing::Pass::ListInputs}});
    }
    const Loader loader(new_.project(), new_.files());
    in_parallel(units_.size(), jobs_, 2, [&](size_t index) {
      Surveyed& unit = units_[index];
      try {
        loader.load_exactly(unit.spec, unit.found);
      } catch (const Error&) {
        // The old side fails in the same way, unless a file that was read so far differs.
        unit.found.inputs.push_back(unit.spec.path);
      }
      unit.found.symbols.clear();
    });
    const auto config_text = [](Side& side) {
      const SourcePtr& source = side.project().config_of(side.roots()[0]).source;
      return source ? source->text() : "";
    };
    const auto is_config = [](std::string_view key) {
      return after_last(key, '/').starts_with(".rolecall.y");
    };
    affects_all_ = changes_.has_link || config_text(old_) != config_text(new_) ||
                   std::ranges::any_of(changes_.keys, is_config);
  }

  bool differs(const Path& input) const {
    const std::string_view key = input.key();
    const bool is_deep = input.name() == "**";
    if (!is_deep && !input.name().empty()) return changes_.may_include(key, new_.roots()[0]);
    const std::string_view folder = input.folder_key();
    if (!changes_.is_complete && (is_deep || !input.is_within(new_.roots()[0]))) return true;
    // A module's folder is listed only to find its code and its variable files.
    for (auto next = changes_.keys.lower_bound(folder);
         next != changes_.keys.end() && next->starts_with(folder); ++next) {
      if (is_deep ||
          (folder_of(*next) == folder && (is_terraform_code(*next) || is_terraform_input(*next))))
        return true;
    }
    return false;
  }

  bool is_affected(const Surveyed& unit) const {
    const auto is_changed = [&](const Path& input) { return differs(input); };
    return affects_all_ || differs(new_.files().target(unit.spec.path)) ||
           std::ranges::any_of(unit.found.inputs, is_changed) ||
           std::ranges::any_of(unit.spec.settings->given_files(), is_changed);
  }

  UnitPair pair_at(const Path& path) {
    return {unit_at(old_.project(), old_.files(), old_.counterpart(path, new_)),
            unit_at(new_.project(), new_.files(), path)};
  }

  std::vector<UnitPair> pairs_of(bool modules) {
    std::vector<UnitPair> pairs;
    for (const Path& path : selected_ | std::views::values) {
      if (is_terraform_code(path.name()) != modules || (!modules && is_covered(path))) continue;
      if (UnitPair pair = pair_at(path); pair.old_spec || pair.new_spec)
        pairs.push_back(std::move(pair));
    }
    return pairs;
  }

  /// Whether a file has been compared as part of a module, or counts only as a setting.
  bool is_covered(const Path& path) {
    return covered_.contains(path) ||
           (new_.project().is_given(path) &&
            old_.project().is_given(old_.counterpart(path, new_))) ||
           (new_.project().is_given(path) &&
            old_.files().kind(old_.counterpart(path, new_)) == FileKind::Missing);
  }

  /// The modules that a variable file may be meant for: the nearest one above it that declares any
  /// of its variables, or else, if the file has changed, all that do.
  std::vector<const Surveyed*> modules_for(const Path& file,
                                           const std::vector<std::string>& names) const {
    std::vector<const Surveyed*> fitting;
    const Surveyed* nearest = nullptr;
    for (const Surveyed& unit : units_) {
      if (std::ranges::find_first_of(unit.found.variables, names) == unit.found.variables.end())
        continue;
      fitting.push_back(&unit);
      const std::string_view folder = unit.spec.path.folder_key();
      if (file.key().starts_with(folder) &&
          (nearest == nullptr || folder.size() > nearest->spec.path.folder_key().size()))
        nearest = &unit;
    }
    if (nearest != nullptr) return {nearest};
    return differs(file) ? fitting : std::vector<const Surveyed*>();
  }

  /// A variable file that Terraform does not load by itself, such as prod.tfvars, is passed by
  /// whoever deploys. So its modules are compared with it too.
  void add_variants(std::vector<UnitPair>& pairs) {
    std::set<Path> loaded;
    for (const Surveyed& unit : variable_files_.empty() ? std::span<Surveyed>() : units_)
      loaded.insert_range(unit.found.inputs);
    for (const Path& file : variable_files_) {
      const FileSystem& files = new_.files();
      if (loaded.contains(file) || files.kind(file) != FileKind::File ||
          new_.project().is_given(file) ||
          !is_in_bounds(files, new_.project().bound_of(file), file))
        continue;
      add_variants_with(file, pairs);
    }
  }

  void add_variants_with(const Path& file, std::vector<UnitPair>& pairs) {
    const bool has_changed = differs(file);
    std::optional<std::vector<std::string>> names =
        variables_set_by(read_source(new_.files(), file));
    if (!names) {
      if (has_changed)
        result_.doubts.push_back(
            {{file.shown(), 1},
             "a variable file changes that does not parse, and may be encrypted"});
      return;
    }
    const Path old_file = old_.counterpart(file, new_);
    if (has_changed && old_.files().kind(old_file) == FileKind::File)
      names->append_range(variables_set_by(read_source(old_.files(), old_file))
                              .value_or(std::vector<std::string>()));
    for (const Surveyed* module : modules_for(file, *names)) {
      if (!has_changed && !selected_.contains(std::string(module->spec.path.folder_key())))
        continue;
      UnitPair pair = pair_at(module->spec.path);
      if (pair.old_spec) pair.old_spec->variable_file = old_file;
      if (pair.new_spec) pair.new_spec->variable_file = file;
      pairs.push_back(std::move(pair));
    }
  }

  void compare_all(const std::vector<UnitPair>& pairs) {
    std::vector<UnitDifference> results(pairs.size());
    in_parallel(pairs.size(), jobs_, 1, [&](size_t index) {
      const UnitPair& pair = pairs[index];
      try {
        results[index] = compare_unit(pair, old_, new_);
      } catch (const Error& error) {
        const std::optional<UnitSpec>& spec = pair.new_spec ? pair.new_spec : pair.old_spec;
        if (spec && (spec->is_module || has_policy_extension(spec->path.name())))
          results[index].difference.doubts.push_back({place_of(*spec), error.what()});
      }
    });
    for (UnitDifference& each : results) {
      append(result_.holders, std::move(each.difference.holders));
      append(result_.doubts, std::move(each.difference.doubts));
      covered_.insert_range(each.covered_files);
    }
  }

  Side& old_;
  Side& new_;
  const Changes& changes_;
  unsigned jobs_;
  std::vector<Surveyed> units_;
  bool affects_all_ = false;
  /// A file of each unit to compare, by its key or its module's folder.
  std::map<std::string, Path> selected_;
  std::set<Path> variable_files_;
  std::set<Path> covered_;
  Difference result_;
};

}  // namespace

Difference compare_trees(Side& old_side, Side& new_side, const Changes& changes) {
  return TreeComparison(old_side, new_side, changes).run();
}

}  // namespace rolecall
