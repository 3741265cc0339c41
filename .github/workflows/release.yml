# npm trusts this file by its name, and the plugins are signed under it. See docs/contributing/publishing.md.
name: Release

on:
  push:
    tags: ["v[0-9]*"]

permissions:
  contents: read

jobs:
  ci:
    uses: ./.github/workflows/ci.yml

  build:
    runs-on: ubuntu-24.04
    timeout-minutes: 180
    permissions:
      contents: read
      id-token: write # Signs the plugins as this workflow.
    outputs:
      # Later jobs ask for the build by its id, so that none gets that of another attempt.
      artifact: ${{ steps.upload.outputs.artifact-id }}
    steps:
      - uses: actions/checkout@v7
      - uses: ./.github/actions/tools
      - name: Install what runs the arm64 plugin
        run: sudo apt-get update -qq && sudo apt-get install -y -qq qemu-user-static libc6-arm64-cross
      - run: >-
          cargo release-gate --version "${GITHUB_REF_NAME#v}"
          --repository "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"
          --publisher "$GITHUB_REPOSITORY_OWNER"
          --plugin-download-url "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/releases/download/$GITHUB_REF_NAME"
          --signer-identity "$GITHUB_SERVER_URL/$GITHUB_WORKFLOW_REF"
          --signer-issuer https://token.actions.githubusercontent.com
      - uses: actions/upload-artifact@v7
        id: upload
        with:
          name: release-${{ github.run_attempt }}
          path: target/package-npm
          if-no-files-found: error

  gate:
    needs: build
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04-arm, macos-26, macos-26-intel]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v7
      - uses: ./.github/actions/tools
      - uses: actions/download-artifact@v8
        with:
          artifact-ids: ${{ needs.build.outputs.artifact }}
          path: target/package-npm
      - run: cargo release-gate --no-build --version "${GITHUB_REF_NAME#v}"

  publish:
    needs: [ci, build, gate]
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    environment: npm # npm trusts only this job, though the build can get an identity token too.
    concurrency: publish # Which version is the latest depends on those before it.
    permissions:
      contents: write
      id-token: write # npm takes this in place of a token.
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-node@v7
        with:
          node-version: 24 # Trusted publishing needs npm 11.5.1 or later, which this brings.
          package-manager-cache: false
      - uses: actions/download-artifact@v8
        with:
          artifact-ids: ${{ needs.build.outputs.artifact }}
          path: target/package-npm
      - run: .ci/publish "$GITHUB_REF_NAME" "$GITHUB_SHA" target/package-npm
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}

  use-the-published-package:
    needs: publish
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-26, macos-26-intel]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 30
    defaults:
      run:
        working-directory: examples/typescript
    env:
      AC_API_URL: http://127.0.0.1:8750
      AC_TOKEN: fake-token
      PULUMI_BACKEND_URL: file://~
      PULUMI_CONFIG_PASSPHRASE: throwaway
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 24 # The current @pulumi/pulumi does not run on 20.
      - uses: pulumi/actions@v7
        with:
          pulumi-version: latest
      - name: Install the package
        run: |
          # A new version does not show everywhere at once.
          for _ in {1..10}; do
            npm install --prefer-online "@sl-testing/ac-pulumi@${GITHUB_REF_NAME#v}" @pulumi/pulumi typescript@5 @types/node && exit
            sleep 30
          done
          exit 1
      - name: Run the example against the fake API
        run: |
          npx --no-install agentcloud-fake-api --port 8750 &
          curl --silent --show-error --output /dev/null --retry 30 --retry-delay 1 --retry-connrefused "$AC_API_URL"
          npx --no-install agentcloud-infra status
          pulumi stack init released
          pulumi config set-all --plaintext agentcloud:projectId=prj_demo --secret paymentKey=made-up --secret slackBotToken=made-up
          pulumi up --yes
          pulumi state unprotect --all --yes
          pulumi destroy --yes
