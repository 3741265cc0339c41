//! Writes declarations in the project's language, and makes its program include them.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use heck::ToSnakeCase;
use serde_json::Value;

use super::declarations::{Declaration, Expression};
use crate::project::Project;

/// The file that Pulumi runs.
pub enum Program {
    Yaml(PathBuf),
    TypeScript(PathBuf),
    Python(PathBuf),
}

impl Program {
    /// Fails now if the program could not be added to later.
    pub fn locate(project: &Project) -> Result<Self> {
        let main = project.folder.join(project.settings.main.as_deref().unwrap_or_default());
        let entry = |default: &str| if main.is_file() { main.clone() } else { main.join(default) };
        let program = match project.settings.runtime() {
            "yaml" => Self::Yaml(Some(entry("Main.yaml")).filter(|file| file.exists()).unwrap_or(project.file.clone())),
            "python" => Self::Python(entry("__main__.py")),
            "nodejs" => Self::TypeScript(entry(manifest(&main).main.as_deref().unwrap_or("index.ts"))),
            other => bail!(
                "adopt writes YAML, TypeScript and Python, not {other}\nhint: use `agentcloud-infra pulumi -- import`"
            ),
        };
        let (Self::Yaml(file) | Self::TypeScript(file) | Self::Python(file)) = &program;
        fs::OpenOptions::new()
            .append(true)
            .open(file)
            .with_context(|| format!("cannot write to {}", file.display()))?;
        match &program {
            Self::Yaml(file) => drop(insert_resources(&fs::read_to_string(file)?, &["probe: {}".into()])?),
            Self::TypeScript(file) => {
                ensure!(file.extension().is_some_and(|end| end == "ts"), "{} is not TypeScript", file.display())
            }
            Self::Python(_) => {}
        }
        Ok(program)
    }

    /// Returns the file that holds the declarations.
    pub fn add(&self, declarations: &[Declaration]) -> Result<PathBuf> {
        match self {
            Self::Yaml(file) => {
                let lines: Vec<String> = declarations.iter().flat_map(yaml).collect();
                replace_file(file, &insert_resources(&fs::read_to_string(file)?, &lines)?)?;
                Ok(file.clone())
            }
            Self::TypeScript(entry) => {
                let code: String = declarations.iter().map(typescript).collect();
                let code = format!(
                    "import * as pulumi from \"@pulumi/pulumi\";\nimport * as agentcloud from \"@sl-testing/ac-pulumi\";\n{code}"
                );
                let extension =
                    if manifest(&entry.with_file_name("")).r#type.as_deref() == Some("module") { ".js" } else { "" };
                add_module(entry, "ts", &code, |module| format!("import \"./{module}{extension}\";"))
            }
            Self::Python(entry) => {
                let code: String = declarations.iter().map(python).collect();
                add_module(
                    entry,
                    "py",
                    &format!("import pulumi\nimport pulumi_agentcloud as agentcloud\n{code}"),
                    |module| format!("import {module}"),
                )
            }
        }
    }
}

#[derive(Default, serde::Deserialize)]
struct Manifest {
    main: Option<String>,
    r#type: Option<String>,
}

fn manifest(folder: &Path) -> Manifest {
    serde_json::from_slice(&fs::read(folder.join("package.json")).unwrap_or_default()).unwrap_or_default()
}

/// The user's file is whole at every moment.
fn replace_file(file: &Path, content: &str) -> Result<()> {
    let file = file.canonicalize()?;
    let draft = tempfile::NamedTempFile::new_in(file.with_file_name(""))?;
    fs::write(&draft, content)?;
    fs::set_permissions(&draft, fs::metadata(&file)?.permissions())?;
    Ok(draft.persist(file).map(drop)?)
}

fn line_end(source: &str) -> &'static str {
    if source.contains("\r\n") { "\r\n" } else { "\n" }
}

/// Each adoption gets a file of its own, so none is overwritten.
fn add_module(entry: &Path, extension: &str, code: &str, import: impl Fn(&str) -> String) -> Result<PathBuf> {
    let file_of = |module: &str| entry.with_file_name(format!("{module}.{extension}"));
    let mut modules = ["adopted".to_owned()].into_iter().chain((2..).map(|number| format!("adopted_{number}")));
    let module = modules.find(|module| !file_of(module).exists()).unwrap_or_default();
    fs::write(file_of(&module), code)?;
    let source = fs::read_to_string(entry)?;
    replace_file(entry, &[&source, line_end(&source), &import(&module), line_end(&source)].concat())?;
    Ok(file_of(&module))
}

/// Edits the text, since parsing and printing would lose the user's comments.
fn insert_resources(source: &str, added: &[String]) -> Result<String> {
    let mut lines: Vec<String> = source.lines().map(str::to_owned).collect();
    let heading = lines
        .iter()
        .position(|line| line.trim_start_matches('\u{feff}').starts_with("resources:"))
        .unwrap_or_else(|| {
            lines.push("resources:".into());
            lines.len() - 1
        });
    lines[heading] = lines[heading].replacen(" {}", "", 1);
    let next = lines[heading + 1..].iter().find(|line| !line.trim().is_empty() && !line.trim_start().starts_with('#'));
    let indent =
        " ".repeat(next.map(|line| line.len() - line.trim_start().len()).filter(|width| *width > 0).unwrap_or(2));
    // In front, since the last entry may end in a block of text whose lines look like comments.
    lines.splice(heading + 1..heading + 1, added.iter().map(|line| format!("{indent}{line}")));

    let edited = lines.join(line_end(source)) + line_end(source);
    let parsed = serde_norway::from_str::<serde_norway::Value>(edited.trim_start_matches('\u{feff}'));
    ensure!(
        parsed.is_ok_and(|program| program["resources"].is_mapping()),
        "cannot add to the program's `resources`; write it as a block, one entry per line"
    );
    Ok(edited)
}

fn yaml(declared: &Declaration) -> Vec<String> {
    let mut lines = vec![
        format!("{}:", declared.name),
        format!("  type: agentcloud:{}", declared.type_name),
        "  properties:".into(),
    ];
    lines.extend(declared.inputs.iter().map(|(input, expression)| match expression {
        Expression::Literal(value) => format!("    {input}: {}", escaped(value).replace('$', "$$")),
        Expression::Reference(name, output) => format!("    {input}: ${{{name}.{output}}}"),
    }));
    lines.extend(declared.protect.then(|| "  options: {protect: true}".into()));
    lines.extend(
        list(declared, |name| format!("\"${{{name}}}\"")).map(|names| format!("  options: {{dependsOn: {names}}}")),
    );
    lines
}

fn typescript(declared: &Declaration) -> String {
    let input = |(input, expression): &(&str, Expression)| match expression {
        Expression::Literal(value) => format!("  {input}: {},\n", escaped(value)),
        Expression::Reference(name, "id") => format!("  {input}: {name}.id,\n"),
        // Other outputs may be typed as optional.
        Expression::Reference(name, output) => format!("  {input}: {name}.{output} as pulumi.Output<string>,\n"),
    };
    let options = declared
        .protect
        .then(|| "protect: true".to_owned())
        .or(list(declared, str::to_owned).map(|names| format!("dependsOn: {names}")));
    let Declaration { name, type_name, .. } = declared;
    let (inputs, options) =
        (declared.inputs.iter().map(input).collect::<String>(), options.map(|option| format!(", {{ {option} }}")));
    format!(
        "\nexport const {name} = new agentcloud.{type_name}(\"{name}\", {{\n{inputs}}}{});\n",
        options.unwrap_or_default()
    )
}

fn python(declared: &Declaration) -> String {
    let input = |(input, expression): &(&str, Expression)| match expression {
        Expression::Literal(value) => format!("    {}={},\n", input.to_snake_case(), python_literal(value)),
        Expression::Reference(name, output) => {
            format!("    {}={name}.{},\n", input.to_snake_case(), output.to_snake_case())
        }
    };
    let options = declared
        .protect
        .then(|| "protect=True".to_owned())
        .or(list(declared, str::to_owned).map(|names| format!("depends_on={names}")));
    let Declaration { name, type_name, .. } = declared;
    let (inputs, options) = (
        declared.inputs.iter().map(input).collect::<String>(),
        options.map(|option| format!("    opts=pulumi.ResourceOptions({option}),\n")),
    );
    format!("\n{name} = agentcloud.{type_name}(\n    \"{name}\",\n{inputs}{})\n", options.unwrap_or_default())
}

fn list(declared: &Declaration, spell: impl Fn(&str) -> String) -> Option<String> {
    let names: Vec<String> = declared.depends_on.iter().map(|name| spell(name)).collect();
    (!names.is_empty()).then(|| format!("[{}]", names.join(", ")))
}

/// JSON, with the further escapes that YAML needs for characters that it refuses or takes for line ends.
fn escaped(value: &Value) -> String {
    let needs_escape =
        |c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}');
    value.to_string().chars().map(|c| if needs_escape(c) { format!("\\u{:04x}", c as u32) } else { c.into() }).collect()
}

fn python_literal(value: &Value) -> String {
    let joined = |parts: Vec<String>| parts.join(", ");
    match value {
        Value::Null => "None".into(),
        Value::Bool(flag) => if *flag { "True" } else { "False" }.into(),
        Value::Array(items) => format!("[{}]", joined(items.iter().map(python_literal).collect())),
        Value::Object(object) => {
            format!(
                "{{{}}}",
                joined(
                    object
                        .iter()
                        .map(|(key, value)| format!("{}: {}", escaped(&key.as_str().into()), python_literal(value)))
                        .collect()
                )
            )
        }
        text_or_number => escaped(text_or_number),
    }
}

#[cfg(test)]
mod tests {
    use super::insert_resources;

    #[test]
    fn the_users_own_text_is_kept() {
        for (before, after) in [
            ("name: a", "name: a\nresources:\n  new: {}\n"),
            ("resources: {} # none\noutputs: {}\n", "resources: # none\n  new: {}\noutputs: {}\n"),
            ("resources:\r\n# why\r\n    old: {}\r\n", "resources:\r\n    new: {}\r\n# why\r\n    old: {}\r\n"),
        ] {
            assert_eq!(insert_resources(before, &["new: {}".into()]).unwrap(), after);
        }
        assert!(insert_resources("resources: {old: {}}\n", &["new: {}".into()]).is_err());
    }
}
