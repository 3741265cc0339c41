//! Declarations in Python.

use heck::ToSnakeCase;
use serde_json::Value;

use super::declarations::{Declaration, Expression};
use super::literals::{escaped, multi_line, nested};

const STEP: &str = "    ";

/// With `only_for`, the resources exist in that stack alone.
pub fn module(declarations: &[Declaration], only_for: Option<&str>) -> String {
    let indent = if only_for.is_some() { STEP } else { "" };
    let mut code = declarations.iter().map(|declared| statement(declared, indent)).collect::<Vec<_>>().join("\n");
    if let Some(stack) = only_for {
        code = format!(
            "# Other stacks run this program too.\nif pulumi.get_stack() == {}:\n{code}",
            escaped(&stack.into())
        );
    }
    let pulumi = if code.contains("pulumi.") { "import pulumi\n" } else { "" };
    format!("{pulumi}import pulumi_agentcloud as agentcloud\n\n{code}")
}

fn statement(declared: &Declaration, indent: &str) -> String {
    let inner = format!("{indent}{STEP}");
    let input = |(input, expression): &(&str, Expression)| match expression {
        Expression::Literal(value) => format!("{}={}", input.to_snake_case(), nested(value, &inner, STEP, scalar)),
        Expression::Reference { resource, output, .. } => {
            format!("{}={resource}.{}", input.to_snake_case(), output.to_snake_case())
        }
    };
    let options = declared.option("protect=True", "depends_on=", str::to_owned);
    let Declaration { name, type_name, inputs, .. } = declared;
    let arguments = [format!("\"{name}\"")].into_iter().chain(inputs.iter().map(input));
    let arguments = arguments.chain(options.map(|option| format!("opts=pulumi.ResourceOptions({option})")));
    let arguments: String = arguments.map(|argument| format!("{inner}{argument},\n")).collect();
    format!("{indent}{name} = agentcloud.{type_name}(\n{arguments}{indent})\n")
}

fn scalar(value: &Value) -> String {
    match (multi_line(value), value) {
        (Some(text), _) => {
            let text = text.replace('\\', "\\\\");
            // Quotation marks need an escape only where they would close the text.
            let text = if text.contains("\"\"\"") || text.ends_with('"') { text.replace('"', "\\\"") } else { text };
            format!("\"\"\"\\\n{text}\"\"\"")
        }
        (_, Value::Null) => "None".into(),
        (_, Value::Bool(true)) => "True".into(),
        (_, Value::Bool(false)) => "False".into(),
        _ => escaped(value),
    }
}
