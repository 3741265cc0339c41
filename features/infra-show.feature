@own-build
Feature: agentcloud-infra shows what the platform has, with no program to write

  Background:
    Given the file "Pulumi.yaml" holds "name: shop\nruntime: yaml\n"
    And the file "Pulumi.prod.yaml" holds "config: {'agentcloud:projectId': prj_demo}"
    And the environment has {AC_ALLOW_UNSIGNED: 1}
    And old deployments stay healthy
    And lists ignore their filters
    And the page size is 2
    And the platform has "image" among the images: {name: shop, source_type: registry, registry_ref: "registry.test/shop:2"}
    And the platform has "web" among the services: {name: web, type: web}

  @infra-show
  Rule: show lists deployments, builds, runs and logs, newest first, and only reads

    Scenario: Which deployment runs, what it was built from, and why another failed
      Given the platform has "version" among the image-versions: {image_id: "{{image}}", status: ready}
      And the platform has "old" among the service-deployments: {service_id: "{{web}}", image_version_id: "{{version}}"}
      And the platform has "good" among the service-deployments: {service_id: "{{web}}", image_version_id: "{{version}}"}
      And the platform has "bad" among the service-deployments: {service_id: "{{web}}", image_version_id: "{{version}}"}
      And someone changes "bad" to have {status: failed, failure_reason: "no answer\non port 80"}
      When I run agentcloud-infra show deployments web
      Then the output says "{{bad}}  failed *shop   registry.test/shop:2  no answer\non port 80*{{good}}  healthy  yes*{{old}}"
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
      When I run agentcloud-infra show runs web --json
      Then the result has {items: [{runId: "{{run}}", status: failed}, {status: completed}]}
      When I run agentcloud-infra show logs web, which fails with 1
      Then the output says "several objects go by web*{{web}} (service), {{job}} (job)"
      When I run agentcloud-infra show deployments we, which fails with 1
      Then the output says "prj_demo has no service with the name or ID we*it has web"

    Scenario: Logs, once and as they come
      Given the platform has 2 more logs: {resource_type: service, resource_id: "{{web}}", timestamp: "2099-01-01T00:00:0{{n}}Z", message: "line {{n}}"}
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
