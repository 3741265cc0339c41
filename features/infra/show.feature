@own-build
Feature: agentcloud-infra shows what the platform has, with no program to write

  Background:
    Given the platform names a file backend
    And the file "Pulumi.yaml" holds "name: shop\nruntime: yaml\n"
    And the file "Pulumi.prod.yaml" holds "config: {'agentcloud:projectId': prj_demo}"
    And old deployments stay healthy
    And lists ignore their filters
    And the page size is 2
    And the platform has "image" among the images: {name: shop, source_type: registry, registry_ref: "registry.test/shop:2"}
    And the platform has "web" among the services: {name: web, type: web}

  @infra-show
  Rule: show lists deployments, builds, runs and logs, newest first, and only reads

    Scenario: Which deployment runs, what it was built from, and why another failed
      Given I run agentcloud-infra init --project-id prj_demo
      And the platform has "version" among the image-versions: {image_id: "{{image}}", status: ready}
      And the platform has "old" among the service-deployments: {service_id: "{{web}}", image_version_id: "{{version}}"}
      And the platform has "good" among the service-deployments: {service_id: "{{web}}", image_version_id: "{{version}}"}
      And the platform has "bad" among the service-deployments: {service_id: "{{web}}", image_version_id: "{{version}}"}
      And someone changes "bad" to have {status: failed, failure_reason: "no answer\non port 80"}
      When I run agentcloud-infra show deployments web
      Then the output says "{{bad}}  failed *shop   registry.test/shop:2  service web  no answer\non port 80*{{good}}  healthy  yes*{{old}}"
      And no write is sent
      When I run agentcloud-infra show deployments {{web}} --json
      Then the result has {truncated: false, items: [{deploymentId: "{{bad}}", runs: false, failureReason: "no answer*"}, {runs: true}, {status: healthy, runs: false}]}
      When I run agentcloud-infra show deployments prj_demo/service/{{web}} --limit 1 --json
      Then the result has {truncated: true, items: [{deploymentId: "{{bad}}"}]}

      Given someone changes "image" to have {registry_ref: "registry.test/shop:3"}
      And the platform has "broken" among the image-versions: {image_id: "{{image}}", status: failed, failure_reason: no such tag}
      When I run agentcloud-infra show builds shop --json
      Then the result has {items: [{failureReason: no such tag, source: "registry.test/shop:3", runsIn: []}, {imageVersionId: "{{version}}", source: "registry.test/shop:2", runsIn: [web]}, {}]}
      And no write is sent

      Given the API has the quirks [{drops_field: [image-versions, source]}]
      When I run agentcloud-infra show builds shop --limit 2 --json
      Then the result has {items: [{source: "registry.test/shop:3"}, {source: null}]}

    Scenario: Runs, and names that fit nothing or too much
      Given the platform has "job" among the jobs: {name: web, image_version_id: imgv_ba5eba5eba5eba5e, command: [report]}
      And the platform has "run" among the job-runs: {job_id: "{{job}}", status: failed}
      And the platform has "agent" among the agent-configurations: {name: web, provider: claude}
      When I run agentcloud-infra show runs web --json
      Then the result has {items: [{runId: "{{run}}", status: failed}, {status: completed}]}
      And the output says "these are the job's runs*{{agent}}"
      When I run agentcloud-infra show logs web, which fails with 1
      Then the output says "several objects are named web*{{web}} (service), {{job}} (job), {{agent}} (agent)"
      When I run agentcloud-infra show deployments we, which fails with 1
      Then the output says "prj_demo has no service with the name or ID we*it has web"

    Scenario: Logs, once and as they come
      Given I run agentcloud-infra init --project-id prj_demo
      And the platform has 2 more logs: {resource_type: service, resource_id: "{{web}}", timestamp: "2099-01-01T00:00:0{{n}}Z", message: "line {{n}}"}
      When I run agentcloud-infra show logs web --json
      Then the result has {items: [{message: line 2}, {message: line 1}, {message: created}]}
      When I start agentcloud-infra show logs web --follow --limit 1
      And the command has printed "line 2"
      And the platform has 2 more logs: {resource_type: service, resource_id: "{{web}}", timestamp: "2099-01-01T00:00:1{{n}}Z", message: "later {{n}}"}
      And the command has printed "later 2"
      And I press Ctrl-C
      Then the command ends, which fails with 1
      And the output says "line 2*later 1*later 2"
      And the output has "line 2" once
      And the output does not say "line 1"
      And no write is sent

  @infra-overview @infra-agents
  Rule: show gives an overview of the project, and leads from there to an agent's runs and messages

    @passphrase @waive-empty-preview:show-changes-nothing
    Scenario: A failed run is followed from the overview to its conversation, with the stack's secrets masked
      Given the platform has "version" among the image-versions: {image_id: "{{image}}", status: ready}
      And the platform has "release" among the service-deployments: {service_id: "{{web}}", image_version_id: "{{version}}"}
      And the platform has "box" among the machines: {name: box}
      And a program:
        """
        agent: {AgentConfiguration: {name: support, provider: claude, imageVersionId: "{{version}}"}}
        job: {Job: {name: digest, imageVersionId: "{{version}}", command: [digest]}}
        db: {Database: {name: orders}}
        key: {Secret: {key: KEY, value: hush-in-state}}
        """
      And I run agentcloud-infra init --project-id prj_demo
      And I run agentcloud-infra pulumi -- config set --secret login hush-in-config
      And I run agentcloud-infra apply --yes
      And the platform has "run" among the agent-runs: {agent_configuration_id: "{{agent}}", agent_id: agent_1, status: failed}
      And the platform has "question" among the messages: {run_id: "{{run}}", agent_id: agent_1, role: user, content: "Refund\norder 7"}
      And the platform has "answer" among the messages: {run_id: "{{run}}", agent_id: agent_1, role: assistant, content: "I tried hush-in-state\e[2J"}
      When I run agentcloud-infra show
      Then the output says "service *web *{{web}} *no *{{version}} *registry.test/shop:2 *https://svc-*agent *support *yes *last run failed *{{version}}"
      When I run agentcloud-infra show --json
      Then the result has {items: [{type: service, inStack: false}, {type: agent, lastRun: {runId: "{{run}}", status: failed}, source: "registry.test/shop:2"}, {name: digest, status: last run completed}, {name: box, status: running}, {name: orders, status: ready, inStack: true}]}
      And no write is sent
      When I run agentcloud-infra show runs support --status failed
      Then the output says "{{run}}  failed  agent_1"
      And the output does not say "completed"
      When I run agentcloud-infra show messages {{run}}
      Then the output says "user*    Refund*    order 7*assistant*    I tried [secret]\u{1b}[2J"
      When I run agentcloud-infra show messages {{run}} --limit 1 --json
      Then the result has {truncated: true, items: [{messageId: "{{answer}}", role: assistant, content: "I tried [secret]*"}]}
      When I run agentcloud-infra show messages support, which fails with 1
      Then the output says "no agent in prj_demo has a run with the ID support*show runs AGENT"
      Given the platform has "broken" among the image-versions: {image_id: "{{image}}", status: failed, failure_reason: hush-in-config was refused}
      When I run agentcloud-infra show builds shop
      Then the output says "{{broken}}*[secret] was refused*{{version}}*service web, agent support, job digest"

      Given the platform has "line" among the logs: {resource_type: service, resource_id: "{{web}}", timestamp: "2099-01-01T00:00:00Z", message: "key=hush-in-state login=hush-in-config"}
      When I run agentcloud-infra show logs web
      Then the output says "key=[secret] login=[secret]"
      When I start agentcloud-infra show logs web --follow --json
      And the command has printed "key=[secret] login=[secret]"
      And I press Ctrl-C
      Then the command ends, which fails with 1
      When the environment has {PULUMI_CONFIG_PASSPHRASE: null}
      And I run agentcloud-infra show logs web, which fails with 1
      Then the output says "may contain the stack's secrets*passphrase*hint: to print it unmasked, add --show-secrets"
      When I run agentcloud-infra show logs web --show-secrets
      Then the output says "key=hush"
