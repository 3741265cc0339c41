use agentcloud_provider::plugin::{Release, run};

fn main() -> std::process::ExitCode {
    run(Release { version: agentcloud_release::version!(), schema_fields: option_env!("AC_RELEASE_SCHEMA_FIELDS") })
}
