//! The command line.

use std::path::PathBuf;

use clap::builder::FalseyValueParser;
use clap::{Args, Parser, Subcommand, ValueEnum};

use crate::printing::console::shell_word;
use crate::printing::invocation::{Invocation, PROGRAM};
use crate::printing::report::Format;

/// Plans, applies and adopts an agentcloud project, on the Pulumi backend that the platform names.
#[derive(Parser)]
#[command(
    name = "agentcloud-infra",
    version,
    after_help = "Exit status: 0 success, 1 error, 2 drift or differences, 3 conflicts."
)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    /// The stack [default: the folder's only one; for init, prod]
    #[arg(long, short, global = true)]
    pub stack: Option<String>,
    /// The folder of the Pulumi project, or one inside it
    #[arg(long, short = 'C', global = true, value_name = "FOLDER", default_value = ".")]
    pub cwd: PathBuf,
    /// Print one JSON result on stdout; progress goes to stderr
    #[arg(long, global = true)]
    pub json: bool,
    /// Do not ask before apply, destroy or adopt
    #[arg(long, short, global = true)]
    pub yes: bool,
    /// Let a build with no signer compiled in run its plugin unverified
    #[arg(long, global = true, env = "AC_ALLOW_UNSIGNED", value_parser = FalseyValueParser::new())]
    pub allow_unsigned: bool,
}

#[derive(Subcommand)]
pub enum Command {
    /// Make the stack, and tie it to a project
    Init(InitOptions),
    /// Show what apply would change
    Plan {
        /// Save the plan here
        #[arg(long, value_name = "FILE")]
        plan_file: Option<PathBuf>,
        /// Read the platform first, so that the plan repairs drift
        #[arg(long)]
        refresh: bool,
        /// Print the plan as Markdown, for a pull request
        #[arg(long, conflicts_with = "json")]
        markdown: bool,
        #[command(flatten)]
        targets: TargetOptions,
    },
    /// Make the changes
    Apply(ApplyOptions),
    /// List what was changed outside Pulumi, and change nothing
    Drift {
        /// Also exit with 2 for rules and bindings that were added from outside
        #[arg(long)]
        exclusive: bool,
        /// Print the list as Markdown
        #[arg(long, conflicts_with = "json")]
        markdown: bool,
    },
    /// Delete all that the stack holds
    Destroy,
    /// Print the stack's outputs
    Outputs {
        /// Print secrets as plain text
        #[arg(long)]
        show_secrets: bool,
    },
    /// List what runs in the project, or its deployments, builds, runs, messages, logs or access
    Show(ShowOptions),
    /// Check the config, the credentials, the backend and the plugin, and change nothing
    Validate,
    /// Show the plugin's version, digest and mode
    Status,
    /// Import what the project has and the stack does not hold, and write the program for it
    Adopt(Choice),
    /// Say how the API differs from what is assumed, by reading alone; it needs no stack
    CheckApi {
        /// The agentcloud project
        #[arg(long, value_name = "ID")]
        project_id: String,
    },
    /// Run any Pulumi command on the stack's backend
    Pulumi {
        #[arg(last = true, required = true, value_name = "ARGS")]
        arguments: Vec<String>,
    },
}

#[derive(Args)]
pub struct InitOptions {
    /// The agentcloud project
    #[arg(long, value_name = "ID")]
    pub project_id: String,
    /// Start a new Pulumi project, with a small program that ships a service
    #[arg(long, value_enum)]
    pub language: Option<Language>,
    /// How secrets in state are encrypted, as `pulumi stack init` takes it
    #[arg(long, value_name = "PROVIDER", default_value = "passphrase")]
    pub secrets_provider: String,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Language {
    Typescript,
    Python,
    Yaml,
}

#[derive(Args)]
pub struct ShowOptions {
    #[command(subcommand)]
    pub topic: Option<Topic>,
    /// The most items to show
    #[arg(long, global = true, default_value_t = 100, value_parser = clap::value_parser!(u16).range(1..=10_000))]
    pub limit: u16,
    /// Do not mask the stack's secrets in logs, messages and failure reasons. This needs no passphrase
    #[arg(long, global = true)]
    pub show_secrets: bool,
}

#[derive(Subcommand)]
pub enum Topic {
    /// A service's deployments, newest first
    Deployments {
        /// Its name on the platform, or its ID
        service: String,
    },
    /// An image's versions, newest first
    Builds {
        /// Its name on the platform, or its ID
        image: String,
    },
    /// The runs of a job or an agent, newest first
    Runs {
        /// The name or ID of a job or an agent configuration
        name: String,
        /// List only the runs with this status, such as failed
        #[arg(long)]
        status: Option<String>,
    },
    /// The conversation of an agent's run, oldest first
    Messages {
        /// The run's ID, which `show runs` lists
        run: String,
    },
    /// The log of a service, a job, a machine or an agent configuration, newest first
    Logs {
        /// Its name on the platform, or its ID
        name: String,
        /// Go on printing new lines, oldest first
        #[arg(long, short)]
        follow: bool,
    },
    /// What a subject may do, or who may reach an object
    Access {
        /// A user's ID, `public`, or the name or ID of a service, a job or an agent configuration
        #[arg(required_unless_present = "to")]
        subject: Option<String>,
        /// List who may reach this object, such as a secret or a database
        #[arg(long, value_name = "NAME")]
        to: Option<String>,
    },
}

#[derive(Args)]
pub struct TargetOptions {
    /// Change only this resource or component: its name in the program, or its URN; may be repeated
    #[arg(long, value_name = "RESOURCE")]
    pub target: Vec<String>,
    /// Replace this resource, even if nothing has changed; may be repeated
    #[arg(long, value_name = "RESOURCE")]
    pub replace: Vec<String>,
}

impl TargetOptions {
    pub fn is_empty(&self) -> bool {
        self.target.is_empty() && self.replace.is_empty()
    }
}

#[derive(Args)]
pub struct ApplyOptions {
    /// Make only the changes of this saved plan
    #[arg(long, value_name = "FILE", conflicts_with_all = ["target", "replace"])]
    pub plan_file: Option<PathBuf>,
    /// Read the platform first, and repair drift
    #[arg(long)]
    pub refresh: bool,
    /// Let this database lose its data: its name on the platform or in the program, its URN or its ID; may be repeated
    #[arg(long, value_name = "DATABASE")]
    pub allow_data_loss: Vec<String>,
    #[command(flatten)]
    pub targets: TargetOptions,
}

#[derive(Args)]
pub struct Choice {
    /// Take only these: types such as Database, names or IDs
    #[arg(long, value_name = "TYPE_OR_NAME", value_delimiter = ',')]
    pub only: Vec<String>,
    /// Leave these out
    #[arg(long, value_name = "TYPE_OR_NAME", value_delimiter = ',')]
    pub except: Vec<String>,
}

/// This command, as the user calls it.
fn program() -> String {
    // Outside the project, a bare npx would fetch whichever package has this name.
    let through_npx = format!("npx --no-install {PROGRAM}");
    let path = std::env::var_os("PATH").unwrap_or_default();
    let typed = PathBuf::from(std::env::args_os().next().unwrap_or_default());
    match std::env::split_paths(&path).find(|folder| folder.join(PROGRAM).is_file()) {
        // A package manager puts this folder on PATH only while it runs a command.
        Some(folder) if folder.ends_with("node_modules/.bin") => through_npx,
        None if typed.iter().any(|part| part == "node_modules") => through_npx,
        None if typed.is_relative() => shell_word(&typed.to_string_lossy()),
        _ => PROGRAM.into(),
    }
}

impl Arguments {
    pub fn format(&self) -> Format {
        match self.command {
            _ if self.json => Format::Json,
            Command::Plan { markdown: true, .. } | Command::Drift { markdown: true, .. } => Format::Markdown,
            _ => Format::Text,
        }
    }

    pub fn invocation(&self) -> Invocation {
        let flag = |name: &str, value: Option<&str>| value.map(|value| format!(" {name} {}", shell_word(value)));
        let folder = flag("--cwd", self.cwd.to_str().filter(|folder| *folder != ".")).unwrap_or_default();
        let by_flag = self.allow_unsigned && std::env::args_os().any(|word| word == "--allow-unsigned");
        Invocation {
            command: format!("{}{folder}{}", program(), if by_flag { " --allow-unsigned" } else { "" }),
            stack_flag: flag("--stack", self.stack.as_deref()).unwrap_or_default(),
        }
    }
}

impl Command {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Init(_) => "init",
            Self::Show(_) => "show",
            Self::Plan { .. } => "plan",
            Self::Apply(_) => "apply",
            Self::Drift { .. } => "drift",
            Self::Destroy => "destroy",
            Self::Outputs { .. } => "outputs",
            Self::Validate => "validate",
            Self::Status => "status",
            Self::Adopt(_) => "adopt",
            Self::CheckApi { .. } => "check-api",
            Self::Pulumi { .. } => "pulumi",
        }
    }
}
