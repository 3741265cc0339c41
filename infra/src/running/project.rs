//! Finds the Pulumi project, its stacks and their config.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use crate::running::project_files::{Config, ConfigValue, OWNER, ProjectFile, StackFile, read};
use crate::running::stack_names::short_name;

/// In the order in which Pulumi prefers them.
const EXTENSIONS: [&str; 3] = ["json", "yaml", "yml"];

pub struct Project {
    pub folder: PathBuf,
    pub file: PathBuf,
    /// Pulumi reads only those stack files that have the project file's extension.
    pub extension: &'static str,
    pub settings: ProjectFile,
}

/// What a stack's file says.
#[derive(Default)]
pub struct StackConfig {
    pub project_id: Option<String>,
    pub api_url: Option<String>,
    /// The organisation or user that has the stack on a Pulumi service.
    pub owner: Option<String>,
    pub has_passphrase: bool,
    /// Whether the file has what Pulumi needs to encrypt secrets. If not, the next operation may write that into it.
    pub has_secrets_key: bool,
}

/// The file with this stem in this folder, or in the nearest one above it.
fn nearest(stem: &str, folder: &Path) -> Option<(PathBuf, &'static str)> {
    // Pulumi searches from the real path, with symbolic links resolved.
    let folder = folder.canonicalize().ok()?;
    let in_folder =
        |folder: &Path| EXTENSIONS.map(|extension| (folder.join(stem).with_extension(extension), extension));
    folder.ancestors().flat_map(in_folder).find(|(file, _)| file.is_file())
}

pub fn is_in_a_project(folder: &Path) -> bool {
    nearest("Pulumi", folder).is_some()
}

/// The project's file, if it is in this very folder.
pub fn own_project_file(folder: &Path) -> Option<PathBuf> {
    EXTENSIONS.iter().map(|extension| folder.join("Pulumi").with_extension(extension)).find(|file| file.exists())
}

/// Fails if the project file names its own copy of our plugin, which Pulumi would run instead of the verified one.
fn ensure_no_plugin_override(file: &Path, settings: &ProjectFile, version: &str) -> Result<()> {
    ensure!(
        !settings.names_own_plugin(),
        "{} names an agentcloud plugin of its own, which is not verified\nhint: remove that entry",
        file.display()
    );
    ensure!(
        !settings.names_package_other_than(version),
        "the agentcloud package in {} is not the verified one\nhint: make that entry `agentcloud: agentcloud@{version}`, or remove it",
        file.display()
    );
    Ok(())
}

impl Project {
    /// `version` is that of the verified plugin.
    pub fn open(folder: &Path, version: &str) -> Result<Self> {
        let folder = folder.canonicalize().with_context(|| format!("cannot open the folder {}", folder.display()))?;
        let Some((file, extension)) = nearest("Pulumi", &folder) else {
            bail!(
                "{} has no Pulumi.yaml, nor has any folder above it\nhint: pass --cwd, or run `agentcloud-infra init --project-id ID`",
                folder.display()
            );
        };
        let project = Self { settings: read(&file)?, folder: file.with_file_name(""), file, extension };
        project.ensure_only_verified_plugin(version)?;
        Ok(project)
    }

    /// Pulumi also takes plugins from the files of the project's local packages, of theirs, and so on.
    fn ensure_only_verified_plugin(&self, version: &str) -> Result<()> {
        let mut waiting = vec![self.file.clone()];
        let mut seen = HashSet::new();
        while let Some(file) = waiting.pop() {
            if !seen.insert(file.clone()) {
                continue;
            }
            let settings: ProjectFile = read(&file)?;
            ensure_no_plugin_override(&file, &settings, version)?;
            // Engines differ in which folder a nested path starts from.
            let paths = settings.package_paths().chain(settings.main.as_deref());
            for folder in paths.flat_map(|path| [self.folder.join(path), file.with_file_name("").join(path)]) {
                waiting.extend(["Pulumi", "PulumiPlugin"].iter().filter_map(|stem| Some(nearest(stem, &folder)?.0)));
            }
        }
        Ok(())
    }

    fn stack_folder(&self) -> PathBuf {
        self.folder.join(self.settings.stack_folder())
    }

    /// The stacks that have a file.
    pub fn stacks(&self) -> Vec<String> {
        let stack_of = |name: String| {
            let (stack, extension) = name.strip_prefix("Pulumi.")?.rsplit_once('.')?;
            (extension == self.extension && !stack.ends_with(".deploy")).then(|| stack.to_owned())
        };
        let entries = fs::read_dir(self.stack_folder()).into_iter().flatten().flatten();
        let mut stacks: Vec<String> =
            entries.filter_map(|entry| stack_of(entry.file_name().into_string().ok()?)).collect();
        stacks.sort();
        stacks
    }

    pub fn only_stack(&self) -> Result<String> {
        let stacks = self.stacks();
        match &stacks[..] {
            [] => bail!("this folder has no stack\nhint: run `agentcloud-infra init --project-id ID`"),
            [only] => Ok(only.clone()),
            _ => bail!("this folder has several stacks: {}\nhint: pass --stack", stacks.join(", ")),
        }
    }

    pub fn place_of_stack_file(&self, stack: &str) -> PathBuf {
        self.stack_folder().join(format!("Pulumi.{}.{}", short_name(stack), self.extension))
    }

    pub fn stack_file(&self, stack: &str) -> Option<PathBuf> {
        Some(self.place_of_stack_file(stack)).filter(|file| file.exists())
    }

    /// Null if the stack has no file.
    pub fn stack_file_as_json(&self, stack: &str) -> Result<serde_json::Value> {
        let file: Option<serde_norway::Value> = self.stack_file(stack).as_deref().map(read).transpose()?;
        Ok(serde_json::to_value(file)?)
    }

    /// While this file exists, `adopt` may have imported objects that the program lacks.
    pub fn adoption_journal(&self, stack: &str) -> PathBuf {
        self.folder.join(format!(".agentcloud-adopt.{}.json", short_name(stack)))
    }

    pub fn config(&self, stack: &str) -> Result<StackConfig> {
        let file: StackFile = self.stack_file(stack).as_deref().map(read).transpose()?.unwrap_or_default();
        let setting = |key: &str, pick: fn(&Config) -> Option<&ConfigValue>| {
            let value = pick(&file.config).or(self.settings.config_for_all_stacks().and_then(pick));
            anyhow::Ok(value.map(|value| value.text(key)).transpose()?.filter(|text| !text.is_empty()))
        };
        let owner = setting(OWNER, |config| config.owner.as_ref())?;
        ensure!(owner.as_ref().is_none_or(|owner| !owner.contains('/')), "{OWNER} has to be one name, with no slash");
        Ok(StackConfig {
            owner,
            project_id: setting("agentcloud:projectId", |config| config.project_id.as_ref())?,
            api_url: setting("agentcloud:apiUrl", |config| config.api_url.as_ref())?,
            has_passphrase: file.encryptionsalt.is_some(),
            has_secrets_key: file.encryptionsalt.is_some() || file.encryptedkey.is_some(),
        })
    }
}
