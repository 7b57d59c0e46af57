# Grants that let a role go beyond its job. Each step must be allowed on a resource that the policy
# does not name. Of a step's actions, one is enough. The severity is that on a node's or a
# controller's role; on any other, each is a note. The first danger that fits a statement wins.

- rule: privilege-escalation
  severity: error
  account-admin: true
  effect: it can give itself, or a role that it can use, any permission in the account
  steps:
    - action: [iam:PutRolePolicy, iam:AttachRolePolicy, iam:UpdateAssumeRolePolicy]
      on: iam:role/{name}
      or-itself: true
- rule: privilege-escalation
  severity: error
  account-admin: true
  effect: it can rewrite its own policy, and give itself any permission in the account
  steps: {action: iam:CreatePolicyVersion, on: "iam:policy/{name}", or-itself: true}
- rule: privilege-escalation
  severity: error
  account-admin: true
  effect: it can act as any user in the account
  steps:
    action: [iam:CreateAccessKey, iam:CreateLoginProfile, iam:UpdateLoginProfile, iam:PutUserPolicy, iam:AttachUserPolicy]
    on: iam:user/{name}
- rule: privilege-escalation
  severity: error
  effect: it can make itself an administrator of a cluster
  steps:
    - {action: eks:AssociateAccessPolicy, on: "eks:access-entry/{name}", any-name: true}
    - &entry {action: eks:CreateAccessEntry, on: "eks:cluster/{name}", any-name: true}

- rule: passes-any-role
  severity: error
  effect: it can start an instance as any role that trusts EC2, an administrator's included
  steps:
    - &pass {action: iam:PassRole, on: "iam:role/{name}", context: {iam:PassedToService: ec2.amazonaws.com}}
    - action: [ec2:RunInstances, ec2:CreateFleet, ec2:RequestSpotInstances, ec2:AssociateIamInstanceProfile]
- rule: passes-any-role
  severity: error
  effect: it can give a pod any role that trusts Pod Identity
  steps:
    - {<<: *pass, context: {iam:PassedToService: pods.eks.amazonaws.com}}
    - action: [eks:CreatePodIdentityAssociation, eks:UpdatePodIdentityAssociation]
- rule: passes-any-role
  severity: error
  effect: it can run its own code as any role that trusts Lambda
  steps:
    - {<<: *pass, context: {iam:PassedToService: lambda.amazonaws.com}}
    - action: lambda:CreateFunction
- rule: passes-any-role
  severity: warning
  effect: with any grant that starts compute, it can act as any role in the account
  steps: *pass

- rule: dangerous-grant
  severity: warning
  effect: it can join any of a cluster's RBAC groups
  steps: *entry
- rule: dangerous-grant
  severity: warning
  effect: it can assume any role that trusts the account
  steps: {action: sts:AssumeRole, on: "iam:role/{name}"}
- rule: dangerous-grant
  severity: warning
  effect: a group that follows a template's latest or default version will run its user data, with no PassRole check
  steps: {action: ec2:CreateLaunchTemplateVersion, on: "ec2:launch-template/{name}"}
- rule: dangerous-grant
  severity: warning
  effect: it can run commands on other instances
  steps:
    action: [ssm:SendCommand, ssm:StartSession, ec2-instance-connect:SendSSHPublicKey]
    on: &instance ec2:instance/{name}
- rule: dangerous-grant
  severity: warning
  effect: it can replace another instance's user data and restart it
  steps:
    - {action: ec2:ModifyInstanceAttribute, on: *instance}
    - {action: ec2:StopInstances, on: *instance}
    - {action: ec2:StartInstances, on: *instance}
- rule: dangerous-grant
  severity: warning
  effect: it can lift the hop limit that keeps pods from a node's credentials
  steps: {action: ec2:ModifyInstanceMetadataOptions, on: *instance}
- rule: dangerous-grant
  severity: warning
  effect: it can resize any Auto Scaling group, or change what the group launches
  steps: {action: autoscaling:UpdateAutoScalingGroup, on: "autoscaling:autoScalingGroup:{name}:autoScalingGroupName/{name}"}
- rule: dangerous-grant
  severity: warning
  effect: it can replace the images that nodes run
  steps: {action: ecr:PutImage, on: "ecr:repository/{name}"}
- rule: dangerous-grant
  severity: warning
  effect: it reaches the objects of every bucket in the account
  steps: {action: [s3:GetObject, s3:PutObject], on: "s3:{name}/{name}"}
- rule: dangerous-grant
  severity: warning
  effect: it can read every secret in the account
  steps: {action: secretsmanager:GetSecretValue, on: "secretsmanager:secret:{name}"}
- rule: dangerous-grant
  severity: warning
  effect: it can open any bucket to anyone
  steps: {action: s3:PutBucketPolicy, on: "s3:{name}"}
- rule: dangerous-grant
  severity: warning
  effect: it can open any key to anyone
  steps: {action: kms:PutKeyPolicy, on: "kms:key/{name}"}
- rule: dangerous-grant
  severity: note  # AmazonSSMManagedInstanceCore, a usual policy for nodes, has it
  effect: it can read every SSM parameter in the account
  steps: {action: [ssm:GetParameter, ssm:GetParameters, ssm:GetParametersByPath], on: "ssm:parameter/{name}"}
- rule: dangerous-grant
  severity: note
  effect: it can create any service's role
  steps: {action: iam:CreateServiceLinkedRole, on: "iam:role/aws-service-role/{name}/{name}"}
