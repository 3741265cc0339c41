//! `agentcloud-infra`: runs Pulumi on a project's remote backend, with a plugin that was verified.

mod adopt;
mod arguments;
mod backend;
mod commands;
mod console;
mod events;
mod findings;
mod grants;
mod hints;
mod interrupts;
mod logins;
mod ownership;
mod plugin;
mod progress;
mod project;
mod project_files;
mod prompt;
mod providers;
mod pulumi;
mod report;
mod review;
mod schema;
mod scratch;
mod size_limit;
mod stack;
mod state;
mod steps;
mod values;
mod verification;

use clap::Parser;

use crate::arguments::Arguments;
use crate::report::Report;
use crate::verification::Release;

/// Packaging compiles both in.
fn this_release() -> Release {
    let signer = option_env!("AC_RELEASE_SIGNER").filter(|signer| !signer.is_empty());
    Release { version: agentcloud_release::version!(), signer }
}

#[tokio::main(flavor = "current_thread")]
async fn main() {
    agentcloud_api::ApiMap::set_packaged(option_env!("AC_RELEASE_API_MAP"));
    let version = this_release().version;
    let arguments = Arguments::try_parse().unwrap_or_else(|error| {
        if error.kind() == clap::error::ErrorKind::DisplayVersion {
            println!("{version}");
        } else {
            let _ = error.print();
        }
        // clap would exit with 2, which means drift here.
        std::process::exit(error.use_stderr().into())
    });
    let mut report = Report::new(&arguments);
    let result = tokio::select! {
        biased;
        stopped = interrupts::watch() => stopped,
        result = commands::run(&arguments, this_release(), &mut report) => result,
    };
    // Exits at once, since a prompt may still be waiting for input.
    std::process::exit(report.finish(result));
}
