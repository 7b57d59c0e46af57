# How each service assumes a role: the actions that it needs, and the keys that its request carries.
# A `*` in a key's value stands for what varies.

pods.eks.amazonaws.com:
  title: EKS Pod Identity
  actions: [sts:AssumeRole, sts:TagSession]
  effect: pods get no credentials
  keys:
    aws:SourceArn: arn:*:eks:*:*:cluster/*
    aws:SourceAccount: "*"
    aws:SourceOrgID: "*"
    aws:SourceOrgPaths: "*"
    aws:TagKeys: "*"
    sts:TransitiveTagKeys: "*"
    aws:RequestTag/eks-cluster-arn: arn:*:eks:*:*:cluster/*
    aws:RequestTag/eks-cluster-name: "*"
    aws:RequestTag/kubernetes-namespace: "*"
    aws:RequestTag/kubernetes-service-account: "*"
    aws:RequestTag/kubernetes-pod-name: "*"
    aws:RequestTag/kubernetes-pod-uid: "*"
ec2.amazonaws.com: &ec2
  title: EC2
  actions: sts:AssumeRole
  effect: instances get no credentials, so no node joins
ec2.amazonaws.com.cn: *ec2
eks-fargate-pods.amazonaws.com:
  title: Fargate
  actions: sts:AssumeRole
  effect: no Fargate pod starts
  keys:
    aws:SourceArn: arn:*:eks:*:*:fargateprofile/*/*
ssm.amazonaws.com:
  title: Systems Manager
  actions: sts:AssumeRole
  effect: a hybrid node gets no credentials
  keys:
    aws:SourceArn: arn:*:ssm:*:*:*
rolesanywhere.amazonaws.com:
  title: IAM Roles Anywhere
  actions: [sts:AssumeRole, sts:TagSession, sts:SetSourceIdentity]
  effect: a hybrid node gets no credentials
  keys:
    aws:SourceArn: arn:*:rolesanywhere:*:*:trust-anchor/*
