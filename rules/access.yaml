# What `rolecall diff` knows about how code gives access. Whatever this file does not name is a
# gap: if its text or its inputs change, the answer is `unknown`.
#
# Types have Terraform's names where rolecall maps them, and otherwise their own format's. A module
# is "module " and its summary's file or its registry name. Names of properties ignore case and
# underscores. Types and properties may have wildcards.

# Types whose meaning is compared. Each key lists properties, and any other property is a gap.
#   declares       the kind of holder that the resource is
#   named-by       the property that holds its name, where rolecall does not derive one
#   holders        by kind, the properties that name the holders that the rest applies to
#   managed        the policy that the resource is, which others attach
#   policies, trust    policies, or lists of entries that hold one
#   attaches, boundary ARNs of managed policies
#   joins          IAM groups
#   assigns        what the holders are given. {a} is a property, and {a|b} has a default; a list
#                  gives one for each item
#   access-policies    EKS access policies; "." is the resource itself
#   summarised     inputs whose whole effect the module's summary describes, as dotted paths
#   maps, blocks   inputs that are looked into: maps of objects under any keys, and plain objects
#   ignores        properties that give no access
#   not-ignored    dotted paths that are gaps in spite of `always-ignored`
#   plain          its other properties are read as those of a `plain` type
#   only-changes   its gaps matter only if it exists on both sides
#   off-by-default an input that is false is the same as none
compared:
  aws_iam_role:
    declares: role
    trust: [assume_role_policy, AssumeRolePolicyDocument]
    policies: &inline [inline_policy, inline_policies, Policies]
    attaches: [managed_policy_arns]
    boundary: [permissions_boundary]
    ignores: [RoleName, path, max_session_duration, force_detach_policies]
  aws_iam_user:
    declares: user
    policies: *inline
    attaches: [managed_policy_arns]
    boundary: [permissions_boundary]
    joins: [groups]
    ignores: [UserName, path, force_destroy]
  aws_iam_group:
    declares: group
    policies: *inline
    attaches: [managed_policy_arns]
    ignores: [GroupName, path]
  aws_iam_policy:
    managed: [policy, PolicyDocument]
    holders: &principals
      role: [role, roles, role_name]
      user: [user, users, user_name]
      group: [group, groups, group_name]
    ignores: [ManagedPolicyName, path, policy_id, attachment_count, "delay_after_*"]
  aws_iam_role_policy: &inline-policy
    holders: *principals
    policies: [policy, PolicyDocument]
    ignores: [PolicyName]
  aws_iam_user_policy: *inline-policy
  aws_iam_group_policy: *inline-policy
  aws_iam_policy_attachment: &attachment
    holders: *principals
    attaches: [policy_arn]
  aws_iam_role_policy_attachment: *attachment
  aws_iam_user_policy_attachment: *attachment
  aws_iam_group_policy_attachment: *attachment
  aws_iam_role_policy_attachments_exclusive: {holders: *principals, attaches: [policy_arns]}
  aws_iam_user_group_membership: &membership
    holders: {user: [user, users]}
    joins: [group, groups, group_name]
  aws_iam_group_membership: *membership
  aws_iam_openid_connect_provider:
    holders: {identity provider: [url]}
    assigns: ["is trusted for the audience {client_id_list}", "is trusted for the audience {client_id_lists}"]
    ignores: ["thumbprint_list*", ServiceToken, CodeHash, RejectUnauthorized]

  aws_organizations_policy:
    managed: [content]
    holders: {organization target: [TargetIds]}
    ignores: [skip_destroy, type]
  aws_organizations_policy_attachment:
    holders: {organization target: [target_id]}
    attaches: [policy_id]
    ignores: [skip_destroy]

  aws_s3_bucket: {declares: bucket, policies: [policy], plain: true}
  aws_s3_bucket_policy: {holders: {bucket: [bucket]}, policies: &document [policy, PolicyDocument]}
  aws_sqs_queue_policy: {holders: {resource: [queue_url, Queues, Queue]}, policies: *document}
  aws_sns_topic_policy: {holders: {resource: [arn, Topics, TopicArn]}, policies: *document, ignores: [owner]}
  aws_ecr_repository_policy: {holders: {repository: [repository]}, policies: *document, ignores: [registry_id]}
  aws_kms_key_policy: {holders: {resource: [key_id]}, policies: *document, ignores: ["bypass_*"]}
  aws_efs_file_system_policy: {holders: {resource: [file_system_id]}, policies: *document, ignores: ["bypass_*"]}
  aws_secretsmanager_secret_policy:
    holders: {resource: [secret_arn, SecretId]}
    policies: [policy, ResourcePolicy]
    ignores: [block_public_policy]
  aws_opensearch_domain: &search {declares: domain, named-by: domain_name, policies: [access_policies], plain: true}
  aws_elasticsearch_domain: *search
  aws_ecr_repository: {declares: repository, named-by: name, plain: true}
  aws_opensearch_domain_policy: &domain {holders: {domain: [domain_name]}, policies: [access_policies]}
  aws_elasticsearch_domain_policy: *domain
  aws_cloudwatch_log_resource_policy: {holders: {log policy: [policy_name]}, policies: *document}

  aws_eks_access_entry:
    holders: {principal: [principal_arn]}
    assigns:
      - "has an access entry of type {type|STANDARD} in cluster {cluster_name|?}"
      - "is in the Kubernetes group {kubernetes_groups} of cluster {cluster_name|?}"
      - "is the Kubernetes user {user_name} of cluster {cluster_name|?}"
    access-policies: [access_policies]
    ignores: [access_entry_arn, created_at, modified_at]
  aws_eks_access_policy_association:
    holders: {principal: [principal_arn]}
    access-policies: ["."]
    ignores: [associated_at, modified_at]
  aws_eks_pod_identity_association:
    holders: {role: [role_arn]}
    assigns: ["is given to the service account {namespace|?}/{service_account|?} of cluster {cluster_name|?}"]
    ignores: ["association_*", external_id]

  # Another account or region makes everything in the module another thing.
  provider aws:
    only-changes: true
    ignores: [alias, version, default_tags, ignore_tags, "skip_*", max_retries, retry_mode, allowed_account_ids,
              forbidden_account_ids, "s3_*", "use_*_endpoint"]
  downloaded module: {only-changes: true}
  terragrunt: {blocks: [inputs, locals], not-ignored: ["*"]}

  module eks.tf:
    maps: [eks_managed_node_groups, self_managed_node_groups, access_entries, addons, cluster_addons]
    blocks: ["*_node_group_defaults"]
    summarised: [create, cluster_name, "access_entries.*", "*addons.service_account_role_arn", node_iam_role_additional_policies,
                 "*_node_group*.create", "*_node_group*.create_iam_role", "*_node_group*.iam_role_arn",
                 "*_node_group*.iam_role_name", "*_node_group*.iam_role_use_name_prefix",
                 "*_node_group*.iam_role_additional_policies", "*_node_group*.iam_role_policy_statements",
                 "*_node_group*.iam_role_permissions_boundary", "*_node_group*.iam_role_attach_cni_policy"]
    ignores: &node-settings
      ["*_tags", "*_description", "*_timeouts", "*_size", "*instance_type*", "ami_*", "use_latest_ami_*", cluster_version, kubernetes_version,
       "*subnet_ids", vpc_id, "*security_group*", "*_cidr*", "*endpoint_p*_access", "*log_types", "cloudwatch_log_group_*", labels, taints,
       capacity_type, block_device_mappings, "ebs_*", update_config, force_update_version, enable_monitoring, "*user_data*",
       "bootstrap_extra_args", "cloudinit_*", "placement*", network_interfaces, cpu_options, "credit_*", "capacity_reservation_*",
       "instance_market_options", "instance_refresh", "node_repair_config", use_name_prefix, "launch_template_name",
       "launch_template_use_name_prefix", addon_version, most_recent, before_compute, "resolve_conflicts*", preserve,
       configuration_values, "*upgrade_policy", "*zonal_shift_config", deletion_protection, dataplane_wait_duration]
  module karpenter.tf:
    summarised: [iam_role_policies, iam_policy_statements, node_iam_role_additional_policies, node_iam_role_permissions_boundary]
    ignores: ["*_tags", "*_description", rule_name_prefix]
  module aws-auth.tf:
    summarised: [create, aws_auth_roles, aws_auth_users]
  module pod-role.tf:
    summarised: [create, create_role, role_name, use_name_prefix, oidc_providers, "*_condition_test", role_policy_arns, policies,
                 additional_policy_arns, "*permissions_boundary*", "*_policy_documents", policy_statements,
                 attach_cluster_autoscaler_policy, "cluster_autoscaler_cluster_*"]
    maps: [associations]
    blocks: [association_defaults]
    ignores: ["*_tags", "*_description", "*_name_prefix", "*_policy_name", max_session_duration, force_detach_policies,
              cluster_name, namespace, service_account]
  eksctl:
    off-by-default: true
    not-ignored: [iam.serviceAccounts.metadata.name]
    blocks: [metadata, iam, accessConfig, nodeGroups, managedNodeGroups, addons, serviceAccounts, podIdentityAssociations,
             withAddonPolicies, wellKnownPolicies, iamIdentityMappings]
    summarised: ["*.attachPolicy", "*.attachPolicyARNs", "*.permissionPolicy", "*.permissionPolicyARNs", "*.permissionsBoundary*",
                 "*.instanceRoleARN", "*.instanceRoleName", "*.instanceRolePermissionsBoundary", "*.roleName", "*.autoScaler",
                 "*Policies.ebs", "*.ebsCSIController", "*.imageBuilder", addons.serviceAccountRoleARN, accessConfig.accessEntries,
                 iamIdentityMappings.arn, iamIdentityMappings.groups, iamIdentityMappings.username]
    ignores: [apiVersion, kind, version, labels, annotations, taints, vpc, availabilityZones, cloudWatch, "*Size", desiredCapacity,
              "instanceType*", instanceSelector, instancesDistribution, "ami*", releaseVersion, "volume*", privateNetworking, subnets,
              securityGroups, spot, ssh, updateConfig, "*BootstrapCommand*", "kubelet*", maxPodsPerNode, propagateASGTags,
              configurationValues, resolveConflicts, noDuplicateARNs, instanceName, instancePrefix]

# Properties that give no access on any type of `compared`. Tags count only on a role or a user whose
# policies test aws:PrincipalTag.
always-ignored: [id, arn, name, name_prefix, description, tags, tags_all, create_date, unique_id, timeouts]

# Types that give AWS or cluster access only through a property that `access-words` matches.
plain:
  [aws_vpc, "aws_vpc_dhcp_*", "aws_vpc_ip*", "aws_vpc_security_group_*", "aws_vpc_peering_*", aws_vpc_endpoint,
   "aws_vpc_endpoint_*_association", "aws_default_*", aws_subnet, "aws_route*", "aws_main_route_*", "aws_*_gateway", "aws_eip*",
   "aws_network_interface", "aws_security_group*", "aws_ec2_transit_gateway*", "aws_ec2_managed_prefix_list*", aws_ec2_tag,
   "aws_ec2_capacity_*", aws_flow_log, "aws_vpn_*", aws_placement_group, aws_key_pair, aws_instance, aws_ebs_volume,
   aws_volume_attachment, aws_launch_template, aws_launch_configuration, "aws_autoscaling_*", aws_iam_instance_profile,
   aws_iam_service_linked_role, aws_eks_cluster, aws_eks_node_group, aws_eks_fargate_profile, aws_eks_addon,
   "aws_lb*", "aws_alb*", "aws_elb*", "aws_acm_*", aws_cloudfront_distribution, aws_cloudfront_function,
   "aws_cloudwatch_event_rule", aws_cloudwatch_event_target, "aws_cloudwatch_log_group", "aws_cloudwatch_log_s*", aws_cloudtrail,
   aws_db_instance, "aws_db_*_group", aws_db_event_subscription, "aws_rds_cluster", "aws_rds_cluster_instance",
   "aws_rds_*_group", "aws_docdb_cluster", aws_docdb_cluster_instance, "aws_docdb_*_group", aws_neptune_cluster,
   aws_neptune_cluster_instance, "aws_neptune_*_group", aws_dynamodb_table, aws_elasticache_cluster, "aws_elasticache_*t_group",
   aws_elasticache_parameter_group, aws_elasticache_replication_group, aws_efs_file_system, aws_efs_mount_target,
   aws_ecr_pull_through_cache_rule, "aws_ecs_*",
   aws_kms_key, aws_kms_alias, aws_sqs_queue, aws_sns_topic, aws_secretsmanager_secret, aws_ssm_parameter, aws_s3_object,
   aws_s3_bucket_object, aws_s3_bucket_versioning, "aws_s3_bucket_*_configuration", aws_s3_bucket_notification,
   aws_s3_bucket_logging, aws_s3_bucket_metric, aws_lambda_function, aws_lambda_alias, aws_lambda_layer_version,
   aws_lambda_event_source_mapping, "aws_glue_catalog_*", aws_glue_crawler, aws_glue_job, "aws_athena_*", aws_kinesis_stream,
   aws_kinesis_firehose_delivery_stream, "aws_scheduler_*", aws_sfn_state_machine, aws_backup_plan, aws_backup_selection,
   aws_backup_vault, aws_codebuild_project, aws_codepipeline, null_resource, terraform_data,
   "AWS::EC2::VPC", "AWS::EC2::VPCEndpoint", "AWS::EC2::VPC*Attachment", "AWS::EC2::VPCCidrBlock", "AWS::EC2::Subnet*",
   "AWS::EC2::*Route*", "AWS::EC2::*Gateway", "AWS::EC2::EIP*", "AWS::EC2::SecurityGroup*", "AWS::EC2::FlowLog",
   "AWS::EC2::Volume*", "AWS::AutoScaling::*", "AWS::ElasticLoadBalancing*", "AWS::Route53::*", "AWS::CertificateManager::Certificate",
   "AWS::Events::Rule", "AWS::Logs::LogGroup", "AWS::RDS::DBInstance", "AWS::RDS::DBCluster", "AWS::RDS::*Group",
   "AWS::DynamoDB::Table", "AWS::EFS::FileSystem", "AWS::EFS::MountTarget", "AWS::ECR::Repository", "AWS::ECS::*", "AWS::KMS::Alias",
   "AWS::SNS::Topic", "AWS::SecretsManager::Secret", "AWS::SSM::Parameter", "AWS::Lambda::Function", "AWS::Lambda::LayerVersion",
   "AWS::Lambda::Version", "AWS::IAM::ServiceLinkedRole", "AWS::StepFunctions::StateMachine",
   module terraform-aws-modules/vpc/aws, module terraform-aws-modules/security-group/aws, module terraform-aws-modules/key-pair/aws,
   module terraform-aws-modules/acm/aws, module cloudposse/vpc/aws, module cloudposse/dynamic-subnets/aws,
   module cloudposse/security-group/aws]

# Types that give no AWS or cluster access, whatever they are set to. Kubernetes RBAC, networks and
# other clouds are outside what diff compares.
unrelated:
  ["aws_network_acl*", "aws_networkfirewall_*_policy", "aws_networkfirewall_firewall", "aws_networkfirewall_rule_group",
   "aws_wafv2_*", "aws_shield_protection*", "aws_cloudfront_*_policy", "aws_cloudwatch_*_alarm", aws_cloudwatch_dashboard,
   aws_cloudwatch_log_metric_filter, aws_cloudwatch_query_definition, "aws_appautoscaling_*", aws_autoscaling_policy,
   aws_ecr_lifecycle_policy, aws_efs_backup_policy, aws_sqs_queue_redrive_policy, aws_secretsmanager_secret_version,
   aws_budgets_budget, aws_iam_account_alias, aws_iam_policy_document,
   "AWS::CDK::Metadata", "AWS::CloudWatch::*", "AWS::EC2::NetworkAcl*", "AWS::WAFv2::*", "AWS::CloudFormation::WaitCondition*",
   "random_*", "time_*", "tls_*", "local_*", "archive_*", "cloudinit_*", "google_*", "azurerm_*", "azuread_*", "github_*",
   "gitlab_*", "cloudflare_*", "fastly_*", "datadog_*", "pagerduty_*", "grafana_*", "sentry_*", "pingdom_*", "auth0_*",
   "opensearch_*", "elasticsearch_*", "postgresql_*", "mysql_*", "rabbitmq_*", "tfe_*", "docker_*",
   "kubernetes_namespace*", "kubernetes_deployment*", "kubernetes_daemon*", "kubernetes_stateful_set*", "kubernetes_*job*",
   "kubernetes_service", "kubernetes_service_v1", "kubernetes_ingress*", "kubernetes_secret*", "kubernetes_*role*",
   "kubernetes_storage_class*", "kubernetes_persistent_volume*", "kubernetes_priority_class*", "kubernetes_network_policy*",
   "kubernetes_*pod_*", "kubernetes_resource_quota*", "kubernetes_limit_range*", kubernetes_labels,
   "random:*", "tls:*", "pulumi:pulumi:Stack", "pulumi:providers:kubernetes", "pulumi:providers:random", module cloudposse/label/null,
   "module */google", "module */azurerm", "module */github", "module */tfe"]

# Types that are not compared, but can only give access, so that deleting one gives none.
only-grants:
  [aws_lambda_permission, aws_lambda_function_url, aws_kms_grant, aws_iam_access_key, aws_iam_user_login_profile,
   aws_iam_saml_provider, aws_ssoadmin_account_assignment, "aws_ram_*", aws_cloudwatch_event_permission,
   aws_sns_topic_subscription, aws_eks_identity_provider_config, "AWS::Lambda::Permission", "AWS::IAM::AccessKey",
   "AWS::SSO::Assignment", "AWS::SNS::Subscription"]

# Types that get a policy from AWS if they have none, so that removing theirs may widen access.
default-policy: [aws_kms_key, aws_vpc_endpoint, aws_sns_topic, aws_efs_file_system, "AWS::EC2::VPCEndpoint", "AWS::EFS::FileSystem"]

# In a plain type, or around a policy in other data, the properties that may give access.
access-words: ["*role*", "*polic*", "*principal*", "*permission*", "*grant*", "*acl*", "*instance_profile*", "*service_account*",
               "*account_id*", "*public_access_block*", "access_config", "access_control*", "authentication_mode", "*iam_*auth*",
               "advanced_security_options", user, users, group, groups, provisioner]
not-access-words: [tags, "*_tags", tags_all, labels, environment, "*network_acl*", "web_acl_*", "*oracle*", ssl_policy, "*security_policy",
                   "*routing_policy", "*cache_policy*", "*request_policy*", "*headers_policy*", "*protocol_policy", "*retention_policy",
                   "redrive_*", "*delivery_policy", "*lifecycle_polic*", "*termination_policies", "*maintenance_policy",
                   "*upgrade_policy", "*retry_policy", "*pull_policy", "restart_policy", "alpn_policy", "schema_change_policy",
                   "recrawl_policy", "*_description", PolicyName, PolicyId, RoleId, RoleLastUsed]

# The properties by which a plain type is given something that carries a role.
gives:
  role: [role, roles, "*_role", "*role_arn", "*role_arns"]
  instance profile: [iam_instance_profile]
  launch template: [launch_template, launch_template_specification, launch_configuration, LaunchConfigurationName]

# The EKS access policies that each one includes.
access-policy-includes:
  AmazonEKSClusterAdminPolicy: ["*"]
  AmazonEKSAdminPolicy: [AmazonEKSEditPolicy, AmazonEKSViewPolicy]
  AmazonEKSEditPolicy: [AmazonEKSViewPolicy]
  AmazonEKSAdminViewPolicy: [AmazonEKSViewPolicy]

# Files that are not read, and may give access: by name, or by extension and some text in them.
unread-files:
  names: ["Pulumi.*.yaml", "Pulumi.*.yml", "samconfig.*", "*.tfvars.enc*", "*.tfvars.tpl"]
  extensions: [ts, js, mjs, py, go, java, cs, sh, bash, ps1, yaml, yml, json, tpl, libsonnet, jsonnet, Makefile]
  marks: [aws-cdk-lib/aws-iam, aws-cdk-lib/aws-eks, "@aws-cdk/aws-iam", "aws_iam as ", aws_cdk.aws_iam, awscdk/v2/awsiam,
          awscdk.services.iam, CDK.AWS.IAM, "aws.iam.", "pulumi_aws", "pulumi-aws/sdk", "aws iam attach-", "aws iam put-",
          "aws iam create-", "aws iam update-", "aws iam add-", "aws eks create-access-entry", "aws eks associate-access-policy",
          "aws eks create-pod-identity", "eksctl create", "iam.services.k8s.aws", "eks.services.k8s.aws", "iam.aws.upbound.io",
          "iam.aws.m.upbound.io", "iam.aws.crossplane.io", "eks.aws.upbound.io", ParameterKey]
