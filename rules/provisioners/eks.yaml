# EKS puts five tags on the Auto Scaling group, and none of them on the node group.
name: eks
title: a managed node group
resources:
  group:
    noun: Auto Scaling group
    type: autoScalingGroup
    describable: true
    arn: arn:{partition}:autoscaling:{region}:{account}:autoScalingGroup:{id}:autoScalingGroupName/{name}
    name: "eks-{nodegroup}-{id}"
    tags:
      eks:cluster-name: "{cluster}"
      eks:nodegroup-name: "{nodegroup}"
      k8s.io/cluster-autoscaler/enabled: "true"
      k8s.io/cluster-autoscaler/{cluster}: {value: owned, fence: true}
      kubernetes.io/cluster/{cluster}: owned
  nodegroup:
    noun: node group
    type: nodegroup
    describable: true
    implied-by: eks:nodegroup-name
    arn: arn:{partition}:eks:{region}:{account}:nodegroup/{cluster}/{name}/{id}
