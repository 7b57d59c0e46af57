# The self-managed-node-group module, which adds no discovery tags.
name: terraform-aws-eks-self-managed
title: a terraform-aws-eks self-managed group
recognise:
  - marker: [Tag/k8s.io/cluster/]
resources:
  group:
    noun: Auto Scaling group
    type: autoScalingGroup
    describable: true
    arn: arn:{partition}:autoscaling:{region}:{account}:autoScalingGroup:{id}:autoScalingGroupName/{name}
    name: "{nodegroup}-{id}"
    tags:
      Name: "{nodegroup}"
      kubernetes.io/cluster/{cluster}: {value: owned, fence: true}
      k8s.io/cluster/{cluster}: owned
