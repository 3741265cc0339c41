name: Latest Pulumi

on:
  schedule:
    - cron: "41 4 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  latest-pulumi:
    runs-on: ubuntu-24.04
    timeout-minutes: 180
    steps:
      - uses: actions/checkout@v7
      - uses: ./.github/actions/tools
      - uses: pulumi/actions@v7
        with:
          pulumi-version: latest
      - name: Put the language hosts beside Pulumi, whose download has none for YAML
        run: |
          folder=$(dirname "$(realpath "$(command -v pulumi)")")
          go -C packaging/toolbox/go/pulumi-language-yaml build -o "$folder/pulumi-language-yaml" \
            github.com/pulumi/pulumi-yaml/cmd/pulumi-language-yaml
          ls "$folder/pulumi-language-yaml" "$folder/pulumi-language-nodejs"
          pulumi version | tee -a "$GITHUB_STEP_SUMMARY"
      - run: .ci/run
      # The cache is this job's own, and only a run that passes saves it.
      - name: Check that the suite did not fall back to a Pulumi of its own
        if: ${{ !cancelled() }}
        run: |
          built=$(find ~/.cache/agentcloud-pulumi/tools -maxdepth 1 -name 'pulumi-with-yaml-*' -o -name 'pulumi-language-nodejs-*')
          if [[ -n $built ]]; then
            echo "::error::The suite did not use the latest Pulumi, but built its own: $built"
            exit 1
          fi
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: conformance-report-${{ github.run_attempt }}
          path: target/conformance/full/
          if-no-files-found: ignore
