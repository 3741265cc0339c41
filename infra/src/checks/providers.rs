//! Which API a resource lives on, for the checks that this command makes itself.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use agentcloud_protocol::split_urn;

use crate::printing::report::Report;
use crate::reading::diagnostic::Diagnostic;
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

/// Groups items by their resource's API. Those that cannot be asked for are left out, with a warning that names `check`.
pub fn by_api<'a, T>(
    items: impl IntoIterator<Item = (&'a Resource, T)>,
    all_resources: impl Iterator<Item = &'a Resource>,
    stack: &'a Stack,
    check: &str,
    report: &mut Report,
) -> BTreeMap<Option<&'a str>, Vec<T>> {
    let by_urn: HashMap<&str, &Resource> = all_resources.map(|resource| (resource.urn.as_str(), resource)).collect();
    let (mut groups, mut skipped) = (BTreeMap::<_, Vec<T>>::new(), BTreeSet::new());
    for (resource, item) in items {
        let urn = resource.provider_urn();
        let url = match by_urn.get(urn) {
            Some(provider) => api_url(provider, stack),
            // Older engines give no events for a default provider.
            None if split_urn(urn).1.starts_with("default") => Ok(stack.api_url.as_deref()),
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
