//! The errors of a create whose object exists, or may exist, without being the resource's own.

use agentcloud_api::{Error, Hint};

use crate::model::{BY_NAME, Context, Properties, Spec, Value, hints};

/// Suggests an import last, since importing an object that another stack holds would let either stack delete it.
pub fn name_is_taken(error: Error, spec: &Spec, context: &Context, id: &str) -> Error {
    error.hint(format!(
        "if the resource was renamed in the program, give its old name in the `aliases` option.\n  \
         If you are using --replace, `replacementTrigger` or `replaceWith`, set the `deleteBeforeReplace` option.\n  \
         If another stack holds the object, read it with `get`, give this one another name, or use `pulumi state move`.\n  \
         Only if no stack holds the object, {}",
        how_to_import(spec, context, id)
    ))
}

/// The reply to a create was lost, and the API could not be asked. A later object of the same name may be anyone's, so
/// state records nothing, and the user decides.
pub fn may_have_been_created(error: Error, spec: &Spec, context: &Context, inputs: &Properties) -> Error {
    let noun = spec.noun();
    let name = spec.name_input().and_then(|field| inputs.get(&field.name)).and_then(Value::text);
    let mut hint = match name {
        Some(name) => {
            let prefix = if spec.chosen_id().is_some() { "" } else { BY_NAME };
            let import = how_to_import(spec, context, &spec.canonical_id(&context.project, &format!("{prefix}{name}")));
            format!(
                "the {noun} \"{name}\" may have been created, but state does not record it. \
                 If it exists and this update made it, {import}"
            )
        }
        None => format!(
            "the {noun} may have been created, but state does not record it. \
             Run `pulumi up` again before you change this resource, and that will find it"
        ),
    };
    if let Some(map_hint @ Hint::Map(_)) = &error.hint {
        hint += &format!("\n  Before that, {}", hints::in_words(map_hint));
    }
    error.hint(hint)
}

/// `pulumi import` refuses a resource that is in the stack already, as one that is being replaced is.
fn how_to_import(spec: &Spec, context: &Context, id: &str) -> String {
    // A shell cannot take a word with a null byte, so then a placeholder stands in.
    let [name, quoted_id] = [&context.name, id].map(|word| shlex::try_quote(word).unwrap_or("NAME".into()));
    format!(
        "give the resource the option `import: {}` for one update. \
         If it is not in the stack yet, you can instead run: pulumi import {} {name} {quoted_id}",
        serde_json::Value::from(id),
        spec.token()
    )
}
