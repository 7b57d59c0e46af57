# NodeGroup and NodeGroupV2, which add no discovery tags.
name: pulumi
title: a pulumi-eks self-managed group
resources:
  group:
    noun: Auto Scaling group
    type: autoScalingGroup
    describable: true
    arn: arn:{partition}:autoscaling:{region}:{account}:autoScalingGroup:{id}:autoScalingGroupName/{name}
    name: "{id}"
    tags:
      Name: "{cluster}-worker"
      kubernetes.io/cluster/{cluster}: {value: owned, fence: true}
