# Each hook gets all files in one call, as two calls could fix the same role at once.
- id: rolecall
  name: rolecall
  description: Checks EKS IAM policies. Builds itself once, with the system's compiler and libraries.
  entry: rolecall check --force-exclude
  language: python
  files: &files (?i)[._](json|ya?ml|tf|tofu|tfvars|policy|template|tpl|tftpl|tmpl|j2|gotmpl)$
  require_serial: true
- id: rolecall-conda
  name: rolecall
  description: Checks EKS IAM policies. Builds itself once, with conda-forge's compiler and libraries.
  entry: rolecall check --force-exclude
  language: conda
  files: *files
  require_serial: true
- id: rolecall-system
  name: rolecall
  description: Checks EKS IAM policies with the rolecall on PATH.
  entry: rolecall check --force-exclude
  language: system
  files: *files
  require_serial: true
