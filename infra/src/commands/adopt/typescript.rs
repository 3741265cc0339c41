//! Declarations in TypeScript.

use heck::ToLowerCamelCase;
use serde_json::Value;

use super::declarations::{Declaration, Expression};
use super::literals::{escaped, in_any_member, multi_line, nested};

pub const PACKAGE: &str = "@sl-testing/ac-pulumi";

pub fn cannot_express(value: &Value) -> Option<String> {
    in_any_member(value, &|key, _| {
        (key == "__proto__").then(|| "JavaScript takes the key __proto__ for a prototype".into())
    })
}

/// With `only_for`, the resources exist in that stack alone.
pub fn module(declarations: &[Declaration], only_for: Option<&str>) -> String {
    let indent = if only_for.is_some() { "  " } else { "" };
    let statement = |declared: &Declaration| {
        let variable = declared.name.to_lower_camel_case();
        let binding = match only_for {
            None => format!("export const {variable} = "),
            Some(_) if declarations.iter().any(|other| other.needs().any(|name| name == declared.name)) => {
                format!("const {variable} = ")
            }
            Some(_) => String::new(),
        };
        format!("{indent}{binding}{};\n", construction(declared, indent))
    };
    let mut code = declarations.iter().map(statement).collect::<Vec<_>>().join("\n");
    if let Some(stack) = only_for {
        code = format!(
            "// Other stacks run this program too.\nif (pulumi.getStack() === {}) {{\n{code}}}\n",
            escaped(&stack.into())
        );
    }
    let pulumi = if code.contains("pulumi.") { "import * as pulumi from \"@pulumi/pulumi\";\n" } else { "" };
    format!("{pulumi}import * as agentcloud from \"{PACKAGE}\";\n\n{code}")
}

fn construction(declared: &Declaration, indent: &str) -> String {
    let inner = format!("{indent}  ");
    let input = |(input, expression): &(&str, Expression)| {
        let code = match expression {
            Expression::Literal(value) => nested(value, &inner, "  ", scalar),
            Expression::Reference { resource, output, is_optional } => {
                format!(
                    "{}.{output}{}",
                    resource.to_lower_camel_case(),
                    if *is_optional { " as pulumi.Output<string>" } else { "" }
                )
            }
        };
        format!("{inner}{input}: {code},\n")
    };
    let option = declared.option("protect: true", "dependsOn: ", |name| name.to_lower_camel_case());
    let options = option.map(|option| format!(", {{ {option} }}"));
    let Declaration { name, type_name, inputs, .. } = declared;
    let inputs = inputs.iter().map(input).collect::<String>();
    let options = options.unwrap_or_default();
    format!("new agentcloud.{type_name}(\"{name}\", {{\n{inputs}{indent}}}{options})")
}

fn scalar(value: &Value) -> String {
    match multi_line(value) {
        Some(text) => format!("`{}`", text.replace('\\', "\\\\").replace('`', "\\`").replace("${", "\\${")),
        None => escaped(value),
    }
}
