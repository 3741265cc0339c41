//! Translates the YAML example of all resources into Python, so that a new resource needs no Python of its own.

use agentcloud_toolbox::repository;
use anyhow::{Context, Result, bail};
use heck::ToSnakeCase;

use agentcloud_harness::{Json, items, members, text};

pub const PATH: &str = "examples/python/__main__.py";

const HEAD: &str = "\
# `cargo generate` writes this file from ../all-resources/Pulumi.yaml.
# To run it, install the release's wheel: pip install pulumi_agentcloud-*.whl
import pulumi
import pulumi_agentcloud as agentcloud

config = pulumi.Config()
";

pub fn source() -> Result<String> {
    let yaml = std::fs::read_to_string(repository().join("examples/all-resources/Pulumi.yaml"))?;
    let program = serde_norway::from_str::<Json>(&yaml)?;
    let mut source = HEAD.to_owned();
    let argument =
        |(name, value): (&String, &Json)| Ok(format!("{}={}", name.to_snake_case(), expression(value, &program)?));
    // JSON would sort the names, and in Python a resource has to come after those that it uses.
    let in_order: serde_norway::Value = serde_norway::from_str(&yaml)?;
    for name in in_order["resources"].as_mapping().context("no resources")?.keys().filter_map(|name| name.as_str()) {
        let resource = &program["resources"][name];
        let kind = text(&resource["type"]).strip_prefix("agentcloud:").context("a type of another package")?;
        let mut arguments = vec![format!("\"{name}\"")];
        arguments.extend(members(&resource["properties"]).map(argument).collect::<Result<Vec<_>>>()?);
        let options = members(&resource["options"]).map(argument).collect::<Result<Vec<_>>>()?;
        arguments.extend((!options.is_empty()).then(|| format!("opts=pulumi.ResourceOptions({})", options.join(", "))));

        let is_used = ['.', '}'].iter().any(|end| yaml.contains(&format!("${{{name}{end}")));
        let variable = if is_used { format!("{} = ", name.to_snake_case()) } else { String::new() };
        source += &format!("\n{variable}agentcloud.{kind}(\n    {},\n)\n", arguments.join(",\n    "));
    }
    for (name, value) in members(&program["outputs"]) {
        source += &format!("\npulumi.export(\"{name}\", {})\n", expression(value, &program)?);
    }
    Ok(source)
}

fn expression(value: &Json, program: &Json) -> Result<String> {
    let joined = |parts: Result<Vec<String>>| parts.map(|parts| parts.join(", "));
    Ok(match value {
        Json::String(whole) => match whole.strip_prefix("${").and_then(|rest| rest.strip_suffix('}')) {
            Some(name) => reference(name, &program["config"][name]),
            None if whole.contains("${") => bail!("{whole} has a reference inside a text, which is not translated"),
            None => value.to_string(),
        },
        Json::Array(_) => format!("[{}]", joined(items(value).iter().map(|item| expression(item, program)).collect())?),
        Json::Object(_) => {
            let member = |(key, value)| Ok(format!("\"{key}\": {}", expression(value, program)?));
            format!("{{{}}}", joined(members(value).map(member).collect())?)
        }
        Json::Bool(true) => "True".into(),
        Json::Bool(false) => "False".into(),
        Json::Null => "None".into(),
        Json::Number(number) => number.to_string(),
    })
}

/// `setting` is what the program's `config` says of the name, if anything.
fn reference(name: &str, setting: &Json) -> String {
    match &setting["default"] {
        _ if setting.is_null() => name.split('.').map(str::to_snake_case).collect::<Vec<_>>().join("."),
        _ if setting["secret"] == true => format!("config.require_secret(\"{name}\")"),
        Json::Null => format!("config.require(\"{name}\")"),
        default => format!("config.get(\"{name}\", {default})"),
    }
}
