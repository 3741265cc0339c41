# A sample for .github/workflows/. It is linted, but has never been run.
#
# It needs two environments, each with the secrets AC_BOOTSTRAP_TOKEN and PULUMI_CONFIG_PASSPHRASE:
#   prod-plan  has a token that can only read, since a pull request's code runs with it.
#   prod       has one that can write. Limit it to the branch main, and give it required reviewers.
# Keep no such secret in the repository itself: a pull request can edit this file, and so read those.
name: Infra

on:
  pull_request:
  push:
    branches: [main]
  schedule:
    - cron: "23 4 * * *"

permissions:
  contents: read

# A stack gets one plan and update at a time, and a newer merge waits. Give each stack a group of its own.
concurrency:
  group: infra-prod-${{ github.event_name }}-${{ github.ref }}
  cancel-in-progress: false

env:
  AC_API_URL: ${{ vars.AC_API_URL }}

# When a job is cancelled, only the step's own process is signalled. With `exec` and no npx that is the command,
# which lets Pulumi save its state and unlock the stack.
jobs:
  plan:
    if: github.event_name != 'schedule'
    runs-on: ubuntu-24.04
    environment: prod-plan
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: pulumi/actions@v7
      - run: npm ci && npm test
      - run: exec node_modules/.bin/agentcloud-infra plan --stack prod --plan-file plan.json --markdown >plan.md
        env:
          AC_BOOTSTRAP_TOKEN: ${{ secrets.AC_BOOTSTRAP_TOKEN }}
          PULUMI_CONFIG_PASSPHRASE: ${{ secrets.PULUMI_CONFIG_PASSPHRASE }}
      # A plan with conflicts fails, and is worth reading too.
      - if: ${{ !cancelled() && hashFiles('plan.md') != '' }}
        run: cat plan.md >>"$GITHUB_STEP_SUMMARY"
      - if: ${{ !cancelled() && hashFiles('plan.md') != '' }}
        uses: actions/upload-artifact@v7
        with:
          name: plan
          path: |
            plan.md
            plan.json
          overwrite: true

  # A job of its own, so that the token that can comment never meets the pull request's code.
  comment:
    if: ${{ !cancelled() && github.event_name == 'pull_request' }}
    needs: plan
    runs-on: ubuntu-24.04
    permissions:
      pull-requests: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: plan
      - run: gh pr comment "$PULL_REQUEST" --repo "$GITHUB_REPOSITORY" --body-file plan.md
        env:
          GH_TOKEN: ${{ github.token }}
          PULL_REQUEST: ${{ github.event.number }}

  # It applies the plan of the merged commit, which the reviewers find in this run's summary.
  apply:
    if: github.event_name == 'push'
    needs: plan
    runs-on: ubuntu-24.04
    environment: prod
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: pulumi/actions@v7
      - uses: actions/download-artifact@v8
        with:
          name: plan
      - run: npm ci
      - run: exec node_modules/.bin/agentcloud-infra apply --stack prod --plan-file plan.json --yes
        env:
          AC_BOOTSTRAP_TOKEN: ${{ secrets.AC_BOOTSTRAP_TOKEN }}
          PULUMI_CONFIG_PASSPHRASE: ${{ secrets.PULUMI_CONFIG_PASSPHRASE }}

  drift:
    if: github.event_name == 'schedule'
    runs-on: ubuntu-24.04
    environment: prod-plan
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: pulumi/actions@v7
      - run: npm ci
      - run: exec node_modules/.bin/agentcloud-infra drift --stack prod --markdown >>"$GITHUB_STEP_SUMMARY"
        env:
          AC_BOOTSTRAP_TOKEN: ${{ secrets.AC_BOOTSTRAP_TOKEN }}
          PULUMI_CONFIG_PASSPHRASE: ${{ secrets.PULUMI_CONFIG_PASSPHRASE }}
