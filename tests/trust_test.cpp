// Trust policies: whether service accounts and AWS services can assume a role, and how a trust
// policy in a loose file is paired with its role.

#include "support.h"

namespace rolecall::test {
namespace {

constexpr std::string_view kIssuer = "oidc.eks.eu-west-1.amazonaws.com/id/ABC";
constexpr std::string_view kOwnSubject = "system:serviceaccount:kube-system:cluster-autoscaler";

std::string irsa(const std::string& condition,
                 std::string_view action = "sts:AssumeRoleWithWebIdentity") {
  return trusting(
      format_text(R"("Federated": "arn:aws:iam::111122223333:oidc-provider/{}")", kIssuer), action,
      condition);
}

std::string subject(std::string_view value, std::string_view op = "StringEquals") {
  return when(op, format_text("{}:sub", kIssuer), value);
}

std::string account(std::string_view name, std::string_view role = "scaler") {
  return format_text(
      "apiVersion: v1\nkind: ServiceAccount\nmetadata:\n  name: {}\n  namespace: kube-system\n  "
      "annotations:\n    eks.amazonaws.com/role-arn: arn:aws:iam::111122223333:role/{}\n",
      name, role);
}

}  // namespace

TEST_CASE("IRSA's request is simulated") {
  CHECK(verdict_on(irsa(subject(kOwnSubject)), "", true) == "note trusts-any-audience");
  CHECK(verdict_on(irsa(subject("system:serviceaccount:kube-system:efs-csi-*", "StringLike")))
            .empty());
  for (const std::string& broken :
       {irsa(when("StringEquals", format_text("https://{}:sub", kIssuer), kOwnSubject)),
        irsa(when("StringEquals",
                  format_text("arn:aws:iam::111122223333:oidc-provider/{}:sub", kIssuer),
                  kOwnSubject)),
        irsa(when("StringEquals", "oidc.eks.eu-west-1.amazonaws.com/id/XYZ:sub", kOwnSubject)),
        irsa(when("StringEquals", format_text("{}:aud", kIssuer), kOwnSubject)),
        irsa(subject("system:serviceaccount:kube-system:*")),
        irsa(subject("kube-system:cluster-autoscaler")),
        irsa(subject("system:serviceaccounts:kube-system:cluster-autoscaler")),
        irsa(subject(kOwnSubject), "sts:AssumeRole")}) {
    CHECK_MESSAGE(verdict_on(broken) == "error trust-shuts-out", broken);
  }
  for (const std::string& open : {irsa(""), irsa(subject("*", "StringLike")),
                                  irsa(subject("system:serviceaccount:*:scaler", "StringLike")),
                                  irsa(subject("system:serviceaccount:apps:*", "StringLike"))}) {
    CHECK_MESSAGE(verdict_on(open) == "warning trusts-any-service-account", open);
  }
}

TEST_CASE("an issuer that is a placeholder still matches itself") {
  const auto with = [](std::string_view provider, std::string_view key) {
    return verdict_on(trusting(format_text(R"("Federated": "{}")", provider),
                               "sts:AssumeRoleWithWebIdentity",
                               when("StringEquals", key, "system:serviceaccount:${NS}:${NAME}")));
  };
  CHECK(with("arn:aws:iam::${ACCOUNT}:oidc-provider/${ISSUER}", "${ISSUER}:sub").empty());
  CHECK(with("${PROVIDER_ARN}", "${ISSUER}:sub").empty());
  CHECK(with("${PROVIDER_ARN}", "https://${ISSUER}:sub") == "error trust-shuts-out");
}

TEST_CASE("each service's request is simulated") {
  const auto with = [](std::string_view service, std::string_view actions,
                       const std::string& condition = "") {
    return verdict_on(
        trusting(format_text(R"("Service": "{}.amazonaws.com")", service), actions, condition), "",
        true);
  };
  const std::string_view both = "sts:AssumeRole sts:TagSession";
  CHECK(with("pods.eks", both).empty());
  CHECK(with("pods.eks", both, when("StringEquals", "aws:RequestTag/kubernetes-namespace", "apps"))
            .empty());
  CHECK(with("pods.eks", both, when("StringEquals", "aws:RequestTag/namespace", "apps")) ==
        "error trust-shuts-out");
  CHECK(with("pods.eks", "sts:AssumeRole") == "warning trust-shuts-out");
  CHECK(with("rolesanywhere", both) == "error trust-shuts-out");
  CHECK(with("ec2", "sts:AssumeRoleWithWebIdentity") == "error trust-shuts-out");
  CHECK(with("eks-fargate-pods", "sts:AssumeRole",
             when("ArnLike", "aws:SourceArn",
                  "arn:aws:eks:eu-west-1:111122223333:fargateprofile/shop/*"))
            .empty());
  CHECK(with("eks-fargate-pods", "sts:AssumeRole",
             when("ArnLike", "aws:SourceArn", "arn:aws:eks:eu-west-1:111122223333:cluster/shop")) ==
        "error trust-shuts-out");
}

TEST_CASE("a service account is evidence, whichever file is named") {
  const Workdir dir;
  put("policy.json", autoscaler("*", kOwned));
  put("trust.json", irsa(subject(kOwnSubject)));
  put("account.yaml", account("cluster-autoscaler"));
  CHECK(verdict().empty());
  put("account.yaml", account("cluster-autoscaler-aws-cluster-autoscaler"));
  for (const std::string_view args : {"", "trust.json", "account.yaml"})
    CHECK(verdict(args) == "warning trust-names-another");
  CHECK(verdict("--workload cluster-autoscaler") == "error trust-names-another");
}

TEST_CASE("loose files pair by name, and never by a guess among several") {
  const Workdir dir;
  put("scaler-policy.json", autoscaler("*", kOwned));
  put("dns-policy.json", policy({allow("route53:ListHostedZones")}));
  put("dns-trust.json", irsa(subject("system:serviceaccount:kube-system:external-dns")));
  put("node-trust.json", trusting(R"("Service": "ec2.amazonaws.com")"));
  put("dns.yaml", account("external-dns", "dns"));
  CHECK(verdict().empty());
  put("scaler-trust.json", get("dns-trust.json"));
  CHECK(verdict() == "warning trust-names-another");
  put("scaler-trust.json", get("node-trust.json"));
  CHECK(verdict() == "warning controller-on-node-role");
}

TEST_CASE("principals are checked for their form") {
  for (const std::string_view wrong :
       {R"("AWS": "arn:aws:iam::111122223333:role/ci-*")", R"("Service": "ec2")",
        R"("AWS": "1234")", R"("Federated": "oidc.eks.eu-west-1.amazonaws.com/id/A")"}) {
    CHECK_MESSAGE(verdict_on(trusting(wrong)).contains("error invalid-principal"), wrong);
  }
  CHECK(verdict_on(trusting(R"("AWS": "AROAEXAMPLEEXAMPLE12")")) == "warning invalid-principal");
  CHECK(verdict_on(trusting(R"("Federated": "arn:aws:iam::111122223333:saml-provider/corp")")) ==
        "error trust-shuts-out");
  CHECK(
      verdict_on(trusting(
          R"("Federated": "arn:aws:iam::111122223333:oidc-provider/token.actions.githubusercontent.com")",
          "sts:AssumeRoleWithWebIdentity")) == "warning trusts-everyone");
  CHECK(verdict_on(trusting(R"("AWS": "arn:aws:iam::111122223333:root")"), "", true).empty());
}

}  // namespace rolecall::test
