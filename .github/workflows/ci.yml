name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 180
    steps:
      - uses: actions/checkout@v7
      - uses: ./.github/actions/tools
      - run: .ci/run
      - name: Show the result of each rule
        if: ${{ !cancelled() && hashFiles('target/conformance/full/rules.md') != '' }}
        run: cat target/conformance/full/rules.md >>"$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: conformance-report-${{ github.run_attempt }}
          path: target/conformance/full/
          if-no-files-found: ignore
