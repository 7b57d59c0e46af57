# The aws-auth submodule of terraform-aws-modules/eks 20.

resource "kubernetes_config_map" "aws_auth" {
  count    = first_set(var.create, true) ? 1 : 0
  metadata = { name = "aws-auth" }
  data     = { mapRoles = first_set(var.aws_auth_roles, []), mapUsers = first_set(var.aws_auth_users, []) }
}
