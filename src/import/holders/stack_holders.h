// Finds the holders of a stack, by the entries of rules/access.yaml.

#pragma once

#include "access_rules.h"
#include "holders.h"

namespace rolecall {

class StackHolders {
 public:
  StackHolders(const Stack& stack, Mapper& mapper, ValueArena& arena, Model& model)
      : stack_(stack), mapper_(mapper), arena_(arena), model_(model), writer_(arena, model) {}

  void run();

 private:
  /// A declaration that is being read.
  struct Reading {
    const Declaration& declaration;
    TypeRule rule;
    /// The properties that a rule has used. All others are left for `add_leftovers`.
    std::set<const Value*> used;

    /// The properties with one of these names, which then count as used.
    std::vector<const Value*> take(const Value& names);
    const Value& take(std::string_view name);
  };

  /// A holder that a declaration applies to, if `guard` holds.
  struct Target {
    Holder& holder;
    std::string guard;
  };

  struct ManagedPolicy {
    const Declaration* declaration;
    Value document;
    std::string name;  // of its own holder
  };

  // stack_holders.cpp
  /// Names are unique only within an account, so a holder's includes its provider.
  static std::string holder_name(std::string_view kind, std::string_view name,
                                 const Declaration& from);
  /// Adds the holder that a declaration is, if any, so that others can refer to it.
  void declare(Reading& reading);
  Holder& holder_of(const Declaration& declaration);
  Holder& holder_named(std::string_view kind, const Value& reference, const Declaration& from);
  std::vector<Target> targets_of(Reading& reading);
  void read(Reading& reading);
  void add_document(const Target& target, Grant::Use use, const Value& value,
                    const Declaration& from);
  void attach(const Target& target, Grant::Use use, const Value& arn, const Declaration& from);
  void add_policies(Reading& reading, const Target& target);
  void add_unattached_documents();
  void estimate_other_grants();

  // assignments.cpp
  void add_assignments(Reading& reading, const Target& target);
  void assign(Reading& reading, const Target& target, const std::string& done,
              std::string_view rest);
  static void add_access_policy(const Target& target, const Value& association,
                                const Value& cluster);
  void add_kubernetes(const Declaration& declaration);
  void add_release(const Declaration& release);

  // leftovers.cpp
  /// One property, or a part of one, that no rule has used.
  struct Leftover {
    const Value& value;
    std::string path;  // dotted, without the free keys of maps
    std::string shown;
    std::string guard;
  };
  void add_leftovers(Reading& reading);
  /// Records the tags of a role or a user, if its policies give access by them.
  void add_tags(const Declaration& declaration);
  void add_leftover(const Reading& reading, const Leftover& part);
  /// Looks into one object of a block, a list or a map. `key` tells it from the others.
  void add_nested_leftovers(const Reading& reading, const Leftover& part, const Value& listed,
                            std::string_view key);
  void add_plain_leftover(const Reading& reading, const Leftover& part);
  /// Compares the part as a policy of the resource, if it is one.
  bool add_own_policy(const Reading& reading, const Leftover& part);
  void add_leftover_gap(const Reading& reading, const Leftover& part);

  const Stack& stack_;
  Mapper& mapper_;
  ValueArena& arena_;
  Model& model_;
  HolderWriter writer_;
  std::map<const Declaration*, std::string> names_;  // of the holders that declarations are
  /// The holder for each ARN or id of a declared one.
  std::map<std::string, std::string, std::less<>> by_reference_;
  std::multimap<std::string, ManagedPolicy, std::less<>> managed_;  // by ARN or id
  std::set<const Policy*> attached_;
};

}  // namespace rolecall
