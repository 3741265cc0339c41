Feature: The way to the API

  Background:
    Given a program:
      """
      db: {Database: {name: orders}}
      """

  @transport
  Rule: Connections are verified, and credentials stay with the API

    @emulated
    Scenario: HTTPS under a private authority
      Given the API is served over HTTPS, certified for "127.0.0.1" by the authority in "ca.pem"
      When I run pulumi up, which fails
      Then the output says "no secure connection*UnknownIssuer*SSL_CERT_FILE"
      And no request is sent
      When the environment has {SSL_CERT_FILE: "{{folder}}/project/ca.pem"}
      And I run pulumi up
      Then the platform holds 1 of its databases

    @grpc
    Scenario: HTTP/2, where the API offers it, with a reply that is lost
      Given the API is served over HTTPS with HTTP/2, certified for "127.0.0.1" by the authority in "ca.pem"
      And the environment has {SSL_CERT_FILE: "{{folder}}/project/ca.pem"}
      And a program with every resource
      And the reply to the create is lost
      When I call up over gRPC
      Then every request has {version: HTTP/2.0}
      And the platform holds exactly what the stack does

    Scenario: HTTPS with a certificate for another host
      Given the API is served over HTTPS, certified for "other.test" by the authority in "ca.pem"
      And the environment has {SSL_CERT_FILE: "{{folder}}/project/ca.pem"}
      When I run pulumi up, which fails
      Then the output says "no secure connection*not valid for name"
      And no request is sent

    @grpc
    Scenario: The server's own certificate says that it is an authority
      Given the API is served over HTTPS, certified for "authority.test" by the authority in "ca.pem"
      And the environment has {SSL_CERT_FILE: "{{folder}}/project/ca.pem"}
      When I call up over gRPC, which fails with Unavailable
      Then the output says "hint: the server presents a certificate authority's own certificate (CA:TRUE)"

    @grpc
    Scenario: An SSL_CERT_FILE that holds no certificate
      Given the API is served over HTTPS, certified for "127.0.0.1" by the authority in "ca.pem"
      And the file "ca.pem" holds "not a certificate"
      And the environment has {SSL_CERT_FILE: "{{folder}}/project/ca.pem"}
      When I call up over gRPC, which fails with InvalidArgument
      Then the output says "SSL_CERT_FILE (*ca.pem) holds no PEM certificate"

    @grpc
    Scenario: Through a proxy, with one warning about plain HTTP
      Given the environment has {AC_API_URL: "http://api.agentcloud.test", HTTP_PROXY: "{{api}}"}
      When I call up over gRPC
      Then every request has {host: api.agentcloud.test}
      And the output has "warning: http://api.agentcloud.test is plain HTTP" once

    @grpc
    Scenario Outline: Through an <kind> proxy that demands a password, to <api>
      Given the API is served over <api>, certified for "api.agentcloud.test" by the authority in "ca.pem"
      And only a proxy with a password leads to the API<also>
      And the environment has {SSL_CERT_FILE: "{{folder}}/project/ca.pem", HTTPS_PROXY: "<kind>://user:hush-wrong@{{proxy}}"}
      When I call up over gRPC, which fails with Unavailable
      Then the output says "cannot connect to https://api.agentcloud.test through the proxy <kind>://{{proxy}}: *proxy authorization required"
      When the environment has {HTTPS_PROXY: "<kind>://user:hush-p%40ss@{{proxy}}"}
      And I call up over gRPC
      Then every request has {host: api.agentcloud.test, version: <version>}

      Examples:
        | kind  | api               | version  | also                                               |
        | http  | HTTPS             | HTTP/1.1 |                                                    |
        | http  | HTTPS with HTTP/2 | HTTP/2.0 |                                                    |
        | https | HTTPS             | HTTP/1.1 | , and speaks HTTPS under the authority in "ca.pem" |

    @grpc
    Scenario: Through a proxy that demands a password, to plain HTTP
      Given only a proxy with a password leads to the API
      And the environment has {all_proxy: "{{proxy}}"}
      When I call up over gRPC, which fails
      Then the output says "the server answered 407"
      When the environment has {all_proxy: "user:hush-p%40ss@{{proxy}}"}
      And I call up over gRPC
      Then the platform holds 1 of its databases

    @grpc
    Scenario: A SOCKS proxy is refused, not bypassed
      Given the environment has {AC_API_URL: "http://api.agentcloud.test", ALL_PROXY: "socks5://user:hush-socks@{{closed_address}}"}
      When I call up over gRPC, which fails with InvalidArgument
      Then the output says "a socks5 proxy is not supported*NO_PROXY"
      And no request is sent

    @grpc
    Scenario Outline: Loopback is reached without the proxy in <variable>, and gets no warning
      Given another server is listening
      And the environment has {<variable>: "{{elsewhere}}"}
      When I call up over gRPC
      Then the other server has had no request
      And the output does not say "warning"

      Examples:
        | variable   |
        | HTTP_PROXY |
        | all_proxy  |

    @grpc
    Scenario: A redirect is followed only within the origin
      Given another server is listening
      And the API redirects the request to "{{elsewhere}}/v1/projects/prj_demo/databases" with 307
      When I call up over gRPC, which fails
      Then the output says "307, a redirect that is not followed"
      And the other server has had no request
      When the API redirects the request to "/v1/projects/prj_demo/databases" with 308
      And I call up over gRPC
      Then the platform holds 1 of its databases
