# Modules that are understood without being downloaded. Each file is our own short account of what
# the module makes, as far as roles and access go. In those files:
#   first_set(a, b)  is the first that is given and not null
#   unknown("x")     is a value that only AWS knows
#   defaulted(x)     is x, marked as a default that the user did not ask for
#   statements(x)    is the policy that a list of Terraform's statement objects describes
#   var.release      has `major`, and `exact` if the pin allows only one release
#
# A resource may have a `rolecall` block, which tells what its properties cannot:
#   shown_at            the user's value at which its findings are shown
#   spelling            the user's name for each of its settings
#   builtin_policy      the name of a policy that the user did not write
#   workload, mode      what a role is made for
#   made_by             why an access entry exists, and how to do without it
#   creator_gets_entry  a cluster's creator is admitted by an ordinary access entry
#   group_tags          the tags that a node group's Auto Scaling group gets as well
#   node_role, ami_type an Auto Scaling group's, in place of a launch template
#   admitted            the module lets that role into the cluster
known:
  terraform-aws-modules/eks/aws: {file: eks.tf, since: 19, until: 21}
  terraform-aws-modules/eks/aws//modules/karpenter: {file: karpenter.tf, since: 19, until: 21}
  terraform-aws-modules/eks/aws//modules/aws-auth: {file: aws-auth.tf, since: 20, until: 20}
  terraform-aws-modules/iam/aws//modules/iam-role-for-service-accounts-eks: {file: pod-role.tf, since: 4, until: 5}
  terraform-aws-modules/iam/aws//modules/iam-role-for-service-accounts: {file: pod-role.tf, since: 6, until: 6}
  terraform-aws-modules/eks-pod-identity/aws: {file: pod-role.tf, since: 1, until: 2}

# rules/access.yaml lists the inputs of each summary whose effect it describes in full.

# These make no role of a cluster's and no access entry, so they silence nothing.
harmless:
  - terraform-aws-modules/vpc/aws
  - terraform-aws-modules/security-group/aws
  - terraform-aws-modules/kms/aws
  - terraform-aws-modules/key-pair/aws
  - terraform-aws-modules/acm/aws
  - terraform-aws-modules/s3-bucket/aws
  - cloudposse/label/null
