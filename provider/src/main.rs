use agentcloud_provider::plugin::{Release, run};

fn main() -> std::process::ExitCode {
    agentcloud_api::ApiMap::set_packaged(option_env!("AC_RELEASE_API_MAP"));
    run(Release { version: agentcloud_release::version!(), schema_fields: option_env!("AC_RELEASE_SCHEMA_FIELDS") })
}
