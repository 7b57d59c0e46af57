# nodeGroups. The discovery tags come only with iam.withAddonPolicies.autoScaler.
name: eksctl-self-managed
title: an eksctl self-managed node group
recognise:
  - marker: [autoScalingGroupName/eksctl-]
resources:
  group:
    noun: Auto Scaling group
    type: autoScalingGroup
    describable: true
    arn: arn:{partition}:autoscaling:{region}:{account}:autoScalingGroup:{id}:autoScalingGroupName/{name}
    name: "eksctl-{cluster}-nodegroup-{nodegroup}-NodeGroup-{id}"
    tags:
      kubernetes.io/cluster/{cluster}: {value: owned, fence: true}
      alpha.eksctl.io/cluster-name: "{cluster}"
      alpha.eksctl.io/nodegroup-name: "{nodegroup}"
      k8s.io/cluster-autoscaler/enabled: {value: "true", optional: true}
      k8s.io/cluster-autoscaler/{cluster}: {value: owned, optional: true}
