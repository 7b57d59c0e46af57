// What the tests share: temporary folders, running rolecall's commands, and writing policies as
// text.

#pragma once

#include <doctest/doctest.h>

#include <ostream>
#include <string>
#include <vector>

#include "rolecall/policy/policy.h"
#include "rolecall/text/format.h"
#include "rolecall/text/strings.h"

namespace rolecall::test {

/// A path in the project's checkout.
std::string in_project(std::string_view path);
/// Every file below a folder, sorted.
std::vector<std::string> files_below(const std::string& folder);

/// Makes a folder the working one for a while; with no folder given, a new and empty one.
class Workdir {
 public:
  explicit Workdir(const std::string& folder = {});
  Workdir(const Workdir&) = delete;
  Workdir& operator=(const Workdir&) = delete;
  ~Workdir();

 private:
  std::string before_;
  std::string made_;
};

void put(const std::string& path, std::string_view text);
std::string get(const std::string& path);

/// A fenced block of Markdown. A file's name may follow its language.
struct Fenced {
  std::string_view language;
  std::string_view name;
  std::string_view body;
};
std::vector<Fenced> fenced_blocks(std::string_view page);

/// Parsed JSON, with the text that it views.
struct Parsed {
  explicit Parsed(std::string text);
  SourcePtr source;
  std::shared_ptr<Value> root;
  const Value& operator[](std::string_view key) const { return (*root)[key]; }
};

struct TestPolicy : Parsed {
  explicit TestPolicy(std::string text) : Parsed(std::move(text)), policy(read_policy(*root)) {}
  Policy policy;
};

struct Result {
  int status = 0;
  std::string out;
  std::string err;
};

Result run(std::vector<std::string> args);
/// The arguments are the words of `line`.
Result run_line(std::string_view line);

/// Runs a shell command in the working folder. `err` is merged into `out`.
Result shell(const std::string& command);
/// Commits the working folder, as a new repository if it is none.
void commit_all();

struct Found {
  std::string rule;
  std::string severity;
  std::string category;
  std::string text;  // message, help and actions
  std::string path;
  int line = 0;
  int column = 0;
};

/// The findings of `check` with these further arguments.
std::vector<Found> findings(std::string_view args = "");
/// The same, as sorted "severity rule" entries joined by commas. Notes are left out unless asked
/// for.
std::string verdict(std::string_view args = "", bool with_notes = false);
/// The verdict on one policy in a folder of its own.
std::string verdict_on(const std::string& policy, std::string_view args = "",
                       bool with_notes = false);
/// All that the findings of one rule say.
std::string said_by(std::string_view rule, std::string_view args = "");
/// The relation that `diff` finds between two texts of a file, in a folder of their own.
std::string diff_of(const std::string& name, std::string_view old_text, std::string_view new_text);

// Policies as text. In `actions`, names are separated by blanks, and `as:` is short for
// `autoscaling:`.
std::string allow(std::string_view actions, std::string_view resource = "*",
                  std::string_view condition = "");
std::string deny(std::string_view actions, std::string_view resource = "*",
                 std::string_view condition = "");
std::string policy(const std::vector<std::string>& statements);
/// A trust policy. `principal` is the content of its Principal.
std::string trusting(std::string_view principal, std::string_view actions = "sts:AssumeRole",
                     std::string_view condition = "");
/// The content of a Condition with one test.
std::string when(std::string_view op, std::string_view key, std::string_view value);

// cluster-autoscaler's calls, and the conditions that tests put on them.
constexpr std::string_view kBasicReads =
    "as:DescribeAutoScalingGroups as:DescribeLaunchConfigurations as:DescribeScalingActivities "
    "ec2:DescribeInstanceTypes ec2:DescribeLaunchTemplateVersions ";
constexpr std::string_view kAttributeReads =
    "ec2:DescribeImages ec2:GetInstanceTypesFromInstanceRequirements ";
constexpr std::string_view kScaling =
    "as:SetDesiredCapacity as:TerminateInstanceInAutoScalingGroup ";
constexpr std::string_view kOwned =
    R"("StringEquals": {"aws:ResourceTag/k8s.io/cluster-autoscaler/shop": "owned"})";
std::string all_reads();
/// Three reads sit under the writes' tag condition.
std::string story();
/// All the reads, and the two writes with these limits.
std::string autoscaler(std::string_view resource, std::string_view condition = "");

}  // namespace rolecall::test
