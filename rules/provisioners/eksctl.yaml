# managedNodeGroups. propagateASGTags copies the node group's tags to the group.
name: eksctl
title: an eksctl managed node group
recognise:
  - marker: [Tag/alpha.eksctl.io/]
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
      alpha.eksctl.io/cluster-name: {value: "{cluster}", optional: true}
      alpha.eksctl.io/nodegroup-name: {optional: true}
      alpha.eksctl.io/nodegroup-type: {value: managed, optional: true}
  nodegroup:
    noun: node group
    type: nodegroup
    describable: true
    implied-by: eks:nodegroup-name
    arn: arn:{partition}:eks:{region}:{account}:nodegroup/{cluster}/{name}/{id}
    tags:
      alpha.eksctl.io/cluster-name: "{cluster}"
      alpha.eksctl.io/nodegroup-name: "{nodegroup}"
      alpha.eksctl.io/nodegroup-type: managed
