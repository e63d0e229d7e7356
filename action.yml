name: Lineament change review
description: Says what a pull request to a dbt project would break, and how sure that is.
branding:
  icon: git-pull-request
  color: purple

inputs:
  base:
    description: The dbt artifacts or DataHub export before the change.
    required: true
  head:
    description: The same after the change.
    required: true
  from:
    description: What lies beyond the dbt project, one source a line. Each is a DataHub URL or an export.
    default: ""
  datahub-token:
    description: The token for a DataHub URL.
    default: ""
  policy:
    description: A policy file, or the URL of a console's policy, whose token goes in the variable LINEAMENT_TOKEN.
    default: ""
  strict:
    description: Whether a changed expression or filter fails the gate.
    default: "false"
  fail-on:
    description: The severity at which a finding that the pull request introduces fails the gate. If it is empty, only a broken rule does.
    default: high
  cannot-tell:
    description: What to do when coverage is too thin to tell, `fail` or `warn`.
    default: fail
  comment:
    description: Whether to keep a comment on the pull request up to date.
    default: "true"
  comment-key:
    description: Tells the comments of several gates on one pull request apart.
    default: gate
  github-token:
    description: "Writes the comment. It needs `pull-requests: write`."
    default: ${{ github.token }}

outputs:
  result:
    description: "`passed`, `failed`, `cannot-tell` or `error`."
    value: ${{ steps.gate.outputs.result }}
  sarif-file:
    description: The path of the SARIF report. Empty if the gate could not run.
    value: ${{ steps.gate.outputs.sarif-file }}
  markdown-file:
    description: The path of the Markdown report. Empty if the gate could not run.
    value: ${{ steps.gate.outputs.markdown-file }}

runs:
  using: composite
  steps:
    - name: Build Lineament
      shell: bash
      env:
        CHECKPOINT_DISABLE: "1"
        NEXT_TELEMETRY_DISABLED: "1"
      run: |
        cd "$GITHUB_ACTION_PATH"
        npm run --silent build -- --server-only

    # Inputs arrive as variables, so that no shell ever reads them as code.
    - name: Run the gate
      id: gate
      shell: bash
      env:
        GATE_BASE: ${{ inputs.base }}
        GATE_HEAD: ${{ inputs.head }}
        GATE_FROM: ${{ inputs.from }}
        GATE_DATAHUB_TOKEN: ${{ inputs.datahub-token }}
        GATE_POLICY: ${{ inputs.policy }}
        GATE_STRICT: ${{ inputs.strict }}
        GATE_FAIL_ON: ${{ inputs.fail-on }}
        GATE_CANNOT_TELL: ${{ inputs.cannot-tell }}
        GATE_COMMENT: ${{ inputs.comment }}
        GATE_COMMENT_KEY: ${{ inputs.comment-key }}
        GATE_GITHUB_TOKEN: ${{ inputs.github-token }}
        GATE_PULL_REQUEST: ${{ github.event.pull_request.number }}
      run: |
        "$GITHUB_ACTION_PATH/node_modules/.bin/tsx" --tsconfig "$GITHUB_ACTION_PATH/tsconfig.json" \
          "$GITHUB_ACTION_PATH/server/cli/github-action/action.ts"
