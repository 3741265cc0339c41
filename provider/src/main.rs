fn main() -> std::process::ExitCode {
    agentcloud_provider::plugin::run(agentcloud_provider::release_version!())
}
