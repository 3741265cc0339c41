Feature: An API map in the package

  @packaged-map @own-build
  Rule: A team ships its map once, inside the package

    Scenario: With none, status names the built-in map
      When I run agentcloud-infra status --allow-unsigned
      Then the output says "API map: built in"

    @npm
    Scenario: The plugin and the infra command use it, and AC_API_MAP overrides single entries
      Given the next release is packed
      And a Node program that makes a database
      And I install it with npm
      When I run `npx agentcloud-infra status --allow-unsigned`
      Then the output says "API map: packaged with this release"
      When I run pulumi up
      Then some request has {path: "*/databases", query: limit=37}
      When the map is "paging.page_size = 41"
      And I run `npx agentcloud-infra status --allow-unsigned`
      Then the output says "API map: AC_API_MAP (*api-map.toml), over the one packaged with this release"
      When I run `npx agentcloud-infra check-api --project-id prj_demo`
      Then some request has {query: limit=41}
      And no request has {path: "*/databases", query: "name=*"}
