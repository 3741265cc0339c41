name: slack-agent
description: An agent in Slack, with a job and a function service to call.
runtime: python
