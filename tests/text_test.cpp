// Wildcard matching, symbols and placeholders, and look-ups in the catalog of AWS's actions.

#include <array>

#include "naive.h"
#include "random.h"
#include "rolecall/catalog/catalog.h"
#include "rolecall/syntax/placeholder.h"
#include "rolecall/text/language.h"
#include "rolecall/text/symbol.h"
#include "support.h"

namespace rolecall::test {

TEST_CASE("wildcards match as a naive matcher does, on all small patterns") {
  for (const std::string& pattern : all_strings("ab*?", 4)) {
    const Language language = glob_language(pattern);
    for (const std::string& text : all_strings("ab", 4)) {
      REQUIRE(glob(pattern, text) == naive_glob(pattern, text));
      REQUIRE(accepts(language, text) == naive_glob(pattern, text));
    }
  }
}

TEST_CASE("overlap and containment agree with brute force, on all small patterns") {
  const auto texts = all_strings("abc", 4);
  const auto patterns = all_strings("ab*?", 3);
  for (const std::string& a : patterns) {
    const Language first = glob_language(a);
    for (const std::string& b : patterns) {
      const Language second = glob_language(b);
      const auto some = [&](bool in_b) {
        return std::ranges::any_of(
            texts, [&](const std::string& t) { return glob(a, t) && glob(b, t) == in_b; });
      };
      Budget budget(100'000);
      REQUIRE(may_overlap(a, b) == some(true));
      REQUIRE(find_text(std::array{&first, &second}, {}, budget).has_value() == some(true));
      const auto outside = find_text(std::array{&first}, std::array{&second}, budget);
      REQUIRE(outside.has_value() == some(false));
      if (outside) REQUIRE((glob(a, *outside) && !glob(b, *outside)));
    }
  }
}

TEST_CASE("a question mark takes one character, however many bytes") {
  CHECK(glob("a?c", "aéc"));
  CHECK_FALSE(glob("a??c", "aéc"));
}

TEST_CASE("a symbol equals itself, and may equal anything else") {
  const std::string name = symbol("${a:b/*}");
  CHECK(display("x" + name + "y") == "x${a:b/*}y");
  CHECK(match("eks-" + name, "eks-" + name) == Truth::Yes);
  CHECK(match("eks-*", "eks-" + name) == Truth::Yes);
  CHECK(match("eks-" + name, "eks-shop") == Truth::Maybe);
  CHECK(match("eks-?", "eks-" + name) == Truth::Maybe);
  CHECK(match("eks-" + name, "ecs-shop") == Truth::No);
}

TEST_CASE("placeholders are told from IAM's variables and from real names") {
  for (const char* text : {"${eks_name}", "${AWS::Partition}", "${X:-y}", "$CORTEX_REGION",
                           "<my-cluster>", "{{ .ClusterName }}", "{cluster-name}", "%s"}) {
    CHECK(with_placeholders(format_text("a/{}/b", text)) == "a/" + symbol(text) + "/b");
  }
  CHECK(with_placeholders("arn:aws:iam::ACCOUNT_ID:role/x") ==
        "arn:aws:iam::" + symbol("ACCOUNT_ID") + ":role/x");
  CHECK(with_placeholders("$${aws:username}") == "${aws:username}");
  for (const char* text :
       {"${aws:username}", "${aws:PrincipalTag/a, 'b'}", "${*}", "f:$LATEST", "a%20b",
        "arn:aws:s3:${aws:RequestedRegion}:*:x", "arn:aws:iam::aws:policy/X"}) {
    CHECK_FALSE(with_placeholders(text));
  }
}

TEST_CASE("every catalogued action can be found, in any case") {
  CHECK(catalog::kTables.actions.size() > 22'000);
  CHECK(std::ranges::is_sorted(catalog::kTables.actions, iless, &catalog::Action::name));
  for (const catalog::Action& action : catalog::kTables.actions)
    REQUIRE(catalog::find_action(lower(action.name())) == &action);
  CHECK(catalog::find_action("eks:DescribeNodegroups") == nullptr);
}

TEST_CASE("an action's keys come from all three places") {
  const catalog::Action& describe = *catalog::find_action("eks:DescribeNodegroup");
  CHECK(describe.is_read());
  CHECK(catalog::carries(describe, "aws:resourcetag/a/b"));
  CHECK_FALSE(catalog::carries(describe, "autoscaling:ResourceTag/a"));
  CHECK_FALSE(catalog::carries(*catalog::find_action("ec2:DescribeImages"), "aws:ResourceTag/a"));
}

TEST_CASE("a typing mistake is told from an action that may be new") {
  CHECK(catalog::resemblance("eks:DescribeNodegroups").near_miss);
  CHECK(catalog::resemblance("autoscalling:SetDesiredCapacity").names.at(0) ==
        "autoscaling:SetDesiredCapacity");
  CHECK(catalog::resemblance("ec2:DescribeNodegroup").names.at(0) == "eks:DescribeNodegroup");
  CHECK_FALSE(catalog::resemblance("autoscaling:GetDesiredCapacity").near_miss);
  CHECK_FALSE(catalog::resemblance("eks:DescribeQuantumPool").near_miss);
}

}  // namespace rolecall::test
