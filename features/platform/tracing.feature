Feature: Tracing

  @tracing
  Rule: Calls and requests are spans in the engine's trace

    Scenario: An update with OpenTelemetry on
      Given a program with every resource
      When I run pulumi up --otel-traces file://{{folder}}/project/trace.json
      Then in the trace "trace.json", each call and each API request is a span below one of the engine's

    @grpc
    Scenario: A collector that is not there does no harm
      Given the environment has {PULUMI_OTEL_EXPORTER_OTLP_ENDPOINT: "{{closed}}"}
      And a program with the sample "db"
      When I call up over gRPC
      Then the platform holds 1 of its databases
