# kOps passes --nodes, so its groups have no discovery tags.
name: kops
title: a kOps instance group
# It is not EKS, and makes the instance profiles itself.
features: [no-endpoint-discovery, no-instance-profiles]
recognise:
  - marker: [Tag/KubernetesCluster, Tag/kops.k8s.io/]
resources:
  group:
    noun: Auto Scaling group
    type: autoScalingGroup
    describable: true
    arn: arn:{partition}:autoscaling:{region}:{account}:autoScalingGroup:{id}:autoScalingGroupName/{name}
    name: "{nodegroup}.{cluster}"
    tags:
      Name: "{nodegroup}.{cluster}"
      KubernetesCluster: {value: "{cluster}", fence: true}
      kubernetes.io/cluster/{cluster}: owned
      kops.k8s.io/instancegroup: "{nodegroup}"
      k8s.io/role/node: "1"
      k8s.io/cluster-autoscaler/enabled: {value: "true", optional: true}
      k8s.io/cluster-autoscaler/{cluster}: {value: owned, optional: true}
