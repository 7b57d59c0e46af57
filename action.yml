name: rolecall
description: Check the IAM policies of EKS workloads against the calls they make
branding: {icon: check-square, color: orange}

inputs:
  paths:
    description: Files and folders to check, one on each line
    default: .
  args:
    description: Further options for rolecall check, such as --cluster shop
    default: ""
  fail-on:
    description: error, warning, note or never. Empty means as configured, or else warning
    default: ""
  fail-on-new-access:
    description: On a pull request, whether the job fails unless it is proved to add no access
    default: "false"
  only-new-findings:
    description: On a pull request, whether to report only the findings that it adds
    default: "false"
  upload-sarif:
    description: "Whether to upload to code scanning, which needs security-events: write"
    default: "true"
  category:
    description: The category of the upload
    default: rolecall

outputs:
  status:
    description: 0 if clean, 1 for findings, 2 if the job could not be done
    value: ${{ steps.check.outputs.status }}
  relation:
    description: On a pull request, equal, narrower, wider, incomparable or unknown
    value: ${{ steps.check.outputs.relation }}
  sarif-file:
    description: The path of the SARIF report; empty if the job could not be done
    value: ${{ steps.check.outputs.sarif-file }}

runs:
  using: composite
  steps:
    - id: key
      shell: bash
      run: '"$GITHUB_ACTION_PATH/tools/action" key'
    # Restoring and saving are separate steps, as a job that fails on findings would save nothing.
    - id: cache
      uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ steps.key.outputs.folder }}
        key: ${{ steps.key.outputs.key }}
    - if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: '"$GITHUB_ACTION_PATH/tools/action" build'
    - if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ steps.key.outputs.folder }}
        key: ${{ steps.key.outputs.key }}
    - id: check
      shell: bash
      env:
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_FAIL_ON_NEW_ACCESS: ${{ inputs.fail-on-new-access }}
        INPUT_ONLY_NEW_FINDINGS: ${{ inputs.only-new-findings }}
        BASE_COMMIT: ${{ github.event.pull_request.base.sha }}
      run: '"$GITHUB_ACTION_PATH/tools/action" check'
    - if: inputs.upload-sarif == 'true' && steps.check.outputs.sarif-file != ''
      uses: github/codeql-action/upload-sarif@8aad20d150bbac5944a9f9d289da16a4b0d87c1e # v4.36.2
      with:
        sarif_file: ${{ steps.check.outputs.sarif-file }}
        category: ${{ inputs.category }}
    - shell: bash
      env:
        STATUS: ${{ steps.check.outputs.status }}
      run: '"$GITHUB_ACTION_PATH/tools/action" finish'
