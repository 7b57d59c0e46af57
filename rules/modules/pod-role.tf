# A role for pods: the IRSA role of terraform-aws-modules/iam 4 to 6, and eks-pod-identity 1 and 2.
# Of their built-in policies only the autoscaler's is spelt out, as it depends on the inputs.

locals {
  create       = first_set(var.create_role, var.create, true)
  pod_identity = var.release.major < 3
  scales       = first_set(var.attach_cluster_autoscaler_policy, false)
  test         = first_set(var.assume_role_condition_test, var.trust_condition_test, "StringEquals")
  built_in = compact([
    first_set(var.attach_ebs_csi_policy, var.attach_aws_ebs_csi_policy, false) ? "ebs_csi" : "",
    first_set(var.attach_vpc_cni_policy, var.attach_aws_vpc_cni_policy, false) ? "vpc_cni" : "",
    first_set(var.attach_karpenter_controller_policy, false) ? "karpenter" : "",
    can(var.permissions) ? "permissions" : "",
  ])
  own_documents = concat(first_set(var.source_policy_documents, []), first_set(var.override_policy_documents, []))

  irsa = [
    for provider in values(first_set(var.oidc_providers, {})) : {
      Effect    = "Allow"
      Action    = "sts:AssumeRoleWithWebIdentity"
      Principal = { Federated = provider.provider_arn }
      Condition = {
        (local.test) = {
          "${replace(provider.provider_arn, "/^(.*provider/)/", "")}:sub" = [for account in provider.namespace_service_accounts : "system:serviceaccount:${account}"]
          "${replace(provider.provider_arn, "/^(.*provider/)/", "")}:aud" = "sts.amazonaws.com"
        }
      }
    }
  ]
  agent = [{ Effect = "Allow", Action = ["sts:AssumeRole", "sts:TagSession"], Principal = { Service = "pods.eks.amazonaws.com" } }]
}

resource "aws_iam_role" "this" {
  count                = local.create ? 1 : 0
  name                 = first_set(var.role_name, first_set(var.use_name_prefix, true) == false ? var.name : null)
  assume_role_policy   = { Version = "2012-10-17", Statement = local.pod_identity ? local.agent : local.irsa }
  permissions_boundary = first_set(var.role_permissions_boundary_arn, var.permissions_boundary, var.permissions_boundary_arn)
  managed_policy_arns  = concat(length(local.built_in) > 0 ? [unknown("built_in_policy")] : [], values(first_set(var.role_policy_arns, var.policies, var.additional_policy_arns, {})))
  inline_policy = concat(
    [for document in local.own_documents : { policy = document }],
    length(first_set(var.policy_statements, [])) == 0 ? [] : [{ policy = statements(var.policy_statements) }],
  )

  rolecall {
    workload = local.scales ? "cluster-autoscaler" : null
  }
}

resource "aws_iam_role_policy" "autoscaler" {
  count = local.create && local.scales ? 1 : 0
  role  = aws_iam_role.this[0].name
  policy = {
    Version = "2012-10-17"
    Statement = concat(
      [{
        Effect   = "Allow"
        Resource = "*"
        Action = [
          "autoscaling:DescribeAutoScalingGroups", "autoscaling:DescribeLaunchConfigurations", "autoscaling:DescribeScalingActivities",
          "autoscaling:DescribeTags", "ec2:DescribeImages", "ec2:DescribeInstanceTypes", "ec2:DescribeLaunchTemplateVersions",
          "ec2:GetInstanceTypesFromInstanceRequirements", "eks:DescribeNodegroup",
        ]
      }],
      [for cluster in first_set(var.cluster_autoscaler_cluster_names, var.cluster_autoscaler_cluster_ids, []) : {
        Effect    = "Allow"
        Resource  = "*"
        Action    = ["autoscaling:SetDesiredCapacity", "autoscaling:TerminateInstanceInAutoScalingGroup"]
        Condition = { StringEquals = { "autoscaling:ResourceTag/kubernetes.io/cluster/${cluster}" = "owned" } }
      }],
    )
  }

  rolecall {
    shown_at       = first_set(var.cluster_autoscaler_cluster_names, var.attach_cluster_autoscaler_policy)
    builtin_policy = "the module's autoscaler policy"
  }
}

resource "aws_eks_pod_identity_association" "this" {
  for_each        = local.create ? first_set(var.associations, {}) : {}
  cluster_name    = first_set(each.value.cluster_name, var.association_defaults.cluster_name)
  namespace       = first_set(each.value.namespace, var.association_defaults.namespace)
  service_account = first_set(each.value.service_account, var.association_defaults.service_account)
  role_arn        = aws_iam_role.this[0].arn

  rolecall {
    shown_at = var.associations[each.key]
  }
}

output "iam_role_name" { value = aws_iam_role.this[0].name }
output "iam_role_arn" { value = aws_iam_role.this[0].arn }
output "name" { value = aws_iam_role.this[0].name }
output "arn" { value = aws_iam_role.this[0].arn }
