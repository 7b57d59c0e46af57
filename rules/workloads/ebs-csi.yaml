# From kubernetes-sigs/aws-ebs-csi-driver, releases up to 1.64.
name: ebs-csi
title: the EBS CSI driver
dedicated: true
service-accounts: ["*ebs-csi*"]
add-ons: aws-ebs-csi-driver

recognise:
  - marker: [Tag/ebs.csi.aws.com/, Tag/CSIVolume]
    any: [ec2:CreateVolume, ec2:AttachVolume, ec2:DeleteVolume]
  - all: [ec2:ModifyVolume, ec2:DescribeVolumesModifications]
    any: [ec2:CreateVolume, ec2:AttachVolume, ec2:DetachVolume, ec2:DeleteVolume, ec2:CreateSnapshot]
    at-least: 4
    unless: [ec2:RunInstances, ec2:CreateSecurityGroup]

resources:
  volume: &volume
    type: volume
    arn: arn:{partition}:ec2:{region}:{account}:volume/vol-{id}
    tags:
      <<: &tags
        ebs.csi.aws.com/cluster: {value: "true", fence: true}
        kubernetes.io/cluster/{cluster}: {value: owned, optional: true, fence: true}
        ebs.csi.aws.com/cluster-name: {value: "{cluster}", since: "1.58", optional: true}
        KubernetesCluster: {value: "{cluster}", optional: true}
      CSIVolumeName: "{name}"
  snapshot: &snapshot
    type: snapshot
    arn: arn:{partition}:ec2:{region}::snapshot/{id}
    tags: {<<: *tags, CSIVolumeSnapshotName: "{name}"}
  new-volume:
    <<: *volume
    noun: new volume
    arn: arn:{partition}:ec2:{region}:{account}:volume/*
    created: true
    # From 1.50 it learns the IOPS limits from a dry run whose only tag is CSIVolumeName. That is no
    # call here, since it has a fallback and AWS's newer policies deny it, but the fence admits it.
    tags:
      <<: *tags
      ebs.csi.aws.com/cluster: "true"
      CSIVolumeName: {value: "{name}", fence: true}
  new-snapshot: {<<: *snapshot, noun: new snapshot, created: true, arn: "arn:{partition}:ec2:{region}::snapshot/*"}
  instance:
    type: instance
    arn: arn:{partition}:ec2:{region}:{account}:instance/{id}
    tags:
      kubernetes.io/cluster/{cluster}: {value: owned, fence: true}
      eks:cluster-name: {value: "{cluster}", optional: true}
      KubernetesCluster: {value: "{cluster}", optional: true}
  key:
    noun: KMS key
    type: key
    arn: arn:{partition}:kms:{region}:{account}:key/{id}

calls:
  - action: [ec2:DescribeVolumes, ec2:DescribeInstances]
    metadata: true
    effect: no volume is created or attached
  - action: ec2:DescribeAvailabilityZones
    since: "1.49"
    metadata: true
    effect: its health probes fail
  - action: ec2:DescribeInstanceTypes
    since: "1.59"
    need: default-on
    feature: instance-type-lookup
    metadata: true
    effect: it falls back on its built-in table of instance types
  - action: ec2:CreateVolume
    on: new-volume
    effect: &pending claims stay pending
  - &tag-volume
    action: ec2:CreateTags
    on: new-volume
    context: {ec2:CreateAction: CreateVolume}
    pin: ec2:CreateAction
    effect: *pending
  - <<: *tag-volume  # with --k8s-tag-cluster-id
    sends: {"kubernetes.io/cluster/{cluster}": owned}
    need: opt-in
    feature: cluster-tag
  - action: [ec2:AttachVolume, ec2:DetachVolume]
    on: volume
    confined: note
    effect: &stuck pods are stuck waiting for their volumes
  - action: [ec2:AttachVolume, ec2:DetachVolume]
    on: instance
    effect: *stuck
  - action: ec2:DeleteVolume
    on: volume
    confined: note
    effect: volumes leak

  - &resize
    action: ec2:ModifyVolume
    on: volume
    need: default-on
    feature: resize
    effect: a claim cannot be resized
  - {<<: *resize, action: ec2:DescribeVolumesModifications, on: [], metadata: true}
  - &snapshots
    action: ec2:CreateSnapshot
    on: [volume, new-snapshot]
    need: default-on
    feature: snapshots
    effect: no VolumeSnapshot becomes ready
  - {<<: *snapshots, action: ec2:DescribeSnapshots, on: [], metadata: true}
  - {<<: *snapshots, action: ec2:DeleteSnapshot, on: snapshot, confined: note, effect: snapshots leak}
  - <<: *snapshots
    action: ec2:CreateTags
    on: new-snapshot
    context: {ec2:CreateAction: CreateSnapshot}
    pin: ec2:CreateAction
  - <<: *snapshots
    action: ec2:CreateVolume
    on: snapshot
    effect: a claim cannot be restored from a snapshot

  - {action: ec2:CopyVolumes, on: [volume, new-volume], since: "1.51", need: opt-in, feature: cloning}
  - action: ec2:CreateTags
    on: new-volume
    context: {ec2:CreateAction: CopyVolumes}
    pin: ec2:CreateAction
    since: "1.51"
    need: opt-in
    feature: cloning
  - {action: ec2:LockSnapshot, on: snapshot, since: "1.55", need: opt-in, feature: snapshot-lock}
  - {action: ec2:EnableFastSnapshotRestores, on: snapshot, need: opt-in, feature: fast-snapshot-restore}
  - {action: ec2:DescribeVolumeStatus, since: "1.46", need: opt-in, feature: volume-initialization, metadata: true}
  - action: [ec2:CreateTags, ec2:DeleteTags]
    on: volume
    sends: {"{key}": "{value}"}
    context: {ec2:CreateAction: null}
    need: opt-in
    feature: tag-modification
  - action: [kms:Decrypt, kms:GenerateDataKeyWithoutPlaintext, kms:CreateGrant]
    on: key
    context: {kms:GrantIsForAWSResource: "true", kms:ViaService: "ec2.{region}.amazonaws.com"}
    pin: kms:ViaService
    need: opt-in
    feature: customer-key
    effect: volumes under a customer's key are not created

# In the documented policies, but called by no release.
harmless:
  - ec2:DescribeTags
  - kms:DescribeKey
  - kms:Encrypt
  - kms:GenerateDataKey
  - kms:GenerateDataKeyPair
  - kms:GenerateDataKeyPairWithoutPlaintext
  - kms:ListGrants
  - kms:ReEncryptFrom
  - kms:ReEncryptTo
  - kms:RevokeGrant
