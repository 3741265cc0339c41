//! `agentcloud-infra`: runs Pulumi on a project's remote backend, with a plugin that was verified.
//!
//! Each folder uses only those after it: `commands`, `checks`, `running`, `printing`, `reading`.

mod checks;
mod commands;
mod printing;
mod reading;
mod running;

use clap::Parser;

use crate::commands::arguments::Arguments;
use crate::printing::report::Report;
use crate::running::interrupts;
use crate::running::verification::Release;

/// The version and the signer are set at compile time, by packaging.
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
    let mut report = Report::new(arguments.command.name(), arguments.format(), arguments.invocation());
    let result = tokio::select! {
        biased;
        stopped = interrupts::watch() => stopped,
        result = commands::run(&arguments, this_release(), &mut report) => result,
    };
    // Exits at once, since a prompt may still be waiting for input.
    std::process::exit(report.finish(result));
}
