# addAutoScalingGroupCapacity, which adds no discovery tags.
name: cdk
title: a CDK self-managed group
resources:
  group:
    noun: Auto Scaling group
    type: autoScalingGroup
    describable: true
    arn: arn:{partition}:autoscaling:{region}:{account}:autoScalingGroup:{id}:autoScalingGroupName/{name}
    name: "{id}"
    tags:
      kubernetes.io/cluster/{cluster}: {value: owned, fence: true}
