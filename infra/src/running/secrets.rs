//! Decrypts a stack's secrets, so that they can be masked in text that Pulumi has not filtered.

use agentcloud_api::Secrets;
use agentcloud_protocol::codec::SIGNATURE;
use agentcloud_protocol::is_internal;
use anyhow::{Result, anyhow};
use serde_json::{Map, Value};

use super::stack::Stack;
use crate::reading::state::Resource;

/// Shorter lines of a multi-line secret, such as a lone brace, are not masked, since they would match ordinary text.
const SHORTEST_LINE: usize = 8;

/// Adds every text and number in the value. A log may print a text of several lines one line at a time.
fn add_all(secrets: &mut Secrets, value: &Value) {
    match value {
        Value::String(text) => {
            secrets.add(text.trim());
            text.lines().map(str::trim).filter(|line| line.len() >= SHORTEST_LINE).for_each(|line| secrets.add(line));
        }
        Value::Number(number) => secrets.add(&number.to_string()),
        Value::Array(items) => items.iter().for_each(|item| add_all(secrets, item)),
        Value::Object(members) => members.values().for_each(|member| add_all(secrets, member)),
        Value::Null | Value::Bool(_) => {}
    }
}

/// Adds the values that an exported state marks as secret.
fn add_marked(secrets: &mut Secrets, value: &Value) {
    match value {
        Value::Object(members) if members.contains_key(SIGNATURE) => {
            let plain = members.get("plaintext").and_then(Value::as_str).map(serde_json::from_str);
            add_all(secrets, &plain.and_then(Result::ok).or(members.get("value").cloned()).unwrap_or_default());
        }
        Value::Object(members) => {
            members.iter().filter(|(name, _)| !is_internal(name)).for_each(|(_, member)| add_marked(secrets, member));
        }
        Value::Array(items) => items.iter().for_each(|item| add_marked(secrets, item)),
        _ => {}
    }
}

/// Adds the parts of a config value that are encrypted in the stack's file. `written` is the value in that file.
fn add_encrypted(secrets: &mut Secrets, opened: &Value, written: &Value) {
    match (opened, written) {
        (Value::Object(members), Value::Object(_)) if written.get("secure").is_none() => {
            members.iter().for_each(|(name, member)| add_encrypted(secrets, member, &written[name]));
        }
        (Value::Array(items), Value::Array(_)) => {
            items.iter().enumerate().for_each(|(index, item)| add_encrypted(secrets, item, &written[index]));
        }
        // What the file lacks comes from an ESC environment, and any part of it may be the secret.
        (_, Value::Object(_) | Value::Null) => add_all(secrets, opened),
        _ => {}
    }
}

/// Runs Pulumi with `--show-secrets`. The JSON parser's error is dropped, since it could quote a secret.
async fn opened(stack: &Stack<'_>, arguments: &[&str]) -> Result<Map<String, Value>> {
    let printed = stack.pulumi.capture_for_stack(&[arguments, &["--show-secrets"]].concat()).await?;
    serde_json::from_str(&printed).map_err(|_| anyhow!("`pulumi {}` printed no JSON", arguments.join(" ")))
}

/// The secrets of the stack's config.
pub async fn of_config(stack: &Stack<'_>) -> Result<Secrets> {
    let mut secrets = Secrets::default();
    let file = stack.project.stack_file_as_json(&stack.name)?;
    if !file["config"].to_string().contains("\"secure\"") && file["environment"].is_null() {
        return Ok(secrets);
    }
    let settings = opened(stack, &["config", "--json"]).await?;
    for (key, setting) in settings.iter().filter(|(_, setting)| setting["secret"] == true) {
        let value = setting.get("objectValue").unwrap_or(&setting["value"]);
        add_encrypted(&mut secrets, value, &file["config"][key]);
    }
    Ok(secrets)
}

/// The secrets of the stack's config and of its state.
pub async fn of_stack(stack: &Stack<'_>) -> Result<Secrets> {
    let decrypt = async || {
        let (secrets, state) = tokio::join!(of_config(stack), opened(stack, &["stack", "export"]));
        let mut secrets = secrets?;
        add_marked(&mut secrets, &state?.into());
        anyhow::Ok(secrets)
    };
    stack.secrets.get_or_try_init(decrypt).await.cloned()
}

/// Masks the stack's secrets in rules and bindings that were read from the platform. Their other inputs are keywords
/// and generated IDs.
pub async fn mask_grants(stack: &Stack<'_>, grants: Vec<&mut Resource>) -> Result<()> {
    for grant in grants {
        let secrets = of_stack(stack).await?;
        for input in ["subjectId", "resourceId"] {
            if let Some(Value::String(text)) = grant.inputs.get_mut(input) {
                *text = secrets.scrub(text);
            }
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_the_encrypted_parts_of_a_setting_are_secret() {
        let mut secrets = Secrets::default();
        let opened = json!({"host": "db.test", "logins": ["guest", "hunter2"]});
        add_encrypted(&mut secrets, &opened, &json!({"host": "db.test", "logins": ["guest", {"secure": "v1:…"}]}));
        assert_eq!(secrets.scrub("guest hunter2 db.test"), "guest [secret] db.test");
    }

    #[test]
    fn each_line_of_a_secret_in_state_is_masked() {
        let mut secrets = Secrets::default();
        let key = json!({SIGNATURE: "", "plaintext": json!("{\nfirst line\nsecond line\n}").to_string()});
        add_marked(&mut secrets, &json!({"resources": [{"inputs": {"key": "PLAIN_KEY", "value": key}}]}));
        assert_eq!(secrets.scrub("{PLAIN_KEY: second line}"), "{PLAIN_KEY: [secret]}");
    }
}
