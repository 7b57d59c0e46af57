# Attributes that Terraform's providers treat as sensitive, as patterns for TYPE.ATTRIBUTE. Their
# values are unknown wherever code refers to them, and so are never printed. No pattern may end in `*`.
- "*password"
- "*_wo"  # write-only
- "*private_key"
- "*private_key_pem"
- "*.auth_token"
- "*.client_secret"
- "*.secret_key"
- "*.token"
- aws_secretsmanager_secret_version.secret_string
- aws_secretsmanager_secret_version.secret_binary
- aws_ssm_parameter.value
- helm_release.set_sensitive
- kubernetes_secret*.*data
