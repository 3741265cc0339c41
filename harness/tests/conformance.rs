fn main() -> anyhow::Result<std::process::ExitCode> {
    agentcloud_harness::run::main()
}
