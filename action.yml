name: spec-lint
description: Lint the files that steer AI agents, and annotate a pull request with what it broke.

inputs:
  paths:
    description: Files and folders to report on, one on each line. By default, the working directory.
  working-directory:
    description: The folder to run in.
    default: .
  since:
    description: >-
      Report only findings that are new since this revision. `auto` is the merge base on a pull
      request or in a merge queue, and `none` elsewhere. `none` reports everything.
    default: auto
  fail-on:
    description: The lowest severity that fails the step (error, warning, info or never).
  show:
    description: The lowest severity that is reported (error, warning or info).
  config:
    description: A configuration file to use instead of the project's spec-lint.toml.
  baseline:
    description: A baseline file to use instead of the configured one.
  binary:
    description: An installed spec-lint to run. By default it is built with cargo, and cached.

runs:
  using: composite
  steps:
    - id: source
      if: inputs.binary == ''
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/install.sh" --describe >> "$GITHUB_OUTPUT"

    - if: inputs.binary == ''
      id: cache
      uses: actions/cache/restore@v6
      with:
        path: ${{ steps.source.outputs.folder }}
        key: spec-lint-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.digest }}

    - if: inputs.binary == '' && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/install.sh"

    # Saved before linting, since a job that fails saves nothing at its end.
    - if: inputs.binary == '' && steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v6
      with:
        path: ${{ steps.source.outputs.folder }}
        key: spec-lint-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.digest }}

    - shell: bash
      working-directory: ${{ inputs.working-directory }}
      run: bash "$GITHUB_ACTION_PATH/action/lint.sh"
      env:
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_SINCE: ${{ inputs.since }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_SHOW: ${{ inputs.show }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_BINARY: ${{ inputs.binary }}
        BASE_SHA: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha }}
        HEAD_SHA: ${{ github.event.pull_request.head.sha }}
        MERGED_SHA: ${{ github.event.pull_request.merged && github.event.pull_request.merge_commit_sha || '' }}
