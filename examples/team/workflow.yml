# A sample for .github/workflows/. It is linted, but has never been run.
# Give the environment "prod" required reviewers, so that someone reads the plan before it is applied.
name: Infra

on:
  pull_request:
  schedule:
    - cron: "23 4 * * *"

permissions:
  contents: read

env:
  AC_API_URL: ${{ vars.AC_API_URL }}
  AC_BOOTSTRAP_TOKEN: ${{ secrets.AC_BOOTSTRAP_TOKEN }}
  PULUMI_CONFIG_PASSPHRASE: ${{ secrets.PULUMI_CONFIG_PASSPHRASE }}

jobs:
  plan:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-24.04
    permissions:
      contents: read
      pull-requests: write
    steps:
      - uses: actions/checkout@v7
      - uses: pulumi/actions@v7
      - run: npm ci && npm test
      - run: npx agentcloud-infra plan --stack prod --plan-file plan.json --markdown >plan.md
      # A plan with conflicts fails, and is worth reading too.
      - if: ${{ !cancelled() && hashFiles('plan.md') != '' }}
        run: gh pr comment "$PULL_REQUEST" --body-file plan.md
        env:
          GH_TOKEN: ${{ github.token }}
          PULL_REQUEST: ${{ github.event.number }}
      - uses: actions/upload-artifact@v7
        with:
          name: plan
          path: plan.json
          overwrite: true

  apply:
    needs: plan
    runs-on: ubuntu-24.04
    environment: prod
    concurrency: prod
    steps:
      - uses: actions/checkout@v7
      - uses: pulumi/actions@v7
      - uses: actions/download-artifact@v8
        with:
          name: plan
      - run: npm ci
      - run: npx agentcloud-infra apply --stack prod --plan-file plan.json --yes

  drift:
    if: github.event_name == 'schedule'
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
      - uses: pulumi/actions@v7
      - run: npm ci
      - run: npx agentcloud-infra drift --stack prod --markdown >>"$GITHUB_STEP_SUMMARY"
