name: Real platform

on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:

permissions:
  contents: read

concurrency: real-platform

jobs:
  portable-scenarios:
    if: vars.AC_CONFORMANCE_API_URL != ''
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v7
      - uses: ./.github/actions/tools
      - run: cargo conformance
        env:
          AC_CONFORMANCE_API_URL: ${{ vars.AC_CONFORMANCE_API_URL }}
          AC_CONFORMANCE_PROJECT_ID: ${{ vars.AC_CONFORMANCE_PROJECT_ID }}
          AC_BOOTSTRAP_TOKEN: ${{ secrets.AC_BOOTSTRAP_TOKEN }}
          AC_TOKEN: ${{ secrets.AC_TOKEN }}
