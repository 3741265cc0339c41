//! The proxy that the environment names for the API.

use hyper_util::client::proxy::matcher::Matcher;
use url::Url;

use super::route::is_loopback;
use crate::{Environment, Error, Result};

pub struct Proxy {
    pub setting: reqwest::Proxy,
    /// The proxy's URL without its password, for messages.
    pub url: String,
}

/// Chooses the proxy. reqwest could do that, but does not say which it chose, and silently bypasses unsupported kinds.
pub fn for_api(api: &Url, environment: &Environment) -> Result<Option<Proxy>> {
    // Never proxy loopback, which the proxy would take for its own machine. Pulumi makes the same exception.
    if is_loopback(api) {
        return Ok(None);
    }
    let variable = |name: &str| environment.get(name).or(environment.get(&name.to_lowercase())).unwrap_or_default();
    let exempt: Vec<&str> = variable("NO_PROXY").split(',').filter_map(|entry| host_for(api, entry.trim())).collect();
    let matcher = Matcher::builder()
        .all(variable("ALL_PROXY"))
        .http(variable("HTTP_PROXY"))
        .https(variable("HTTPS_PROXY"))
        .no(exempt.join(","))
        .build();
    let Some(chosen) = api.as_str().parse().ok().and_then(|api| matcher.intercept(&api)) else { return Ok(None) };
    if let Some(scheme) = chosen.uri().scheme_str().filter(|scheme| !matches!(*scheme, "http" | "https")) {
        return Err(Error::invalid(format!("a {scheme} proxy is not supported"))
            .hint("name an http or https proxy, or put the API's host into NO_PROXY"));
    }
    let url = chosen.uri().to_string().trim_end_matches('/').to_owned();
    let setting = reqwest::Proxy::all(&url).map_err(|_| Error::invalid(format!("the proxy {url} is no URL")))?;
    Ok(Some(Proxy {
        setting: chosen.basic_auth().cloned().into_iter().fold(setting, reqwest::Proxy::custom_http_auth),
        url,
    }))
}

/// Converts a `NO_PROXY` entry for the matcher. Pulumi also accepts `host:port` and `*.domain`, and lets `*` match an
/// IP address, which the matcher does not.
fn host_for<'a>(api: &'a Url, entry: &'a str) -> Option<&'a str> {
    let host = match entry.rsplit_once(':') {
        _ if entry == "*" => api.host_str()?,
        Some((host, port)) if !host.contains(':') || host.ends_with(']') => {
            (port.parse().ok() == api.port_or_known_default()).then_some(host)?
        }
        _ => entry,
    };
    Some(host.trim_start_matches('*').trim_matches(['[', ']']))
}

#[cfg(test)]
mod tests {
    #[test]
    fn no_proxy_is_read_as_pulumi_reads_it() {
        for (api, no_proxy, is_exempt) in [
            ("http://api.test:8080", "other.test, api.test:8080", true),
            ("https://api.test", "api.test:443", true),
            ("http://api.test:8080", "api.test:80", false),
            ("http://eu.api.test", "*.api.test", true),
            ("http://192.0.2.1:1", "*", true),
            ("http://192.0.2.1:1", "192.0.2.0/24", true),
            ("http://[2001:db8::1]:1", "[2001:db8::1]:1", true),
            ("http://[2001:db8::1]:1", "2001:db8::1", true),
            ("http://api.test", "", false),
            ("http://localhost.test", "", false),
            ("http://LOCALHOST:1", "", true),
            ("https://127.0.0.2", "", true),
            ("http://[::1]:1", "", true),
        ] {
            let environment =
                [("all_proxy", "http://user:word@proxy.test:3"), ("NO_PROXY", no_proxy)].into_iter().collect();
            let chosen = super::for_api(&api.parse().unwrap(), &environment).unwrap().map(|proxy| proxy.url);
            assert_eq!(chosen.as_deref(), (!is_exempt).then_some("http://proxy.test:3"), "{api} with {no_proxy}");
        }
    }
}
