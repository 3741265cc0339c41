Feature: Success needs evidence

  @list-evidence
  Rule: Only a whole list proves that something is absent

    Background:
      Given a program with the sample "role"
      And a program with 30 copies of:
        """
        b{{n}}: {ProjectRoleBinding: {roleId: "${role.id}", subjectType: user, subjectId: "usr_{{n}}"}}
        """

    Scenario: The cursor has another name, pages hold 20, and filters are ignored
      Given it is deployed
      And the platform has "theirs" among the secrets: {key: THEIRS, value: hush-theirs}
      And the platform has 20 more secrets: {key: "K{{n}}", value: hush-other}
      And the page size is 20
      And lists ignore their filters
      And the API has the quirks [renames_cursor]
      When I run pulumi refresh, which fails
      Then the output says "is not the whole list*a cursor at /nextCursor*replies.next_cursor = "/nextCursor""
      And the stack holds 31 resources
      When the program also has:
        """
        ours: {Secret: {key: THEIRS, value: hush-ours}}
        """
      And I run pulumi up, which fails
      Then the platform's "theirs" has {value: hush-theirs}

    @grpc
    Scenario Outline: A last page has <sign>
      Given it is deployed
      And the API has the fault {path: role-bindings, forever: true, status: 200, <reply>}
      When I call refresh over gRPC, which fails
      Then the output says "is not the whole list*<entry>"
      And the stack holds 31 resources

      Examples:
        | sign            | reply                                                                 | entry               |
        | a Link header   | body: {items: []}, headers: {link: '<?page=2>; rel="next"'}           | paging.link = true  |
        | has_more        | body: {items: [], has_more: true}                                     | replies.next_cursor |
        | a greater total | body: {items: [{id: b, role_id: r, subject_type: public}], total: 30} | replies.next_cursor |

    @grpc
    Scenario: A page that is exactly full, where the API pages in silence
      Given it is deployed
      And the platform has 100 more role-bindings: {role_id: "{{role}}", subject_type: user, subject_id: "other_{{n}}"}
      And the API has the quirks [pages_in_silence]
      When I call refresh over gRPC, which fails
      Then the output says "as many rows as were asked for, and a shorter page shows no cursor either"
      And the stack holds 31 resources

    @grpc
    Scenario: A page that is exactly full, where the API only leaves an empty cursor out
      Given it is deployed
      And the platform has 71 more role-bindings: {role_id: "{{role}}", subject_type: user, subject_id: "other_{{n}}"}
      And someone deletes "b1"
      And the API has the quirks [terse]
      When I call refresh over gRPC
      Then the stack no longer holds "b1"

  @status-evidence
  Rule: Work succeeds only on a status that says so

    Scenario: The status has another name, and the database has failed
      Given the API has the quirks [{renames_field: [databases, status]}]
      And provisioning fails
      And a program with the sample "db"
      When I run pulumi up, which fails
      Then the output says "has no status for database {{db}}*fields.status"
      When I run pulumi up --refresh, which fails

    @grpc
    Scenario: The map says that it has none
      Given the API has the quirks [{drops_field: [databases, status]}]
      And the map is "collections.databases.fields.status = ''"
      And a program with the sample "db"
      When I call up over gRPC
      Then the output does not say "warning"

    @grpc
    Scenario: An unknown word is waited on, until a known one follows
      Given the API has the quirks [{renames_status: provisioning}, {renames_status: building}, names_unfinished_build]
      And provisioning takes 100 ms
      And builds take 100 ms
      And builds fail
      And a program with the sample "db"
      And a program with the sample "image"
      When I call up over gRPC, which fails
      Then the output says "warning: database {{db}} is provisioning_renamed, which is not known as success or as work"
      And the stack's "db" has {status: ready}
      And the output says "is building_renamed, which is not known as success or as work*has failed: a build step exited"

    @grpc
    Scenario Outline: A <what> that goes from one unknown word to another fails after a minute
      # At this scale a minute is 0.6 s.
      Given the environment has {AC_WAIT_SCALE: 0.01}
      And the API has the quirks [{renames_status: <first word>}]
      And <work>
      And failed work is called unhealthy
      And <time> 100 ms
      And a program with the sample "<sample>"
      When I call up over gRPC, which fails with FailedPrecondition
      Then the output says "<what> * is unhealthy, which the API map does not know*hint: *failed in [statuses]"
      And it has waited at least 700 ms

      Examples:
        | what       | sample     | first word   | work               | time               |
        | database   | db         | provisioning | provisioning fails | provisioning takes |
        | build      | image      | building     | builds fail        | builds take        |
        | deployment | deployment | deploying    | deployments fail   | deployments take   |

    @grpc
    Scenario: A deployment that is rolled back fails at once
      Given deployments fail
      And failed work is called rolled_back
      And a program with the sample "deployment"
      When I call up over gRPC, which fails with FailedPrecondition
      Then the output says "is rolled_back"

    @grpc
    Scenario: Times are milliseconds, and a rollback deploys
      Given the API has the quirks [counts_milliseconds]
      And old deployments stay healthy
      And lists start with the oldest
      And a program with the sample "deployment"
      And it is deployed
      When I set "deployment.imageVersionId" to imgv_ba5eba5eba5eba5e
      And I call up over gRPC
      And I set "deployment.imageVersionId" to "${image.latestVersionId}"
      And I call up over gRPC
      Then the platform is as the program says

    @grpc
    Scenario: A time that cannot be read is an error where the order matters
      Given the API has the fault {status: 200, body: {items: [{id: a, job_id: j, created_at: yesterday}, {id: b, job_id: j, created_at: today}]}}
      When I call Invoke on jobRuns with {}, which fails
      Then the output says "`created_at` cannot be read as a time*fields.created_at in [collections.job-runs]"

    @grpc
    Scenario: An image names no latest version, and an import finds it among the versions
      Given the API has the quirks [{drops_field: [images, latest_version_id]}]
      And a program with the sample "image"
      And it is deployed
      And I note "{{image.latestVersionId}}" as "built"
      When I call import over gRPC
      Then the stack's "image" has {latestVersionId: "{{built}}"}

  @reply-evidence
  Rule: A reply counts only for what it is

    Background:
      Given a program:
        """
        db: {Database: {name: Orders}}
        """

    Scenario: A delete is refused with a 200 and an error code
      Given it is deployed
      And the API refuses the delete with 200 protected: "not this one"
      When I run pulumi destroy, which fails
      Then the output says "the API answered 200 protected: not this one"
      And the stack holds 1 resource

    @grpc
    Scenario Outline: The reply to a create is <what>
      Given the API has the fault {method: POST, after_write: true, <reply>}
      When I call up over gRPC
      Then the platform is as the program says

      Examples:
        | what                           | reply                                                        |
        | a ticket                       | status: 202, body: {id: op_1, status: pending}               |
        | a ticket that repeats the name | status: 202, body: {id: op_1, name: Orders, status: running} |
        | wrapped                        | status: 201, body: {database: {id: db_1, name: Orders}}      |

    @grpc
    Scenario: Names are stored in lower case, and the reply to a create is lost
      Given the API has the quirks [lowers_case]
      And the reply to the create is lost
      When I call up over gRPC
      Then the platform holds exactly what the stack does

    @grpc
    Scenario: One that was there before, in lower case, is not taken for ours
      Given the API has the quirks [lowers_case]
      And the platform has "theirs" among the databases: {name: orders}
      And the reply to the create is lost
      When I call up over gRPC, which fails
      And I call destroy over gRPC
      Then the platform holds 1 of its databases

    @grpc
    Scenario: What is gone answers 410
      Given it is deployed
      And someone deletes "db"
      And the API has the quirks [{says_missing_with: [410, gone]}]
      When I call destroy over gRPC
      Then the stack holds 0 resources

    @grpc
    Scenario: What is gone answers 400, with a code that the map has to list
      Given it is deployed
      And someone deletes "db"
      And the API has the quirks [{says_missing_with: [400, no_such_object]}]
      When I call destroy over gRPC, which fails
      Then the output says "errors.not_found"
      When the map is "errors.not_found = ['no_such_object']"
      And I call destroy over gRPC
      Then the stack holds 0 resources

    @grpc
    Scenario: There is no route for one object, but the list has it
      Given it is deployed
      And the API refuses every read of one of the databases with 404 route_not_found
      When I call refresh over gRPC
      Then the stack holds 1 resource

    @grpc
    Scenario: Log lines have no ID and do not say whose they are
      Given a program with the sample "service"
      And it is deployed
      And the API has the quirks [{drops_field: [logs, id]}, {drops_field: [logs, resource_type]}]
      When I call Invoke on logs with {resourceType: service, resourceId: "{{service}}"}
      Then the result has {items: [{logId: "", resourceType: service, message: created}]}

    @grpc
    Scenario: A filter on a field that no item has is an error, and not an empty list
      Given a program with the sample "agent"
      And it is deployed
      And the API has the quirks [{renames_field: [agent-runs, status]}]
      When I call Invoke on agentRuns with {status: completed}, which fails
      Then the output says "lists no item with `status`*fields.status in [collections.agent-runs]"
