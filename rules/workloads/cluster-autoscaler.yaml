# From kubernetes/autoscaler, cluster-autoscaler/cloudprovider/aws, releases 1.0 to 1.36.
name: cluster-autoscaler
dedicated: true
service-accounts: ["*autoscaler*"]

recognise:
  - marker: k8s.io/cluster-autoscaler
    any:
      - autoscaling:SetDesiredCapacity
      - autoscaling:TerminateInstanceInAutoScalingGroup
      - autoscaling:UpdateAutoScalingGroup
      - autoscaling:DescribeAutoScalingGroups
  - marker: k8s.io/cluster-autoscaler
    grants: autoscaling:SetDesiredCapacity
  - any: [autoscaling:SetDesiredCapacity, autoscaling:TerminateInstanceInAutoScalingGroup]
    unless: &others # what other scalers do, and this one never does
      - autoscaling:CreateAutoScalingGroup
      - autoscaling:DeleteAutoScalingGroup
      - autoscaling:CompleteLifecycleAction
      - autoscaling:AttachInstances
      - ec2-instance-connect:SendSSHPublicKey
  - all: [eks:DescribeNodegroup, ec2:DescribeLaunchTemplateVersions, ec2:DescribeInstanceTypes]
    literal: true
    grants: autoscaling:SetDesiredCapacity
    unless: *others

calls:
  - action: autoscaling:DescribeAutoScalingGroups
    metadata: true
    effect: it exits at start with "Failed to create AWS Manager"
  - action: autoscaling:DescribeTags
    until: 1.24.0
    need: default-on
    feature: auto-discovery
    metadata: true
    effect: it exits with "cannot autodiscover ASGs"
  - action: autoscaling:DescribeScalingActivities
    since: 1.24.0
    need: default-on
    metadata: true
    effect: a failed launch goes unnoticed until the 15-minute provisioning timeout
  - action: autoscaling:DescribeLaunchConfigurations
    need: opt-in
    feature: launch-configurations
    metadata: true
    effect: groups with a launch configuration cannot scale from zero
  - action: ec2:DescribeLaunchTemplateVersions
    since: 1.12.0
    need: default-on
    feature: launch-templates
    metadata: true
    effect: groups cannot scale from zero, and releases 1.26.8 to 1.31 exit on a managed node group
  - action: ec2:DescribeInstanceTypes
    since: 1.23.0
    need: default-on
    feature: instance-type-lookup
    metadata: true
    effect: instance types newer than its built-in list cannot scale from zero, and 1.23.0 and 1.24 exit
  - action: [ec2:DescribeImages, ec2:GetInstanceTypesFromInstanceRequirements]
    since: 1.24.1
    need: opt-in
    feature: attribute-based-selection
    metadata: true
    effect: groups that pick instance types by attribute cannot scale from zero
  - action: eks:DescribeNodegroup
    on: nodegroup
    since: 1.24.0
    need: default-on
    feature: managed-node-groups
    metadata: true
    effect: groups that scale from zero lose their labels and taints
    logged-as: Failed to query the managed nodegroup
  - action: autoscaling:SetDesiredCapacity
    on: group
    confined: warning
    effect: no node is added, so pods stay pending (event FailedToScaleUpGroup)
  - action: autoscaling:TerminateInstanceInAutoScalingGroup
    on: group
    confined: warning
    effect: no node is removed (event ScaleDownFailed)

# In the documented policy, but called by no release.
harmless: [autoscaling:DescribeAutoScalingInstances]
