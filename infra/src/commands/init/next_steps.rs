//! The commands that `init` says to run next. Each works as it is printed, in the folder where `init` was run.

use std::path::Path;

use crate::commands::arguments::Language;
use crate::printing::console::shell_word;
use crate::printing::invocation::Invocation;

/// Without a TypeScript in the project, Pulumi falls back to version 3.8.
const INSTALL_TYPESCRIPT: &str = "npm install --save-dev typescript@5 @types/node@20";
const INSTALL_PYTHON_PACKAGES: &str = "python3 -m venv venv && venv/bin/pip install -r requirements.txt";

pub fn list(folder: &Path, language: Option<Language>, version: &str, invocation: &Invocation) -> Vec<String> {
    let install = language.and_then(|language| installation(folder, language, version));
    let install = install.map(|line| match folder == Path::new(".") {
        true => line,
        // With `./` in front, `cd` takes no name for a flag, and does not search CDPATH.
        false => format!("(cd {} && {line})", shell_word(&Path::new(".").join(folder).to_string_lossy())),
    });
    let commands = if language.is_some() { ["apply", "show deployments web"] } else { ["plan", "adopt"] };
    install.into_iter().chain(commands.map(|command| format!("{invocation} {command}"))).collect()
}

fn installation(folder: &Path, language: Language, version: &str) -> Option<String> {
    let has_package = |folder: &Path| folder.join("node_modules/@sl-testing/ac-pulumi").exists();
    match language {
        Language::Yaml => None,
        Language::Python => Some(INSTALL_PYTHON_PACKAGES.into()),
        Language::Typescript if folder.canonicalize().is_ok_and(|folder| folder.ancestors().any(has_package)) => {
            Some(INSTALL_TYPESCRIPT.into())
        }
        Language::Typescript => Some(format!(
            "npm init --yes && npm install path/to/sl-testing-ac-pulumi-{version}.tgz && {INSTALL_TYPESCRIPT}"
        )),
    }
}
