# The usual service accounts of controllers that have no profile. A trust policy that names only one of
# these, on a known workload's role, was probably copied from that controller's.
service-accounts:
  - "*load-balancer-controller*"
  - "*alb-ingress*"
  - "*external-dns*"
  - "*cert-manager*"
  - "*efs-csi*"
  - "*external-secrets*"
  - "*fluent*"
  - "*velero*"
