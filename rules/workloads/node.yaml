# From awslabs/amazon-eks-ami, aws/eks-hybrid, the ECR credential provider and the Pod Identity agent.
name: node
title: the node

recognise:
  - all: eks-auth:AssumeRoleForPodIdentity
    literal: true
    unless: &others [ec2:CreateNetworkInterfacePermission, eks:ListClusters]
  - all: [eks:DescribeCluster, ec2:DescribeRouteTables, ec2:DescribeVolumesModifications]
    literal: true
    unless: *others

modes:
  managed: {assumed-by: &ec2 ec2.amazonaws.com, pool: managed, entry-type: EC2_LINUX}
  self-managed: {assumed-by: *ec2, pool: self-managed, entry-type: EC2_LINUX}
  karpenter: {assumed-by: *ec2, pool: node-class, entry-type: EC2_LINUX}
  windows: {assumed-by: *ec2, windows: true, entry-type: EC2_WINDOWS}
  auto-mode:
    assumed-by: *ec2
    pool: auto-mode
    entry-type: EC2
    recognise:
      all: eks-auth:AssumeRoleForPodIdentity
      unless: [ec2:DescribeInstances, ec2:DescribeInstanceTypes, ec2:DescribeRouteTables, eks:DescribeCluster]
  hybrid:
    assumed-by: [ssm.amazonaws.com, rolesanywhere.amazonaws.com]
    entry-type: HYBRID_LINUX
    recognise: {all: eks:ListAccessEntries, literal: true, unless: ec2:DescribeInstances}
  fargate: {assumed-by: eks-fargate-pods.amazonaws.com, pool: fargate, entry-type: FARGATE_LINUX}

resources:
  cluster:
    type: cluster
    arn: arn:{partition}:eks:{region}:{account}:cluster/{cluster}
    tags: &any {"*": {optional: true}}
  add-on-images:
    noun: repository of AWS's add-on images
    type: repository
    arn: arn:{partition}:ecr:{region}:{choice}:repository/{name}
    # The accounts that hold them, which differ by region.
    choices: ["602401143452", "877085696533", "800184023465", "900889452093", "296578399912",
              "491585149902", "761377655185", "918309763551", "961992271922", "900612956339",
              "590381155156", "455263428931", "066635153087", "759879836304", "558608220178",
              "151742754352", "013241004608", "151610086707", "533267051163", "333609536671",
              "121268973566", "877088126301", "249663109785", "725322719131", "608367168043",
              "187977181151", "676585237158"]
  cache:
    noun: pull-through repository
    type: repository
    arn: arn:{partition}:ecr:{region}:{account}:repository/{name}
    tags: *any
  managed-instance:
    noun: managed instance
    type: managed-instance
    arn: arn:{partition}:ssm:{region}:{account}:managed-instance/{id}
    tags: *any

calls:
  - action: ec2:DescribeInstances
    modes: &on-ec2 [managed, self-managed, karpenter, windows]
    feature: private-dns-name
    metadata: true
    effect: the node never joins (NodeCreationFailure after 15 minutes)
  - action: ec2:DescribeInstanceTypes
    modes: *on-ec2
    need: default-on
    feature: instance-type-lookup
    metadata: true
    effect: an instance type that the AMI does not know is given room for 110 pods
  - action: eks:DescribeCluster
    modes: *on-ec2
    on: cluster
    need: opt-in
    feature: al2-bootstrap
    metadata: true
    effect: an Amazon Linux 2 node that is not told the endpoint never joins
  - action: eks:DescribeCluster
    modes: hybrid
    on: cluster
    feature: endpoint-discovery
    metadata: true
    effect: nodeadm init fails
  - action: eks:ListAccessEntries
    modes: hybrid
    on: cluster
    need: default-on
    feature: init-validation
    metadata: true
    effect: nodeadm init fails, unless it is given --skip cluster-access-validation

  - action: ecr:GetAuthorizationToken
    part: registry
    effect: &no-pull no image comes from ECR, the network add-ons' included (ImagePullBackOff)
  - action: [ecr:BatchGetImage, ecr:GetDownloadUrlForLayer]
    on: add-on-images
    part: registry
    effect: *no-pull
  - action: ecr:BatchImportUpstreamImage
    on: cache
    need: opt-in
    feature: pull-through-cache
    effect: the first pull of an image through the cache fails

  - &pod-identity
    action: eks-auth:AssumeRoleForPodIdentity
    modes: [managed, self-managed, karpenter]
    on: cluster
    need: default-on
    feature: pod-identity
    effect: pods with a Pod Identity association get no credentials
  - {<<: *pod-identity, modes: auto-mode, need: always}
  - {<<: *pod-identity, modes: hybrid, need: opt-in}
  - {action: ssm:DescribeInstanceInformation, modes: hybrid, need: opt-in, feature: ssm-uninstall, metadata: true}
  - {action: ssm:DeregisterManagedInstance, modes: hybrid, on: managed-instance, need: opt-in, feature: ssm-uninstall}

# In AWS's policies for nodes, but not needed.
harmless:
  - ec2:DescribeRouteTables
  - ec2:DescribeSecurityGroups
  - ec2:DescribeSubnets
  - ec2:DescribeVolumes
  - ec2:DescribeVolumesModifications
  - ec2:DescribeVpcs
  - ecr:BatchCheckLayerAvailability
  - ecr:DescribeImages
  - ecr:DescribeImageScanFindings
  - ecr:DescribeRepositories
  - ecr:GetLifecyclePolicy
  - ecr:GetLifecyclePolicyPreview
  - ecr:GetRepositoryPolicy
  - ecr:ListImages
  - ecr:ListTagsForResource
