//! The files of a new Pulumi project.

use std::path::Path;

use anyhow::{Result, bail, ensure};
use serde_json::Value;

use super::undo::Undo;
use crate::commands::arguments::Language;
use crate::running::project::{is_in_a_project, own_project_file};

/// With no language, it writes an empty YAML program, and only where there is no project. Returns the files' names.
pub fn write(folder: &Path, language: Option<Language>, undo: &mut Undo) -> Result<Vec<&'static str>> {
    if language.is_none() && is_in_a_project(folder) {
        return Ok(Vec::new());
    }
    if let Some(file) = own_project_file(folder) {
        bail!(
            "{} exists, and --language starts a new project\nhint: leave out --language to add a stack, or pass --cwd NEW_FOLDER",
            file.display()
        );
    }
    undo.create_folder(folder)?;
    let (settings, program) = match language {
        None => ("runtime: yaml\n", None),
        Some(Language::Yaml) => (concat!("runtime: yaml\n\n", include_str!("starters/yaml/program.yaml")), None),
        Some(Language::Python) => {
            ("runtime: python\n", Some(("__main__.py", include_str!("starters/python/__main__.py"))))
        }
        // Without `main`, Pulumi would look for the index.js that `npm init` names. There is no tsconfig.json, as
        // Pulumi picks the settings that fit the TypeScript that it finds.
        Some(Language::Typescript) => {
            ("runtime: nodejs\nmain: index.ts\n", Some(("index.ts", include_str!("starters/typescript/index.ts"))))
        }
    };
    let project_file = format!("name: {}\n{settings}", Value::from(project_name(folder)?));
    let mut files = vec![("Pulumi.yaml", project_file.as_str())];
    files.extend(program);
    for (name, content) in &files {
        let file = folder.join(name);
        ensure!(
            file.symlink_metadata().is_err(),
            "{} exists, and would be written over\nhint: move it, or pass --cwd NEW_FOLDER",
            file.display()
        );
        undo.write(&file, content)?;
    }
    Ok(files.into_iter().map(|(name, _)| name).collect())
}

fn project_name(folder: &Path) -> Result<String> {
    let name = folder.canonicalize()?.file_name().unwrap_or("project".as_ref()).to_string_lossy().into_owned();
    Ok(name.replace(|c: char| !c.is_ascii_alphanumeric() && !"-_.".contains(c), "-"))
}

/// How to install the SDK, unless it is plain that the program will find it.
pub fn sdk_to_install(folder: &Path, language: Language, version: &str) -> Option<String> {
    let has_package = |folder: &Path| folder.join("node_modules/@sl-testing/ac-pulumi").exists();
    match language {
        Language::Yaml => None,
        Language::Typescript if folder.canonicalize().is_ok_and(|folder| folder.ancestors().any(has_package)) => None,
        Language::Typescript => {
            Some(format!("npm init --yes && npm install path/to/sl-testing-ac-pulumi-{version}.tgz"))
        }
        Language::Python => {
            Some("python3 -m venv venv && . venv/bin/activate && pip install path/to/pulumi_agentcloud-*.whl".into())
        }
    }
}
