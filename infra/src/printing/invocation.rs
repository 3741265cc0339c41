//! How the user calls this command, so that a hint names a command that they can run.

use std::fmt;

use super::console::shell_word;

pub const PROGRAM: &str = "agentcloud-infra";
/// The flags of `pulumi up` that `apply` has too.
const FLAGS_OF_APPLY: [&str; 4] = ["--refresh", "--replace", "--target", "--yes"];

/// Its `Display` form is the prefix for suggesting another command on the same stack.
#[derive(Default)]
pub struct Invocation {
    /// With the flags that a further command needs too, such as `--cwd`.
    pub command: String,
    /// Such as ` --stack prod`, or empty.
    pub stack_flag: String,
}

impl fmt::Display for Invocation {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}{}", self.command, self.stack_flag)
    }
}

/// Replaces each command `program rest` with `reword(rest)`. A command is in backticks, or follows `run: ` up to the
/// end of the line.
fn with_commands(message: &str, program: &str, reword: impl Fn(&str) -> String) -> String {
    let mut reworded = String::new();
    let mut unread = message;
    while let Some((before, after)) = unread.split_once(&format!("{program} ")) {
        reworded += before;
        let end = match () {
            _ if before.ends_with('`') => after.find('`'),
            _ if before.ends_with("run: ") => after.find('\n').or(Some(after.len())),
            _ => None,
        };
        match end {
            Some(end) => reworded += &reword(&after[..end]),
            None => reworded += &format!("{program} "),
        }
        unread = &after[end.unwrap_or(0)..];
    }
    reworded + unread
}

impl Invocation {
    /// A command line that runs Pulumi on the stack.
    pub fn pulumi(&self, arguments: &[impl AsRef<str>]) -> String {
        let words: Vec<String> = arguments.iter().map(|word| shell_word(word.as_ref())).collect();
        format!("{self} pulumi -- {}", words.join(" "))
    }

    /// Rewords the `agentcloud-infra` commands in a message.
    pub fn reword_own(&self, message: &str) -> String {
        with_commands(message, PROGRAM, |rest| match rest {
            _ if rest.contains("--stack ") => format!("{} {rest}", self.command),
            _ => format!("{self} {rest}"),
        })
    }

    /// Rewords the `pulumi` and `agentcloud-infra` commands in a message of Pulumi or of the provider.
    pub fn reword(&self, message: &str) -> String {
        let apply_takes = |word: &str| !word.starts_with('-') || FLAGS_OF_APPLY.contains(&word);
        with_commands(&self.reword_own(message), "pulumi", |rest| match rest.strip_prefix("up") {
            Some(flags) if flags.is_empty() || (flags.starts_with(' ') && flags.split(' ').all(apply_takes)) => {
                format!("{self} apply{flags}")
            }
            _ => format!("{self} pulumi -- {rest}"),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hint_names_the_command_that_the_user_ran() {
        let invocation = Invocation { command: "infra".into(), stack_flag: " --stack s".into() };
        for (message, reworded) in [
            ("the next `pulumi up` deploys again", "the next `infra --stack s apply` deploys again"),
            (
                "`pulumi up --refresh` or `pulumi refresh`",
                "`infra --stack s apply --refresh` or `infra --stack s pulumi -- refresh`",
            ),
            ("`pulumi up --parallel 1`", "`infra --stack s pulumi -- up --parallel 1`"),
            ("run: pulumi import T n 'a b'\nor not", "run: infra --stack s pulumi -- import T n 'a b'\nor not"),
            ("`agentcloud-infra init --stack t` makes it", "`infra init --stack t` makes it"),
            ("`agentcloud-infra check-api` shows it", "`infra --stack s check-api` shows it"),
            ("the pulumi up step, `pulumi up", "the pulumi up step, `pulumi up"),
        ] {
            assert_eq!(invocation.reword(message), reworded);
        }
    }
}
