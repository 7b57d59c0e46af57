# From aws/karpenter-provider-aws, releases 0.28 to 1.14.
name: karpenter
title: Karpenter
dedicated: true
service-accounts: ["*karpenter*"]
charts: karpenter

recognise:
  - marker: Tag/karpenter.
    any: [ec2:CreateFleet, ec2:RunInstances, ec2:TerminateInstances]
  - all: [ec2:CreateFleet, ec2:CreateLaunchTemplate]
    any: [ec2:DescribeInstanceTypeOfferings, ec2:DescribeSpotPriceHistory, pricing:GetProducts]
    at-least: 2
    unless: &others [ec2:CreateSecurityGroup, ec2:RequestSpotInstances, ec2:RequestSpotFleet]
  # The same with one of those actions forgotten.
  - all: [ec2:DescribeInstanceTypeOfferings, ec2:DescribeSpotPriceHistory, ec2:DeleteLaunchTemplate]
    any: [ec2:CreateFleet, ec2:CreateLaunchTemplate, pricing:GetProducts]
    at-least: 2
    literal: true
    unless: *others

resources:
  # What a launch uses.
  image:
    type: image
    arn: arn:{partition}:ec2:{region}::image/{id}
    tags: &any {"*": {optional: true}}
  snapshot:
    type: snapshot
    arn: arn:{partition}:ec2:{region}::snapshot/{id}
    tags: *any
  subnet:
    type: subnet
    arn: arn:{partition}:ec2:{region}:{account}:subnet/{id}
    tags: *any
  security-group:
    noun: security group
    type: security-group
    arn: arn:{partition}:ec2:{region}:{account}:security-group/{id}
    tags: *any
  capacity-reservation:
    noun: capacity reservation
    type: capacity-reservation
    arn: arn:{partition}:ec2:{region}:{account}:capacity-reservation/{id}
    tags: *any
  placement-group:
    noun: placement group
    type: placement-group
    arn: arn:{partition}:ec2:{region}:{account}:placement-group/{id}
    tags: *any
  launch-template:
    noun: launch template
    type: launch-template
    arn: arn:{partition}:ec2:{region}:{account}:launch-template/{id}
    tags-from: node-class
    tags: &launch-tags
      kubernetes.io/cluster/{cluster}: {value: owned, fence: true}
      karpenter.sh/provisioner-name: {value: "{nodepool}", until: "0.31", fence: true}
      karpenter.sh/managed-by: {value: "{cluster}", until: "0.37"}
      karpenter.sh/nodepool: {value: "{nodepool}", since: "0.32", fence: true}
      karpenter.k8s.aws/ec2nodeclass: {value: "{nodeclass}", since: "0.32"}
      eks:eks-cluster-name: {value: "{cluster}", since: "1.0"}
      karpenter.k8s.aws/cluster: {value: "{cluster}", optional: true}
      KubernetesCluster: {value: "{cluster}", optional: true}  # kOps adds it
  instance:
    type: instance
    arn: arn:{partition}:ec2:{region}:{account}:instance/{id}
    tags-from: node-class
    tags: *launch-tags

  # What a launch makes. EC2 checks these before they have an id.
  new-instance: &new
    noun: new instance
    type: instance
    arn: arn:{partition}:ec2:{region}:{account}:instance/*
    created: true
    tags-from: node-class
    tags: *launch-tags
  new-fleet: {<<: *new, noun: new fleet, type: fleet, arn: "arn:{partition}:ec2:{region}:{account}:fleet/*"}
  new-volume: {<<: *new, noun: new volume, type: volume, arn: "arn:{partition}:ec2:{region}:{account}:volume/*"}
  new-interface:
    <<: *new
    noun: new network interface
    type: network-interface
    arn: arn:{partition}:ec2:{region}:{account}:network-interface/*
  new-spot-request:
    <<: *new
    noun: new spot request
    type: spot-instances-request
    arn: arn:{partition}:ec2:{region}:{account}:spot-instances-request/*
  new-template:
    <<: *new
    noun: new launch template
    type: launch-template
    arn: arn:{partition}:ec2:{region}:{account}:launch-template/*
  untagged-spot-request:
    noun: new spot request
    type: spot-instances-request
    arn: arn:{partition}:ec2:{region}:{account}:spot-instances-request/*
    created: true

  node-role:
    noun: node role
    type: role
    describable: true
    arn: arn:{partition}:iam::{account}:role/{choice}{name}
    choices: ["", "{path}/"]
    name: KarpenterNodeRole-{cluster}
  old-profile: &profile
    noun: instance profile
    type: instance-profile
    arn: arn:{partition}:iam::{account}:instance-profile/{cluster}_{hash}
    tags-from: node-class
    tags: &profile-tags
      kubernetes.io/cluster/{cluster}: {value: owned, fence: true}
      karpenter.k8s.aws/ec2nodeclass: {value: "{nodeclass}", fence: true}
      karpenter.sh/managed-by: {value: "{cluster}", until: "0.37"}
      eks:eks-cluster-name: {value: "{cluster}", since: "1.0"}
      topology.kubernetes.io/region: "{region}"
  profile:
    <<: *profile
    arn: &path arn:{partition}:iam::{account}:instance-profile/karpenter/{region}/{cluster}/{uid}/{cluster}_{hash}
  # An upgraded cluster still has profiles without the path, and deletes them in the end. A policy
  # need only cover the path, as on a new cluster; a generated one has a star in its place.
  any-profile:
    <<: *profile
    arn: arn:{partition}:iam::{account}:instance-profile/{choice}{cluster}_{hash}
    choices: ["karpenter/{region}/{cluster}/{uid}/"]
  # A read carries a name and no path. If no profile has that name, there are no tags either.
  absent-profile:
    noun: unused name of an instance profile
    type: instance-profile
    arn: arn:{partition}:iam::{account}:instance-profile/{cluster}_{hash}
  new-old-profile: {<<: *profile, noun: new instance profile, created: true}
  new-profile: {<<: *profile, noun: new instance profile, created: true, arn: *path}

  cluster:
    type: cluster
    arn: arn:{partition}:eks:{region}:{account}:cluster/{cluster}
    tags: *any
  parameter:
    noun: public AMI parameter
    type: parameter
    arn: arn:{partition}:ssm:{region}::parameter/aws/service/{name}
  queue:
    noun: interruption queue
    type: queue
    arn: arn:{partition}:sqs:{region}:{account}:{name}
    name: "{cluster}"
    describable: true

calls:
  - action: [ec2:DescribeInstanceTypes, ec2:DescribeInstanceTypeOfferings]
    metadata: true
    effect: it exits at start
  - action: [ec2:DescribeSubnets, ec2:DescribeSecurityGroups, ec2:DescribeImages]
    metadata: true
    effect: no EC2NodeClass becomes ready
  - action: ec2:DescribeLaunchTemplates
    metadata: true
    effect: &no-launch no node is launched
  - action: ec2:DescribeInstances
    metadata: true
    effect: nodes are neither tagged nor removed
  - action: ec2:DescribeAvailabilityZones
    since: "0.32"
    until: "0.33"
    need: default-on
    metadata: true
  - action: ec2:DescribeInstanceStatus
    since: "1.12"
    need: default-on
    feature: instance-health
    metadata: true
    effect: instance health checks stay off until it restarts
  - action: ec2:DescribeSpotPriceHistory
    need: default-on
    feature: pricing
    metadata: true
    effect: &prices-stale it works from its built-in prices
  - action: pricing:GetProducts
    partitions: [aws, aws-cn]
    region: {"ap-*": ap-south-1, "eu-*": eu-central-1, "cn-*": cn-northwest-1, "*": us-east-1}
    need: default-on
    feature: pricing
    metadata: true
    effect: *prices-stale
  - action: ssm:GetParameter
    on: parameter
    need: default-on
    feature: ami-aliases
    effect: no AMI is found for an alias
  - action: eks:DescribeCluster
    on: cluster
    need: default-on
    feature: endpoint-discovery
    metadata: true
    effect: it exits, or AL2023 node classes report ClusterCIDRResolutionFailed

  # One launch is three calls, each checked against every resource.
  - action: ec2:CreateLaunchTemplate
    on: new-template
    effect: *no-launch
  - action: ec2:CreateFleet
    on: [new-fleet, new-instance, new-volume, launch-template, subnet, image]
    effect: *no-launch
  - action: ec2:RunInstances
    on: [new-instance, new-volume, new-interface, launch-template, subnet, security-group, image]
    effect: *no-launch
  - action: ec2:RunInstances
    on: new-spot-request
    since: "0.33"
    need: default-on
    feature: spot
    effect: &no-spot no spot node is launched
  - action: ec2:RunInstances
    on: untagged-spot-request
    until: "0.32"
    need: default-on
    feature: spot
    effect: *no-spot
  - action: ec2:RunInstances
    on: snapshot
    need: opt-in
    feature: snapshot-volumes
    effect: nodes with a volume from a snapshot are not launched
  - &tag-at-launch
    action: ec2:CreateTags
    on: new-template
    context: {ec2:CreateAction: CreateLaunchTemplate}
    pin: ec2:CreateAction
    effect: *no-launch
  - <<: *tag-at-launch
    on: [new-fleet, new-instance, new-volume]
    context: {ec2:CreateAction: CreateFleet}
  - <<: *tag-at-launch
    on: [new-instance, new-volume, new-interface]
    context: {ec2:CreateAction: RunInstances}
  - <<: *tag-at-launch
    on: new-spot-request
    context: {ec2:CreateAction: RunInstances}
    since: "0.33"
    need: default-on
    feature: spot
    effect: *no-spot
  # Each EC2NodeClass tries a launch first, with an empty name for the pool.
  - &self-check
    action: ec2:CreateLaunchTemplate
    on: new-template
    sends: {karpenter.sh/nodepool: ""}
    since: "1.3"
    need: default-on
    feature: dry-run
    effect: its self-check sets ValidationSucceeded=False, which blocks launches
  - {<<: *self-check, action: [ec2:CreateFleet, ec2:RunInstances], on: new-instance}

  - action: ec2:CreateTags
    on: instance
    since: "0.32"
    sends:
      Name: "{name}"
      karpenter.sh/nodeclaim: "{nodeclaim}"
      eks:eks-cluster-name: {value: "{cluster}", since: "1.0", optional: true}
    context: {ec2:CreateAction: null}
    pin: aws:TagKeys
    effect: nodes run, but get no Name, and it logs errors
  - action: ec2:TerminateInstances
    on: instance
    confined: warning
    effect: no node is ever removed
  - action: ec2:DeleteLaunchTemplate
    on: launch-template
    confined: note
    effect: launch templates pile up

  - &pass
    action: iam:PassRole
    on: node-role
    context: {iam:PassedToService: ec2.amazonaws.com}
    pin: iam:PassedToService
    effect: *no-launch
  - {<<: *pass, partitions: aws-cn, context: {iam:PassedToService: ec2.amazonaws.com.cn}}

  # From 1.7, instance profiles have a path.
  - &with-profile
    action: iam:GetInstanceProfile
    on: profile
    since: "1.7"
    first: "0.32"
    need: default-on
    feature: instance-profiles
    metadata: true
    effect: an EC2NodeClass with spec.role does not become ready, or cannot be deleted
  - &change-profile
    <<: *with-profile
    action: [iam:AddRoleToInstanceProfile, iam:RemoveRoleFromInstanceProfile, iam:DeleteInstanceProfile]
    on: any-profile
    metadata: false
    confined: note
  - &make-profile {<<: *with-profile, action: iam:CreateInstanceProfile, on: new-profile, metadata: false}
  - &tag-profile {<<: *with-profile, action: iam:TagInstanceProfile, sends: *profile-tags, metadata: false}
  # It makes a profile only after a read has answered "not found".
  - {<<: *with-profile, on: absent-profile, since: "0.32"}
  - {<<: *with-profile, on: old-profile, since: "0.32", until: "1.6"}
  - {<<: *change-profile, on: old-profile, since: "0.32", until: "1.6"}
  - {<<: *make-profile, on: new-old-profile, since: "0.32", until: "1.6"}
  - {<<: *tag-profile, on: old-profile, since: "0.32", until: "1.6"}
  - &clean-up
    action: iam:ListInstanceProfiles
    since: "1.7"
    need: default-on
    feature: profile-clean-up
    metadata: true
    effect: the clean-up of instance profiles fails, and deleting an EC2NodeClass stalls
  # Deleting any EC2NodeClass looks for a profile from before 1.7, even with spec.instanceProfile.
  - {<<: *clean-up, action: iam:GetInstanceProfile, on: absent-profile, first: "0.32"}

  - action: [sqs:GetQueueUrl, sqs:ReceiveMessage, sqs:DeleteMessage]
    on: queue
    need: opt-in
    feature: interruption-queue
    part: queue
    effect: spot interruptions and health events are not handled
  - &reservations
    action: ec2:DescribeCapacityReservations
    since: "1.3"
    need: opt-in
    feature: capacity-reservations
    metadata: true
    effect: &not-ready an EC2NodeClass that selects one does not become ready
  - {<<: *reservations, action: [ec2:CreateFleet, ec2:RunInstances], on: capacity-reservation, metadata: false}
  - &placement
    action: ec2:DescribePlacementGroups
    since: "1.11"
    need: opt-in
    feature: placement-groups
    metadata: true
    effect: *not-ready
  - {<<: *placement, action: [ec2:CreateFleet, ec2:RunInstances], on: placement-group, metadata: false}
  - action: arc-zonal-shift:GetManagedResource
    context: {arc-zonal-shift:ResourceIdentifier: "arn:{partition}:eks:{region}:{account}:cluster/{cluster}"}
    pin: arc-zonal-shift:ResourceIdentifier
    since: "1.12"
    need: opt-in
    feature: zonal-shift
    part: zonal-shift
    metadata: true
    effect: it panics at start

# In older reference policies, or needed for a customer's KMS key or the first spot launch.
harmless:
  - sqs:GetQueueAttributes
  - iam:GetRole
  - iam:CreateServiceLinkedRole
  - kms:CreateGrant
  - kms:Decrypt
  - kms:DescribeKey
  - kms:Encrypt
  - kms:GenerateDataKey
  - kms:GenerateDataKeyPair
  - kms:GenerateDataKeyPairWithoutPlaintext
  - kms:GenerateDataKeyWithoutPlaintext
  - kms:ListGrants
  - kms:ReEncryptFrom
  - kms:ReEncryptTo
  - kms:RevokeGrant
