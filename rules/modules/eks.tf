# terraform-aws-modules/eks, releases 19 to 21. Release 21 drops "cluster_" from its inputs' names.

data "aws_partition" "here" {}

locals {
  create  = first_set(var.create, true)
  major   = var.release.major
  prefix  = local.major < 21 ? "cluster_" : ""
  name    = first_set(var.cluster_name, var.name, unknown("cluster_name"))
  mode    = local.major < 20 ? "CONFIG_MAP" : first_set(var.authentication_mode, "API_AND_CONFIG_MAP")
  ipv6    = first_set(var.cluster_ip_family, var.ip_family, "ipv4") == "ipv6"
  compute = first_set(var.cluster_compute_config, var.compute_config, {})
  managed = "arn:${data.aws_partition.here.partition}:iam::aws:policy"

  auto_mode   = local.create && first_set(local.compute.enabled, false)
  makes_nodes = local.auto_mode && first_set(var.create_node_iam_role, true)

  managed_groups = {
    for key, group in first_set(var.eks_managed_node_groups, {}) :
    key => merge(first_set(var.eks_managed_node_group_defaults, {}), group)
    if local.create && first_set(group.create, true)
  }
  own_groups = {
    for key, group in first_set(var.self_managed_node_groups, {}) :
    key => merge(first_set(var.self_managed_node_group_defaults, {}), group)
    if local.create && first_set(group.create, true)
  }
  own_group_roles = {
    for key, group in local.own_groups : key => first_set(aws_iam_role.node["self-managed ${key}"].arn, group.iam_role_arn, "")
  }
  entries = local.create && local.major >= 20 ? first_set(var.access_entries, {}) : {}

  node_trust = {
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "ec2.${data.aws_partition.here.dns_suffix}" } }]
  }
}

resource "aws_eks_cluster" "this" {
  count = local.create ? 1 : 0
  name  = local.name

  vpc_config = {
    endpoint_public_access  = first_set(var.cluster_endpoint_public_access, var.endpoint_public_access, false)
    endpoint_private_access = first_set(var.cluster_endpoint_private_access, var.endpoint_private_access, true)
    public_access_cidrs     = first_set(var.cluster_endpoint_public_access_cidrs, var.endpoint_public_access_cidrs, [])
  }
  access_config = {
    authentication_mode                         = local.mode
    bootstrap_cluster_creator_admin_permissions = local.major < 20 ? true : first_set(var.enable_cluster_creator_admin_permissions, defaulted(false))
  }
  compute_config = {
    enabled       = local.auto_mode
    node_pools    = first_set(local.compute.node_pools, [])
    node_role_arn = first_set(local.compute.node_role_arn, length(first_set(local.compute.node_pools, [])) > 0 ? aws_iam_role.auto[0].arn : "", "")
  }
  kubernetes_network_config = { ip_family = local.ipv6 ? "ipv6" : "ipv4" }


  rolecall {
    creator_gets_entry = true
    spelling = {
      endpoint_public_access                      = "${local.prefix}endpoint_public_access"
      endpoint_private_access                     = "${local.prefix}endpoint_private_access"
      public_access_cidrs                         = "${local.prefix}endpoint_public_access_cidrs"
      bootstrap_cluster_creator_admin_permissions = "enable_cluster_creator_admin_permissions"
    }
  }
}

resource "aws_iam_openid_connect_provider" "this" {
  count          = local.create ? 1 : 0
  url            = aws_eks_cluster.this[0].identity[0].oidc[0].issuer
  client_id_list = ["sts.amazonaws.com"]
}

resource "aws_iam_role" "auto" {
  count              = local.makes_nodes ? 1 : 0
  assume_role_policy = local.node_trust
  managed_policy_arns = concat(
    ["${local.managed}/AmazonEKSWorkerNodeMinimalPolicy", "${local.managed}/AmazonEC2ContainerRegistryPullOnly"],
    values(first_set(var.node_iam_role_additional_policies, {})),
  )

  rolecall {
    workload = "node"
    mode     = "auto-mode"
  }
}

# Each group makes its own role, unless it is given one.
resource "aws_iam_role" "node" {
  for_each = merge(
    { for key, group in local.managed_groups : key => group if first_set(group.create_iam_role, true) },
    { for key, group in local.own_groups : "self-managed ${key}" => group if first_set(group.create_iam_instance_profile, true) },
  )
  name                 = first_set(each.value.iam_role_use_name_prefix, true) == false ? each.value.iam_role_name : null
  path                 = each.value.iam_role_path
  assume_role_policy   = local.node_trust
  permissions_boundary = each.value.iam_role_permissions_boundary
  managed_policy_arns = concat(
    ["${local.managed}/AmazonEKSWorkerNodePolicy", "${local.managed}/AmazonEC2ContainerRegistryReadOnly"],
    !first_set(each.value.iam_role_attach_cni_policy, true) ? [] : [local.ipv6 ? unknown("ipv6_policy") : "${local.managed}/AmazonEKS_CNI_Policy"],
    values(first_set(each.value.iam_role_additional_policies, {})),
  )
  inline_policy = length(first_set(each.value.iam_role_policy_statements, [])) == 0 ? [] : [{ policy = statements(each.value.iam_role_policy_statements) }]

  rolecall {
    shown_at = first_set(var.eks_managed_node_groups[each.key], var.self_managed_node_groups[trimprefix(each.key, "self-managed ")])
  }
}

resource "aws_eks_node_group" "this" {
  for_each        = local.managed_groups
  cluster_name    = local.name
  node_group_name = first_set(each.value.use_name_prefix, true) == false ? first_set(each.value.name, each.key) : "${first_set(each.value.name, each.key)}-${unknown("suffix")}"
  node_role_arn   = first_set(aws_iam_role.node[each.key].arn, each.value.iam_role_arn)
  ami_type        = each.value.ami_type
  tags            = merge(first_set(var.tags, {}), first_set(each.value.tags, {}), { Name = first_set(each.value.name, each.key) })

  rolecall {
    shown_at = var.eks_managed_node_groups[each.key]
  }
}

resource "aws_autoscaling_group" "this" {
  for_each    = local.own_groups
  name_prefix = "${first_set(each.value.name, each.key)}-"
  tags = merge(
    { Name = first_set(each.value.name, each.key), "kubernetes.io/cluster/${local.name}" = "owned", "k8s.io/cluster/${local.name}" = "owned" },
    first_set(var.tags, {}), first_set(each.value.tags, {}), first_set(each.value.autoscaling_group_tags, {}),
  )

  rolecall {
    shown_at  = var.self_managed_node_groups[each.key]
    node_role = local.own_group_roles[each.key]
    admitted  = local.major < 20 ? first_set(var.manage_aws_auth_configmap, false) : first_set(each.value.create_access_entry, true)
    ami_type  = each.value.ami_type
  }
}

resource "aws_eks_access_entry" "group" {
  for_each      = { for key, group in local.own_groups : key => group if local.mode != "CONFIG_MAP" && first_set(group.create_access_entry, true) }
  cluster_name  = local.name
  principal_arn = first_set(aws_iam_role.node["self-managed ${each.key}"].arn, each.value.iam_role_arn, unknown("role of ${each.key}"))
  type          = startswith(first_set(each.value.ami_type, ""), "WINDOWS") ? "EC2_WINDOWS" : "EC2_LINUX"

  rolecall {
    shown_at = var.self_managed_node_groups[each.key]
    made_by  = "the module makes one for each self-managed group, unless create_access_entry is false"
  }
}

# Release 20.0.0 alone makes an entry for each association.
resource "aws_eks_access_entry" "this" {
  for_each = merge([
    for key, entry in local.entries : {
      for name in(var.release.exact == "20.0.0" ? keys(first_set(entry.policy_associations, {})) : [""]) : "${key} ${name}" => { key = key, name = name, entry = entry }
    }
  ]...)
  cluster_name      = local.name
  principal_arn     = each.value.entry.principal_arn
  type              = each.value.entry.type
  kubernetes_groups = each.value.entry.kubernetes_groups
  user_name         = each.value.entry.user_name
  access_policies   = [for name, association in first_set(each.value.entry.policy_associations, {}) : association if each.value.name == "" || each.value.name == name]

  rolecall {
    shown_at = first_set(each.value.entry.policy_associations[each.value.name], var.access_entries[each.value.key])
    made_by  = var.release.exact == "20.0.0" ? "release 20.0.0 of the module makes one for each policy association; take a later release" : ""
  }
}

resource "aws_eks_addon" "this" {
  for_each                 = local.create ? first_set(var.cluster_addons, var.addons, {}) : {}
  cluster_name             = local.name
  addon_name               = first_set(each.value.name, each.key)
  service_account_role_arn = each.value.service_account_role_arn
  pod_identity_association = each.value.pod_identity_association

  rolecall {
    shown_at = first_set(var.cluster_addons, var.addons)[each.key]
  }
}

resource "kubernetes_config_map" "aws_auth" {
  count    = local.major < 20 && first_set(var.manage_aws_auth_configmap, false) ? 1 : 0
  metadata = { name = "aws-auth" }
  data     = { mapRoles = first_set(var.aws_auth_roles, []), mapUsers = first_set(var.aws_auth_users, []) }
}

output "cluster_name" { value = local.name }
output "cluster_id" { value = local.name }
output "cluster_arn" { value = aws_eks_cluster.this[0].arn }
output "cluster_oidc_issuer_url" { value = aws_eks_cluster.this[0].identity[0].oidc[0].issuer }
output "oidc_provider" { value = aws_iam_openid_connect_provider.this[0].url }
output "oidc_provider_arn" { value = aws_iam_openid_connect_provider.this[0].arn }
output "node_iam_role_name" { value = aws_iam_role.auto[0].name }
output "node_iam_role_arn" { value = aws_iam_role.auto[0].arn }

output "eks_managed_node_groups" {
  value = {
    for key, group in local.managed_groups : key => merge(unknown("eks_managed_node_groups.${key}"), {
      iam_role_name                      = try(aws_iam_role.node[key].name, null)
      iam_role_arn                       = aws_eks_node_group.this[key].node_role_arn
      node_group_autoscaling_group_names = [aws_eks_node_group.this[key].resources[0].autoscaling_groups[0].name]
    })
  }
}

output "self_managed_node_groups" {
  value = {
    for key, group in local.own_groups : key => merge(unknown("self_managed_node_groups.${key}"), {
      iam_role_name          = try(aws_iam_role.node["self-managed ${key}"].name, null)
      iam_role_arn           = local.own_group_roles[key]
      autoscaling_group_name = aws_autoscaling_group.this[key].name
    })
  }
}
