# What eksctl makes of a ClusterConfig, which is var.config. With var.only_groups, the cluster was
# made by another file.

data "aws_partition" "here" {}

locals {
  name    = var.config.metadata.name
  managed = "arn:${data.aws_partition.here.partition}:iam::aws:policy"
  oidc    = first_set(var.config.iam.withOIDC, false)
  add_ons = { for add_on in first_set(var.config.addons, []) : first_set(add_on.name, "") => add_on }

  groups = merge(
    { for group in first_set(var.config.managedNodeGroups, []) : first_set(group.name, "managed") => { is_managed = true, spec = group } },
    { for group in first_set(var.config.nodeGroups, []) : first_set(group.name, "self-managed") => { is_managed = false, spec = group } },
  )
  own_roles = { for name, group in local.groups : name => group.spec if !can(group.spec.iam.instanceRoleARN) && !can(group.spec.iam.instanceProfileARN) }

  # Service accounts, Pod Identity associations and add-ons all get a role in the same way.
  pod_roles = merge(
    { for account in first_set(var.config.iam.serviceAccounts, []) : "service account ${first_set(account.metadata.namespace, "default")}/${first_set(account.metadata.name, "")}" => account if !can(account.attachRoleARN) },
    { for link in first_set(var.config.iam.podIdentityAssociations, []) : "association ${first_set(link.namespace, "")}/${first_set(link.serviceAccountName, "")}" => link if !can(link.roleARN) },
    { for name, add_on in local.add_ons : "add-on ${name}" => add_on if can(add_on.attachPolicyARNs) || can(add_on.attachPolicy) || can(add_on.wellKnownPolicies) },
  )

  autoscaler_policy = {
    Version = "2012-10-17"
    Statement = [{
      Effect   = "Allow"
      Resource = "*"
      Action = [
        "autoscaling:DescribeAutoScalingGroups", "autoscaling:DescribeLaunchConfigurations", "autoscaling:DescribeScalingActivities",
        "autoscaling:DescribeTags", "autoscaling:SetDesiredCapacity", "autoscaling:TerminateInstanceInAutoScalingGroup", "ec2:DescribeImages",
        "ec2:DescribeInstanceTypes", "ec2:DescribeLaunchTemplateVersions", "ec2:GetInstanceTypesFromInstanceRequirements", "eks:DescribeNodegroup",
      ]
    }]
  }
}

resource "aws_eks_cluster" "this" {
  count = var.only_groups ? 0 : 1
  name  = local.name
  vpc_config = {
    endpoint_public_access  = first_set(var.config.vpc.clusterEndpoints.publicAccess, defaulted(!first_set(var.config.privateCluster.enabled, false)))
    endpoint_private_access = first_set(var.config.vpc.clusterEndpoints.privateAccess, defaulted(first_set(var.config.privateCluster.enabled, false)))
    public_access_cidrs     = first_set(var.config.vpc.publicAccessCIDRs, [])
  }
  access_config = {
    authentication_mode                         = first_set(var.config.accessConfig.authenticationMode, "API_AND_CONFIG_MAP")
    bootstrap_cluster_creator_admin_permissions = first_set(var.config.accessConfig.bootstrapClusterCreatorAdminPermissions, true)
  }
  compute_config = {
    enabled       = first_set(var.config.autoModeConfig.enabled, false)
    node_pools    = first_set(var.config.autoModeConfig.nodePools, ["general-purpose", "system"])
    node_role_arn = first_set(var.config.autoModeConfig.nodeRoleARN, "")
  }
  kubernetes_network_config = { ip_family = first_set(var.config.kubernetesNetworkConfig.ipFamily, "IPv4") }


  rolecall {
    spelling = {
      endpoint_public_access                      = "vpc.clusterEndpoints.publicAccess"
      endpoint_private_access                     = "vpc.clusterEndpoints.privateAccess"
      public_access_cidrs                         = "vpc.publicAccessCIDRs"
      authentication_mode                         = "accessConfig.authenticationMode"
      bootstrap_cluster_creator_admin_permissions = "accessConfig.bootstrapClusterCreatorAdminPermissions"
      enabled                                     = "autoModeConfig.enabled"
    }
  }
}

# attachPolicyARNs takes the place of the default policies, all but the registry's on a self-managed group.
resource "aws_iam_role" "node" {
  for_each             = local.own_roles
  name                 = each.value.iam.instanceRoleName
  permissions_boundary = each.value.iam.instanceRolePermissionsBoundary
  inline_policy        = [{ policy = first_set(each.value.iam.attachPolicy, "") }]
  managed_policy_arns = concat(
    first_set(each.value.iam.attachPolicyARNs, []),
    length(first_set(each.value.iam.attachPolicyARNs, [])) > 0 ? [] : concat(
      ["${local.managed}/AmazonEKSWorkerNodePolicy", "${local.managed}/AmazonEC2ContainerRegistryPullOnly", "${local.managed}/AmazonSSMManagedInstanceCore"],
      local.oidc ? [] : ["${local.managed}/AmazonEKS_CNI_Policy"],
    ),
    local.groups[each.key].is_managed ? [] : ["${local.managed}/AmazonEC2ContainerRegistryPullOnly"],
  )

  rolecall {
    shown_at = first_set(each.value.iam.attachPolicyARNs, each.value.name)
  }
}

resource "aws_iam_role" "pod" {
  for_each             = local.pod_roles
  name                 = each.value.roleName
  permissions_boundary = first_set(each.value.permissionsBoundary, each.value.permissionsBoundaryARN)
  inline_policy        = [{ policy = first_set(each.value.attachPolicy, each.value.permissionPolicy, "") }]
  managed_policy_arns  = first_set(each.value.attachPolicyARNs, each.value.permissionPolicyARNs, [])

  rolecall {
    shown_at = first_set(each.value.metadata.name, each.value.serviceAccountName, each.value.name)
  }
}

locals {
  switches = merge(
    { for name, spec in local.own_roles : name => { role = aws_iam_role.node[name].name, on = first_set(spec.iam.withAddonPolicies, {}) } },
    { for name, spec in local.pod_roles : name => { role = aws_iam_role.pod[name].name, on = first_set(spec.wellKnownPolicies, {}) } },
  )
}

resource "aws_iam_role_policy" "autoscaler" {
  for_each = { for name, switch in local.switches : name => switch if first_set(switch.on.autoScaler, false) }
  role     = each.value.role
  policy   = local.autoscaler_policy

  rolecall {
    shown_at       = each.value.on.autoScaler
    builtin_policy = "eksctl's autoScaler policy"
  }
}

resource "aws_iam_role_policy_attachment" "volumes" {
  for_each   = { for name, switch in local.switches : name => switch if first_set(switch.on.ebs, switch.on.ebsCSIController, false) }
  role       = each.value.role
  policy_arn = "${local.managed}/service-role/AmazonEBSCSIDriverPolicy"

  rolecall {
    shown_at = first_set(each.value.on.ebs, each.value.on.ebsCSIController)
  }
}

resource "aws_iam_role_policy_attachment" "images" {
  for_each   = { for name, switch in local.switches : name => switch if first_set(switch.on.imageBuilder, false) }
  role       = each.value.role
  policy_arn = "${local.managed}/AmazonEC2ContainerRegistryPowerUser"

  rolecall {
    shown_at = each.value.on.imageBuilder
  }
}

resource "aws_eks_node_group" "this" {
  for_each        = { for name, group in local.groups : name => group.spec if group.is_managed }
  cluster_name    = local.name
  node_group_name = each.key
  node_role_arn   = first_set(each.value.iam.instanceRoleARN, aws_iam_role.node[each.key].arn, "")
  ami_type        = upper(first_set(each.value.amiFamily, ""))
  tags = merge(
    { "alpha.eksctl.io/cluster-name" = local.name, "alpha.eksctl.io/nodegroup-name" = each.key, "alpha.eksctl.io/nodegroup-type" = "managed" },
    first_set(var.config.metadata.tags, {}), first_set(each.value.tags, {}),
  )

  rolecall {
    shown_at   = each.value.name
    group_tags = first_set(each.value.propagateASGTags, false) ? first_set(each.value.tags, {}) : {}
  }
}

resource "aws_autoscaling_group" "this" {
  for_each    = { for name, group in local.groups : name => group.spec if !group.is_managed }
  name_prefix = "eksctl-${local.name}-nodegroup-${each.key}-NodeGroup-"
  tags = merge(
    { "kubernetes.io/cluster/${local.name}" = "owned", "alpha.eksctl.io/cluster-name" = local.name, "alpha.eksctl.io/nodegroup-name" = each.key },
    first_set(each.value.iam.withAddonPolicies.autoScaler, false) ? { "k8s.io/cluster-autoscaler/enabled" = "true", "k8s.io/cluster-autoscaler/${local.name}" = "owned" } : {},
    first_set(var.config.metadata.tags, {}), first_set(each.value.tags, {}),
  )

  rolecall {
    shown_at  = each.value.name
    node_role = first_set(each.value.iam.instanceRoleARN, aws_iam_role.node[each.key].arn, "")
    ami_type  = upper(first_set(each.value.amiFamily, ""))
    admitted  = true
  }
}

# With OIDC or Pod Identity, eksctl gives an add-on that names no policy a role of its own.
resource "aws_eks_addon" "this" {
  for_each     = merge(first_set(var.config.addonsConfig.disableDefaultAddons, false) || var.only_groups || length(local.own_roles) == 0 ? {} : { vpc-cni = {} }, local.add_ons)
  cluster_name = local.name
  addon_name   = each.key
  service_account_role_arn = first_set(
    each.value.serviceAccountRoleARN,
    aws_iam_role.pod["add-on ${each.key}"].arn,
    local.oidc || can(each.value.podIdentityAssociations) || can(each.value.useDefaultPodIdentityAssociations) || can(var.config.addonsConfig.autoApplyPodIdentityAssociations) ? unknown("role of ${each.key}") : "",
  )

  rolecall {
    shown_at = first_set(each.value.name, values(local.own_roles)[0].iam.attachPolicyARNs)
  }
}

resource "aws_eks_access_entry" "this" {
  count             = length(first_set(var.config.accessConfig.accessEntries, []))
  cluster_name      = local.name
  principal_arn     = var.config.accessConfig.accessEntries[count.index].principalARN
  type              = var.config.accessConfig.accessEntries[count.index].type
  kubernetes_groups = var.config.accessConfig.accessEntries[count.index].kubernetesGroups
  user_name         = var.config.accessConfig.accessEntries[count.index].kubernetesUsername
  access_policies   = var.config.accessConfig.accessEntries[count.index].accessPolicies

  rolecall {
    shown_at = var.config.accessConfig.accessEntries[count.index].principalARN
    spelling = { principal_arn = "principalARN", kubernetes_groups = "kubernetesGroups", user_name = "kubernetesUsername", policy_arn = "policyARN" }
  }
}

resource "kubernetes_config_map" "aws_auth" {
  count    = can(var.config.iamIdentityMappings) ? 1 : 0
  metadata = { name = "aws-auth" }
  data     = { mapRoles = var.config.iamIdentityMappings }
}
