name: Set up magesnap
description: Puts magesnap, which checks and indexes a Magento 2 shop, on the PATH
branding: { icon: search, color: orange }

inputs:
  release:
    description: >-
      The tag of the release whose programs to take. By default the ref after `@` in `uses`.
      Where there is no such release, or it lacks the runner's platform, the action's own source is built.
    required: false

runs:
  using: composite
  steps:
    - name: Install magesnap
      shell: bash
      run: |
        "$GITHUB_ACTION_PATH/packaging/install" "$RUNNER_TEMP/magesnap-programs" \
          "$GITHUB_SERVER_URL/$REPOSITORY/releases/download/$RELEASE"
        echo "$RUNNER_TEMP/magesnap-programs/bin" >>"$GITHUB_PATH"
      # In a composite action these two contexts hold only in `env`.
      env:
        REPOSITORY: ${{ github.action_repository }}
        RELEASE: ${{ inputs.release || github.action_ref }}
