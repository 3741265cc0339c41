//! The files of a new Pulumi project.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

use super::undo::Undo;
use crate::commands::arguments::Language;
use crate::running::project::{is_in_a_project, own_project_file};
use crate::running::pulumi::Pulumi;

/// A project's name is its config namespace, and these namespaces are in use.
const TAKEN_NAMES: [&str; 3] = ["agentcloud", "agentcloud-infra", "pulumi"];
/// Must match `starters/python/requirements.txt`.
pub const PYTHON_SDK: &str = "sdks/agentcloud";

/// A file's name and content.
type File = (&'static str, &'static str);

struct Starter {
    /// The part of `Pulumi.yaml` that follows the project's name.
    settings: &'static str,
    program: &'static [File],
    /// Files that are written only if they do not exist yet.
    defaults: &'static [File],
}

const EMPTY: Starter = Starter { settings: "runtime: yaml\n", program: &[], defaults: &[] };
const YAML: Starter =
    Starter { settings: concat!("runtime: yaml\n\n", include_str!("starters/yaml/program.yaml")), ..EMPTY };
const PYTHON: Starter = Starter {
    // With no toolchain named, Pulumi would go by a uv.lock or a poetry.lock in any folder above.
    settings: "runtime:\n  name: python\n  options:\n    toolchain: pip\n    virtualenv: venv\n",
    program: &[
        ("__main__.py", include_str!("starters/python/__main__.py")),
        ("requirements.txt", include_str!("starters/python/requirements.txt")),
    ],
    defaults: &[(".gitignore", "venv/\nnode_modules/\n__pycache__/\n*.egg-info/\nsdks/*/build/\n")],
};
const TYPESCRIPT: Starter = Starter {
    // Without `main`, Pulumi would look for the index.js that `npm init` names.
    settings: "runtime: nodejs\nmain: index.ts\n",
    program: &[("index.ts", include_str!("starters/typescript/index.ts"))],
    // The settings also suit Pulumi's own TypeScript 3.8, so the program runs before a newer one is installed.
    defaults: &[
        ("tsconfig.json", include_str!("starters/typescript/tsconfig.json")),
        (".gitignore", "node_modules/\n"),
    ],
};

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
    let starter = match language {
        None => EMPTY,
        Some(Language::Yaml) => YAML,
        Some(Language::Python) => PYTHON,
        Some(Language::Typescript) => TYPESCRIPT,
    };
    let project_file = format!("name: {}\n{}", Value::from(project_name(folder)?), starter.settings);
    let mut files = vec![("Pulumi.yaml", project_file.as_str())];
    files.extend(starter.program);
    files.extend(starter.defaults.iter().filter(|(name, _)| folder.join(name).symlink_metadata().is_err()));
    for (name, content) in &files {
        let file = folder.join(name);
        ensure_free(&file)?;
        undo.write(&file, content)?;
    }
    Ok(files.into_iter().map(|(name, _)| name).collect())
}

/// The SDK is generated from the plugin, so it needs no wheel and has the plugin's version.
pub async fn write_python_sdk(folder: &Path, plugin: &Path, pulumi: &Pulumi<'_>, undo: &mut Undo) -> Result<()> {
    let sdk = folder.join(PYTHON_SDK);
    ensure_free(&sdk)?;
    let generated = pulumi.scratch.subfolder("sdk")?;
    let out = format!("--out={}", generated.display());
    pulumi.capture(&["package", "gen-sdk", &plugin.to_string_lossy(), "--language=python", &out]).await?;
    undo.copy_folder(&generated.join("python"), &sdk).context("cannot write the Python SDK")
}

fn ensure_free(path: &Path) -> Result<()> {
    ensure!(
        path.symlink_metadata().is_err(),
        "{} exists, and would be written over\nhint: move it, or pass --cwd NEW_FOLDER",
        path.display()
    );
    Ok(())
}

fn project_name(folder: &Path) -> Result<String> {
    let name = folder.canonicalize()?.file_name().unwrap_or("project".as_ref()).to_string_lossy().into_owned();
    let name = name.replace(|c: char| !c.is_ascii_alphanumeric() && !"-_.".contains(c), "-");
    Ok(if TAKEN_NAMES.contains(&name.as_str()) { format!("{name}-project") } else { name })
}
