# The karpenter submodule of terraform-aws-modules/eks. Its controller's policy follows the
# module's own release, so it is not judged here; what is added to it is.

data "aws_partition" "here" {}

locals {
  create      = first_set(var.create, true)
  old         = var.release.major < 20
  managed     = "arn:${data.aws_partition.here.partition}:iam::aws:policy"
  makes_nodes = local.create && first_set(local.old ? var.create_iam_role : var.create_node_iam_role, true)
  node_role   = first_set(aws_iam_role.node[0].arn, local.old ? var.iam_role_arn : var.node_iam_role_arn, unknown("node_iam_role_arn"))
}

resource "aws_iam_role" "node" {
  count                = local.makes_nodes ? 1 : 0
  name                 = first_set(local.old ? var.iam_role_use_name_prefix : var.node_iam_role_use_name_prefix, true) == false ? first_set(local.old ? var.iam_role_name : var.node_iam_role_name, "Karpenter-${var.cluster_name}") : null
  permissions_boundary = var.node_iam_role_permissions_boundary
  assume_role_policy = {
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "ec2.${data.aws_partition.here.dns_suffix}" } }]
  }
  managed_policy_arns = concat(
    ["${local.managed}/AmazonEKSWorkerNodePolicy", "${local.managed}/AmazonEC2ContainerRegistryReadOnly"],
    !first_set(var.node_iam_role_attach_cni_policy, var.iam_role_attach_cni_policy, true) ? [] : [first_set(var.cluster_ip_family, "ipv4") == "ipv6" ? unknown("ipv6_policy") : "${local.managed}/AmazonEKS_CNI_Policy"],
    values(first_set(var.node_iam_role_additional_policies, var.iam_role_additional_policies, {})),
  )

  rolecall {
    workload = "node"
    mode     = "karpenter"
  }
}

resource "aws_eks_access_entry" "node" {
  count         = local.create && !local.old && first_set(var.create_access_entry, true) ? 1 : 0
  cluster_name  = var.cluster_name
  principal_arn = local.node_role
  type          = first_set(var.access_entry_type, "EC2_LINUX")

  rolecall {
    made_by = "the Karpenter module makes one for its node role, unless create_access_entry is false"
  }
}

resource "aws_iam_role" "controller" {
  count               = local.create && !local.old && first_set(var.create_iam_role, true) ? 1 : 0
  managed_policy_arns = concat([unknown("controller_policy")], values(first_set(var.iam_role_policies, {})))
  inline_policy       = length(first_set(var.iam_policy_statements, [])) == 0 ? [] : [{ policy = statements(var.iam_policy_statements) }]

  rolecall {
    workload = "karpenter"
  }
}

output "iam_role_name" { value = aws_iam_role.controller[0].name }
output "iam_role_arn" { value = aws_iam_role.controller[0].arn }
output "node_iam_role_name" { value = aws_iam_role.node[0].name }
output "node_iam_role_arn" { value = local.node_role }
output "role_name" { value = aws_iam_role.node[0].name }
output "role_arn" { value = local.node_role }
