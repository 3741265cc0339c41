name: Release

on:
  push:
    tags: ["v[0-9]*"]

permissions:
  contents: read

jobs:
  ci:
    uses: ./.github/workflows/ci.yml

  gate-on-linux:
    runs-on: ubuntu-24.04
    permissions:
      contents: read
      id-token: write # Signs the plugins as this workflow.
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/tools
      - run: >-
          cargo release-gate --version "${GITHUB_REF_NAME#v}"
          --repository "git+$GITHUB_SERVER_URL/$GITHUB_REPOSITORY.git"
          --plugin-download-url "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/releases/download/$GITHUB_REF_NAME"
          --signer-identity "$GITHUB_SERVER_URL/$GITHUB_WORKFLOW_REF"
          --signer-issuer https://token.actions.githubusercontent.com
      - uses: actions/upload-artifact@v4
        with:
          name: release
          path: target/package-npm

  gate-on-macos:
    needs: gate-on-linux
    runs-on: macos-14
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/tools
      - uses: actions/download-artifact@v4
        with:
          name: release
          path: target/package-npm
      - run: cargo release-gate --no-build --version "${GITHUB_REF_NAME#v}"

  publish:
    needs: [ci, gate-on-linux, gate-on-macos]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
      id-token: write # For npm's provenance.
    steps:
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - uses: actions/download-artifact@v4
        with:
          name: release
      - name: Host the plugin archives
        run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes ./*.tar.gz ./*.tgz SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
      - name: Publish the tarball that passed
        run: |
          registry=$(npm config get registry)
          npm config set "${registry#https:}:_authToken" "$NPM_TOKEN"
          case $GITHUB_REF_NAME in *-*) tag=next ;; *) tag=latest ;; esac
          npm publish ./*.tgz --provenance --access public --tag "$tag"
        env:
          NPM_TOKEN: ${{ secrets.NPM_TOKEN }}

  use-the-published-package:
    needs: publish
    strategy:
      matrix:
        runner: [ubuntu-24.04, macos-14]
    runs-on: ${{ matrix.runner }}
    env:
      AC_API_URL: http://127.0.0.1:8750
      AC_TOKEN: fake-token
      PULUMI_BACKEND_URL: file://~
      PULUMI_CONFIG_PASSPHRASE: throwaway
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - uses: pulumi/actions@v6
      - run: cargo build --locked --package agentcloud-fake-api
      - name: Run the example against the fake API
        run: |
          target/debug/agentcloud-fake-api --port 8750 &
          cp -r examples/typescript "$RUNNER_TEMP/example" && cd "$RUNNER_TEMP/example"
          # A new version takes a moment to show.
          for _ in 1 2 3 4 5 6; do
            npm install "@sl-testing/ac-pulumi@${GITHUB_REF_NAME#v}" @pulumi/pulumi typescript@5 @types/node && break
            sleep 20
          done
          npx --no-install agentcloud-infra status
          pulumi stack init released
          pulumi config set-all --plaintext agentcloud:projectId=prj_demo --secret paymentKey=made-up --secret slackBotToken=made-up
          pulumi up --yes
          pulumi state unprotect --all --yes
          pulumi destroy --yes
