fn main() -> std::process::ExitCode {
    agentcloud_provider::plugin::run(agentcloud_protocol::release_version!())
}
