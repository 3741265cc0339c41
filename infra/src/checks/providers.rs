//! Which API a resource lives on, for the checks that this command makes itself.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use crate::printing::report::Report;
use crate::reading::diagnostic::Diagnostic;
use crate::reading::events::Events;
use crate::reading::state::Resource;
use crate::reading::values::is_unknown;
use crate::running::stack::Stack;

/// The URL to configure the plugin with, or why the provider's API must not be asked.
fn api_url<'a>(provider: &'a Resource, stack: &'a Stack) -> Result<Option<&'a str>, &'static str> {
    let mappings = provider.inputs.get("__internal").and_then(|options| options.get("envVarMappings"));
    match provider.inputs.get("apiUrl") {
        _ if provider.is_default_provider() => Ok(stack.api_url.as_deref()),
        _ if mappings.is_some() => Err("it has credentials of its own"),
        Some(url) if is_unknown(url) || !url.is_string() => Err("its apiUrl is secret or not known yet"),
        _ => Ok(provider.text_input("apiUrl")),
    }
}

/// Returns a predicate: whether a resource is in the stack's own project, on the stack's own API.
pub fn is_in_the_stacks_project<'a>(events: &'a Events, stack: &'a Stack) -> impl Fn(&Resource) -> bool {
    let providers = events.begun.iter().filter(|step| step.r#type == "pulumi:providers:agentcloud");
    let providers: HashMap<&str, &Resource> =
        providers.filter_map(|step| Some((step.urn.as_str(), step.resource()?))).collect();
    move |resource| {
        let is_on_the_api = match providers.get(resource.provider_urn()) {
            Some(provider) => api_url(provider, stack) == Ok(stack.api_url.as_deref()),
            // An object that was read from the platform has no provider.
            None => resource.provider.is_empty() || resource.has_default_provider(),
        };
        is_on_the_api && resource.text_input("projectId") == Some(&stack.project_id)
    }
}

/// Groups items by their resource's API URL. Items whose API cannot be queried are dropped, with a warning that names
/// `check`.
pub fn by_api<'a, T>(
    items: impl IntoIterator<Item = (&'a Resource, T)>,
    all_resources: impl Iterator<Item = &'a Resource>,
    stack: &'a Stack,
    check: &str,
    report: &mut Report,
) -> BTreeMap<Option<&'a str>, Vec<T>> {
    let by_urn: HashMap<&str, &Resource> = all_resources.map(|resource| (resource.urn.as_str(), resource)).collect();
    let mut groups = BTreeMap::<_, Vec<T>>::new();
    let mut skipped = BTreeSet::new();
    for (resource, item) in items {
        let urn = resource.provider_urn();
        let url = match by_urn.get(urn) {
            Some(provider) => api_url(provider, stack),
            // Older engines give no events for a default provider.
            None if resource.has_default_provider() => Ok(stack.api_url.as_deref()),
            None => Err("its settings are not known"),
        };
        match url {
            Ok(url) => groups.entry(url).or_default().push(item),
            Err(reason) => _ = skipped.insert((urn, reason)),
        }
    }
    for (urn, reason) in skipped {
        report.note(Diagnostic::new(
            "warning",
            urn,
            &format!("this provider's resources were not checked for {check}, as {reason}"),
        ));
    }
    groups
}
