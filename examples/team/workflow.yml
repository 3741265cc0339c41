# A sample for .github/workflows/. It is linted, but has never been run.
#
# Code that is not merged only ever meets staging. A pull request can edit this file, so what keeps it away from
# production is the rule on each environment, and not the conditions below. Make three environments, each with the
# secrets AC_BOOTSTRAP_TOKEN and PULUMI_CONFIG_PASSPHRASE:
#   staging-plan  has a token that can only read staging's project, and a passphrase that production does not use.
#   prod-plan     has a token that can only read production. Limit it to the branch main before you add its secrets.
#   prod          has a token that can write. Limit it to the branch main too, and give it required reviewers.
# A key for the backend, such as PULUMI_ACCESS_TOKEN, goes into the same environments, and staging's must not open
# production's state. Keep no such secret in the repository or its organisation, where every branch can read it.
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
  group: infra-${{ github.event_name }}-${{ github.ref }}
  cancel-in-progress: false

env:
  AC_API_URL: ${{ vars.AC_API_URL }}

# When a job is cancelled, only the step's own process is signalled. With `exec` and no npx that is the command,
# which lets Pulumi save its state and unlock the stack.
jobs:
  plan-staging:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-24.04
    environment: staging-plan
    outputs:
      has-report: ${{ steps.report.outputs.exists }}
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: pulumi/actions@v7
      - run: npm ci && npm test
      - run: exec node_modules/.bin/agentcloud-infra plan --stack staging --markdown >plan.md
        env:
          AC_BOOTSTRAP_TOKEN: ${{ secrets.AC_BOOTSTRAP_TOKEN }}
          PULUMI_CONFIG_PASSPHRASE: ${{ secrets.PULUMI_CONFIG_PASSPHRASE }}
      # A plan with conflicts fails, and is worth reading too. After an earlier failure there is nothing to read.
      - id: report
        if: ${{ !cancelled() }}
        run: if [[ -s plan.md ]]; then echo "exists=true" >>"$GITHUB_OUTPUT"; fi
      - if: ${{ !cancelled() && steps.report.outputs.exists == 'true' }}
        uses: actions/upload-artifact@v7
        with:
          name: staging-plan
          path: plan.md
          overwrite: true

  # A job of its own, so that the token that can comment never meets the pull request's code.
  comment:
    if: ${{ !cancelled() && needs.plan-staging.outputs.has-report == 'true' }}
    needs: plan-staging
    runs-on: ubuntu-24.04
    permissions:
      pull-requests: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: staging-plan
      - run: gh pr comment "$PULL_REQUEST" --repo "$GITHUB_REPOSITORY" --body-file plan.md
        env:
          GH_TOKEN: ${{ github.token }}
          PULL_REQUEST: ${{ github.event.number }}

  plan-prod:
    if: github.event_name == 'push'
    runs-on: ubuntu-24.04
    environment: prod-plan
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: pulumi/actions@v7
      - run: npm ci && npm test
      - run: >-
          exec node_modules/.bin/agentcloud-infra plan --stack prod --plan-file plan.json --markdown
          >>"$GITHUB_STEP_SUMMARY"
        env:
          AC_BOOTSTRAP_TOKEN: ${{ secrets.AC_BOOTSTRAP_TOKEN }}
          PULUMI_CONFIG_PASSPHRASE: ${{ secrets.PULUMI_CONFIG_PASSPHRASE }}
      - uses: actions/upload-artifact@v7
        with:
          name: prod-plan
          path: plan.json
          overwrite: true

  # It waits for the reviewers, who find the plan of the merged commit in this run's summary, and applies that plan.
  apply:
    if: github.event_name == 'push'
    needs: plan-prod
    runs-on: ubuntu-24.04
    environment: prod
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: pulumi/actions@v7
      - uses: actions/download-artifact@v8
        with:
          name: prod-plan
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
