//! The project's program, and how declarations become part of it.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

use super::declarations::Declaration;
use super::{python, typescript, yaml};
use crate::printing::console::shell_word;
use crate::running::project::Project;
use crate::running::stack_names::short_name;
use crate::running::verification::{self, PLUGIN};

#[derive(Clone, Copy, PartialEq)]
pub enum Language {
    Yaml,
    TypeScript,
    Python,
}

pub struct Program {
    pub language: Language,
    /// The file that Pulumi runs.
    entry: PathBuf,
    /// The adopting stack's name, if other stacks share this program.
    only_for: Option<String>,
}

#[derive(Default, serde::Deserialize)]
struct Manifest {
    main: Option<String>,
    r#type: Option<String>,
}

fn manifest(folder: &Path) -> Manifest {
    let bytes = fs::read(folder.join("package.json")).unwrap_or_default();
    serde_json::from_str(&encoding_rs::UTF_8.decode(&bytes).0).unwrap_or_default()
}

/// Node goes by the nearest `package.json`, in the file's folder or above it.
fn is_es_module(file: &Path) -> bool {
    let package = file.ancestors().find(|folder| folder.join("package.json").is_file());
    package.is_some_and(|folder| manifest(folder).r#type.as_deref() == Some("module"))
}

impl Program {
    /// Fails now if the program could not be added to later.
    pub fn locate(project: &Project, stack: &str) -> Result<Self> {
        let main = project.folder.join(project.settings.main.as_deref().unwrap_or_default());
        let entry = |default: &str| if main.is_file() { main.clone() } else { main.join(default) };
        let (language, entry) = match project.settings.runtime() {
            "yaml" => {
                let own_file = ["Main.json", "Main.yaml"].map(entry).into_iter().find(|file| file.exists());
                (Language::Yaml, own_file.unwrap_or(project.file.clone()))
            }
            "python" => (Language::Python, entry("__main__.py")),
            "nodejs" | "bun" => (Language::TypeScript, entry(manifest(&main).main.as_deref().unwrap_or("index.ts"))),
            other => bail!(
                "adopt writes YAML, TypeScript and Python, not {other}\nhint: use `agentcloud-infra pulumi -- import`"
            ),
        };
        fs::OpenOptions::new()
            .append(true)
            .open(&entry)
            .with_context(|| format!("cannot write to {}", entry.display()))?;
        let source = fs::read_to_string(&entry).with_context(|| format!("cannot read {}", entry.display()))?;
        let stack = short_name(stack);
        let others: Vec<String> = project.stacks().into_iter().filter(|other| other != stack).collect();
        let extension = entry.extension().unwrap_or_default();
        match language {
            Language::Yaml => {
                ensure!(
                    extension != "json",
                    "{} is JSON, and adopt writes only YAML, TypeScript and Python",
                    entry.display()
                );
                ensure!(
                    others.is_empty(),
                    "a YAML program cannot declare a resource for one stack alone, and this one also serves {}\n\
                     hint: copy the project into a new folder, move Pulumi.{stack}.{} there, and adopt there",
                    others.join(", "),
                    project.extension
                );
                yaml::insert_resources(&source, &["adopt-probe: {}".into()])?;
            }
            Language::TypeScript => ensure!(extension == "ts", "{} is not TypeScript", entry.display()),
            Language::Python => {}
        }
        Ok(Self { language, entry, only_for: (!others.is_empty()).then(|| stack.to_owned()) })
    }

    /// Why this value would not survive being written as a literal in the language.
    pub fn cannot_express(&self, value: &Value) -> Option<String> {
        match self.language {
            Language::Yaml => yaml::cannot_express(value),
            Language::TypeScript => typescript::cannot_express(value),
            Language::Python => None,
        }
    }

    /// What the user may have to install before the new code runs.
    pub fn sdk_advice(&self) -> Option<String> {
        let is_installed =
            || self.entry.ancestors().any(|folder| folder.join("node_modules").join(typescript::PACKAGE).exists());
        match self.language {
            Language::TypeScript if !is_installed() => {
                Some(format!("The new code needs `npm install {}`.", typescript::PACKAGE))
            }
            // Pulumi refuses a plugin's path with an @ in it, as the npm package's has.
            Language::Python => Some(format!(
                "The new code imports pulumi_agentcloud. If the program's environment lacks it, run:\n  cp {} .\n  \
                 pulumi package gen-sdk ./{PLUGIN} --language python\n  pip install ./sdk/python",
                shell_word(&verification::home().ok()?.join(PLUGIN).to_string_lossy())
            )),
            _ => None,
        }
    }

    fn file_of(&self, module: &str) -> PathBuf {
        self.entry.with_file_name(format!("{module}.{}", if self.language == Language::Python { "py" } else { "ts" }))
    }

    /// Each adoption gets a file of its own, so none is overwritten.
    pub fn free_module(&self) -> String {
        let suffix = self.only_for.as_ref().map(|stack| format!("_{}", stack.replace(['-', '.'], "_")));
        let stem = format!("adopted{}", suffix.unwrap_or_default());
        let mut modules = [stem.clone()].into_iter().chain((2..).map(|number| format!("{stem}_{number}")));
        modules.find(|module| !self.file_of(module).exists()).unwrap_or_default()
    }

    /// Adds the declarations and returns their file. It is idempotent, so it can finish an interrupted call.
    pub fn add(&self, declarations: &[Declaration], module: &str) -> Result<PathBuf> {
        let source = fs::read_to_string(&self.entry)?;
        let only_for = self.only_for.as_deref();
        let (code, import) = match self.language {
            Language::Yaml => {
                write_whole(&self.entry, &yaml::add(&source, declarations)?)?;
                return Ok(self.entry.clone());
            }
            Language::Python => (python::module(declarations, only_for), format!("import {module}")),
            Language::TypeScript => {
                let import = format!("import \"./{module}{}\";", if is_es_module(&self.entry) { ".js" } else { "" });
                (typescript::module(declarations, only_for), import)
            }
        };
        let file = self.file_of(module);
        let line_end = yaml::line_end(&source);
        if !file.exists() {
            write_whole(&file, &code)?;
        }
        if !source.lines().any(|line| line == import) {
            write_whole(&self.entry, &[&source, line_end, &import, line_end].concat())?;
        }
        Ok(file)
    }
}

/// Writes the file atomically, and keeps its permissions and any symbolic link to it.
pub fn write_whole(file: &Path, content: &str) -> Result<()> {
    let file = file.canonicalize().unwrap_or(file.to_owned());
    let write = || {
        let draft = tempfile::Builder::new()
            .permissions(fs::Permissions::from_mode(0o666))
            .tempfile_in(file.with_file_name(""))?;
        if let Ok(metadata) = fs::metadata(&file) {
            fs::set_permissions(&draft, metadata.permissions())?;
        }
        fs::write(&draft, content)?;
        anyhow::Ok(draft.persist(&file).map(drop)?)
    };
    write().with_context(|| format!("cannot write {}", file.display()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_project_that_runs_on_bun_gets_typescript() {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("Pulumi.yaml"), "name: app\nruntime: bun\n").unwrap();
        fs::write(folder.path().join("index.ts"), "").unwrap();
        let program = Program::locate(&Project::open(folder.path(), "1.0.0").unwrap(), "prod").unwrap();
        assert!(program.language == Language::TypeScript);
    }

    #[test]
    fn an_es_module_below_its_package_json_imports_the_new_code_by_its_extension() {
        let folder = tempfile::tempdir().unwrap();
        let entry = folder.path().join("src/index.ts");
        fs::create_dir(folder.path().join("src")).unwrap();
        fs::write(folder.path().join("Pulumi.yaml"), "name: app\nruntime: nodejs\nmain: src/index.ts\n").unwrap();
        fs::write(folder.path().join("package.json"), r#"{"type": "module"}"#).unwrap();
        fs::write(&entry, "").unwrap();
        let program = Program::locate(&Project::open(folder.path(), "1.0.0").unwrap(), "prod").unwrap();
        program.add(&[], "adopted").unwrap();
        assert_eq!(fs::read_to_string(entry).unwrap().trim(), r#"import "./adopted.js";"#);
    }
}
