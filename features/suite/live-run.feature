@own-build
Feature: Running the suite against another API

  @real-platform
  Rule: The portable scenarios can meet an API that the suite does not control

    Scenario: One that fits the description
      When I run the scenario "Every resource, from the first preview to destroy" against a separately started API where deployments take 20 ms
      Then the output says "No route or field differs from openapi.yaml"
      And the file "report/rules.md" says "| Every resource, from the first preview to destroy | passed | not run |"
      And the file "report/junit.xml" says "tests="1" errors="0" failures="0""
      And the result has {wasWrittenTo: true, objectsLeft: 0}

    Scenario: One with a field renamed, where the scenario stops halfway
      When I run the scenario "Each type has its own" against a separately started API where replies have "url" in place of service_url; deployments fail, which fails
      Then the output says "| POST /v1/projects/{projectId}/services | reply service_url | is missing |"
      And the output says "| POST /v1/projects/{projectId}/services | reply url | is not described |"
      And the file "report/rules.md" says "| Each type has its own (gRPC) | **failed** |"
      And the file "report/junit.xml" says "tests="1" errors="0" failures="1""
      And the result has {wasWrittenTo: true, objectsLeft: 0}

    Scenario: One in another dialect, under its map
      Given the map is the one for offset
      When I run the scenario "Every resource, from the first preview to destroy" against a separately started API where the API speaks the dialect offset; deployments take 20 ms
      Then the output says "No route or field differs from openapi.yaml"
      And the file "report/junit.xml" says "tests="1" errors="0" failures="0""
      And the result has {wasWrittenTo: true, objectsLeft: 0}

    Scenario: One that stops halfway, under a map with a wrong entry, where deletes are only accepted
      Given the map is the one for camel
      And I replace "service_url = "url"" with "service_url = "link"" in "{{folder}}/api-map.toml"
      When I run the scenario "Each type has its own" against a separately started API where the API speaks the dialect camel; deletes are only accepted, and take 100 ms; replies to writes have no body; deployments fail, which fails
      Then the output says "| GET /v1/projects/{projectId}/services | reply items.service_url | is missing |"
      And the file "report/rules.md" says "| Each type has its own (gRPC) | **failed** |"
      And the output does not say "by hand"
      And the result has {wasWrittenTo: true, objectsLeft: 0}
