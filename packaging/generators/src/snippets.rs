//! Cuts a small, whole program for each resource out of the examples that the suite runs.

use std::collections::BTreeSet;

use agentcloud_toolbox::repository;
use anyhow::{Context, Result};
use regex::Regex;
use serde_json::json;

use agentcloud_harness::Json;
use agentcloud_harness::catalog::TYPES;

use crate::python_example;

/// The content of `schema/examples.json`: by resource, then by language.
pub fn all() -> Result<Json> {
    let read = |path: &str| std::fs::read_to_string(repository().join("examples").join(path));
    let typescript = statements(&(read("typescript/service.ts")? + &read("typescript/index.ts")?))?;
    let python = statements(&python_example::source()?)?;
    let yaml = entries(&read("all-resources/Pulumi.yaml")?)?;
    let programs = |name: &str| {
        let call = format!("agentcloud.{name}(");
        let entries = needed(&yaml, &format!("type: agentcloud:{name}\n"))?;
        Ok(json!({
            "typescript": sections(&needed(&typescript, &call)?, "\n"),
            "python": sections(&needed(&python, &call)?, "\n"),
            "yaml": sections(&entries, ""),
        }))
    };
    TYPES.iter().map(|kind| programs(kind.name).map(|programs: Json| (kind.name, programs))).collect::<Result<_>>()
}

/// A statement of a program, or an entry of one in YAML.
#[derive(Default)]
struct Part {
    /// The line that starts its section, if that has one.
    heading: String,
    is_import: bool,
    code: String,
    declares: String,
    uses: BTreeSet<String>,
}

/// Those of TypeScript or Python, as their formatters lay them out.
fn statements(source: &str) -> Result<Vec<Part>> {
    let statement = Regex::new(r"(?m)^\w.*\n(?:[ )}].*\n)*")?;
    let declaration = Regex::new(r"^(?:import .*as |import |export const |const )?(\w+)(?: =| from|\n)")?;
    let word_outside_strings = Regex::new(r#""[^"]*"|\.\w+|(\w+)"#)?;
    let part = |code: &str| Part {
        is_import: code.starts_with("import "),
        code: code.trim_start_matches("export ").into(),
        declares: declaration.captures(code).map_or("", |found| found.get(1).map_or("", |name| name.as_str())).into(),
        uses: captured(&word_outside_strings, code),
        ..Part::default()
    };
    Ok(statement.find_iter(source).map(|found| part(found.as_str())).collect())
}

fn entries(source: &str) -> Result<Vec<Part>> {
    let heading_or_entry = Regex::new(r"(?m)^(?:\w+:\n|  (\w+):.*\n(?:    .*\n)*)")?;
    let reference = Regex::new(r"\$\{(\w+)")?;
    let mut heading = String::new();
    let mut parts = Vec::new();
    for found in heading_or_entry.captures_iter(source) {
        match (found[0].to_owned(), found.get(1)) {
            (line, None) => heading = line,
            (code, Some(name)) => parts.push(Part {
                heading: heading.clone(),
                declares: name.as_str().into(),
                uses: captured(&reference, &code),
                code,
                ..Part::default()
            }),
        }
    }
    Ok(parts)
}

fn captured(pattern: &Regex, code: &str) -> BTreeSet<String> {
    pattern.captures_iter(code).filter_map(|found| Some(found.get(1)?.as_str().to_owned())).collect()
}

/// The first part that holds the text, and all that it needs, in the program's order.
fn needed<'a>(parts: &'a [Part], text: &str) -> Result<Vec<&'a Part>> {
    let first = parts.iter().position(|part| part.code.contains(text));
    let mut kept = BTreeSet::new();
    let mut pending = vec![first.with_context(|| format!("no example has {text}"))?];
    while let Some(index) = pending.pop() {
        if kept.insert(index) {
            pending.extend(
                parts[index].uses.iter().filter_map(|name| parts.iter().position(|part| part.declares == *name)),
            );
        }
    }
    Ok(kept.into_iter().map(|index| &parts[index]).collect())
}

fn sections(parts: &[&Part], separator: &str) -> String {
    let sections = parts.chunk_by(|one, next| (&one.heading, one.is_import) == (&next.heading, next.is_import));
    let written = |section: &[&Part]| section.iter().fold(section[0].heading.clone(), |text, part| text + &part.code);
    sections.map(written).collect::<Vec<_>>().join(separator)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_snippet_has_what_it_needs_and_no_more() {
        let secret = &super::all().unwrap()["Secret"];
        let python = "import pulumi\nimport pulumi_agentcloud as agentcloud\n\nconfig = pulumi.Config()\n\
                      agentcloud.Secret(\n    \"paymentSecret\",\n    key=\"PAYMENT_KEY\",\n    \
                      value=config.require_secret(\"paymentKey\"),\n)\n";
        assert_eq!(secret["python"], python);
        let yaml = "config:\n  paymentKey: {type: string, secret: true}\nresources:\n  paymentSecret:\n    \
                    type: agentcloud:Secret\n    properties:\n      key: PAYMENT_KEY\n      value: ${paymentKey}\n";
        assert_eq!(secret["yaml"], yaml);
    }
}
