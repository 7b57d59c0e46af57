# From aws/amazon-vpc-cni-k8s, releases up to 1.22.
name: vpc-cni
title: the VPC CNI
dedicated: true
at-home-on-nodes: true
service-accounts: [aws-node, "*cni*"]
add-ons: vpc-cni
managed-policy: AmazonEKS_CNI_Policy
effect-without-role: aws-node fails to start, so nodes stay NotReady

recognise:
  - all: [ec2:DescribeNetworkInterfaces, ec2:DescribeInstanceTypes, ec2:CreateTags]
    any: [ec2:AssignPrivateIpAddresses, ec2:AssignIpv6Addresses]
    unless: &others [ec2:RunInstances, ec2:CreateSecurityGroup, ec2:CreateNetworkInterfacePermission]
  # The same with one of those actions forgotten.
  - all: [ec2:AttachNetworkInterface, ec2:UnassignPrivateIpAddresses, ec2:ModifyNetworkInterfaceAttribute, ec2:DescribeInstances]
    any: [ec2:DescribeNetworkInterfaces, ec2:DescribeInstanceTypes, ec2:CreateTags, ec2:AssignPrivateIpAddresses]
    at-least: 3
    literal: true
    unless: *others

modes:
  ipv4: {}
  ipv6:
    recognise: {all: ec2:AssignIpv6Addresses, unless: ec2:AssignPrivateIpAddresses}

resources:
  interface: &interface
    noun: network interface
    type: network-interface
    arn: arn:{partition}:ec2:{region}:{account}:network-interface/{id}
    tags: &tags
      node.k8s.amazonaws.com/instance_id: {value: "{instance}", fence: true}
      node.k8s.amazonaws.com/createdAt: "{time}"
      cluster.k8s.amazonaws.com/name: {value: "{cluster}", optional: true, fence: true}
      eks:eni:owner: {value: amazon-vpc-cni, since: 1.19.4, optional: true}
  new-interface:
    <<: *interface
    noun: new network interface
    arn: arn:{partition}:ec2:{region}:{account}:network-interface/*
    created: true
  primary-interface: {<<: *interface, noun: node's first network interface, tags: {}}
  instance:
    type: instance
    arn: arn:{partition}:ec2:{region}:{account}:instance/{id}
    tags:
      kubernetes.io/cluster/{cluster}: {value: owned, fence: true}
      "*": &optional {optional: true}
  subnet:
    type: subnet
    arn: arn:{partition}:ec2:{region}:{account}:subnet/{id}
    tags: {"*": *optional}
  security-group:
    noun: security group
    type: security-group
    arn: arn:{partition}:ec2:{region}:{account}:security-group/{id}
    tags: {"*": *optional}

calls:
  - action: ec2:DescribeNetworkInterfaces
    metadata: true
    effect: &no-start aws-node fails to start
  - action: ec2:CreateTags
    on: primary-interface
    sends: *tags
    context: {ec2:CreateAction: null}
    effect: *no-start
  - action: ec2:CreateTags  # with CLUSTER_NAME set
    on: primary-interface
    sends: {<<: *tags, cluster.k8s.amazonaws.com/name: "{cluster}"}
    context: {ec2:CreateAction: null}
    need: opt-in
    feature: cluster-tag
    effect: *no-start
  - action: ec2:DescribeInstanceTypes
    need: default-on
    feature: instance-type-lookup
    metadata: true
    effect: aws-node fails to start on an instance type that it does not know
  - action: ec2:DescribeSubnets
    since: "1.18"
    need: default-on
    feature: subnet-discovery
    metadata: true
    effect: from 1.22, no network interface is set up; before, only the node's own subnet is used
  - action: ec2:DescribeSecurityGroups
    since: 1.22.0
    until: 1.22.1
    metadata: true
    effect: *no-start

  - action: ec2:AssignPrivateIpAddresses
    modes: ipv4
    on: interface
    effect: &no-address pods get no address, and stay in ContainerCreating
  - &grow
    action: ec2:CreateNetworkInterface
    modes: ipv4
    on: [new-interface, subnet, security-group]
    effect: pods get no address once the node's first interface is full
  - {<<: *grow, action: ec2:CreateTags, on: new-interface, context: {ec2:CreateAction: CreateNetworkInterface}, pin: ec2:CreateAction}
  - {<<: *grow, action: ec2:DescribeInstances, on: [], metadata: true}
  - {<<: *grow, action: ec2:AttachNetworkInterface, on: [interface, instance]}
  - {<<: *grow, action: ec2:ModifyNetworkInterfaceAttribute, on: [interface, instance, security-group]}
  - &shrink
    action: [ec2:UnassignPrivateIpAddresses, ec2:DetachNetworkInterface, ec2:DeleteNetworkInterface]
    modes: ipv4
    on: interface
    confined: note
    effect: addresses and network interfaces leak
  - {<<: *shrink, action: ec2:DetachNetworkInterface, on: instance}

  - action: ec2:AssignIpv6Addresses
    modes: ipv6
    on: interface
    effect: *no-address
  - action: ec2:UnassignIpv6Addresses
    modes: ipv6
    on: interface
    since: "1.22"
    need: opt-in
    feature: prefix-release
    effect: it logs a warning

harmless:
  - ec2:DescribeTags  # in the documented policy, for the metrics helper
  # The network policy agent runs in the same pod, and can send its logs to CloudWatch.
  - logs:CreateLogGroup
  - logs:CreateLogStream
  - logs:PutLogEvents
