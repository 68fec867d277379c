name: conform
description: Certify a chat channel adapter under faults and crashes
branding: {icon: check-circle, color: green}

inputs:
  command:
    description: run, parity, or report to merge shards
    default: run
  adapter:
    description: A folder, npm:PACKAGE[@VERSION] or builtin:qa
    default: .
  baseline:
    description: The file of known failures
  require:
    description: What the adapter must prove, one requirement a line
  shard:
    description: I/N, with I from 1, to run one part of the cases
  reports:
    description: For report, the JSON files to read, one path or glob a line
  args:
    description: More arguments for conform, one a line
  report-dir:
    description: The folder to write the reports in
    default: conform-reports
  working-directory:
    description: The folder to run in, which the other paths start from
    default: .

outputs:
  exit-code:
    description: 0 for a pass, 1 for a broken rule or gate, 2 for no verdict
    value: ${{ steps.conform.outputs.exit-code }}
  report:
    description: The path of the JSON report, if one was written
    value: ${{ steps.conform.outputs.report }}

runs:
  using: composite
  steps:
    - name: Build conform
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/.github/action/build.sh"
    - name: Run conform
      id: conform
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      run: bash "$GITHUB_ACTION_PATH/.github/action/run.sh"
      env:
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_ADAPTER: ${{ inputs.adapter }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_REQUIRE: ${{ inputs.require }}
        INPUT_SHARD: ${{ inputs.shard }}
        INPUT_REPORTS: ${{ inputs.reports }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_REPORT_DIR: ${{ inputs.report-dir }}
