//! The proxy that the environment names for the API.

use hyper_util::client::proxy::matcher::Matcher;
use reqwest::Proxy;
use url::Url;

use crate::{Error, Result};

/// reqwest could choose by itself, but would go around a proxy of a kind that it does not support.
pub fn for_api(api: &Url) -> Result<Option<Proxy>> {
    let Some(chosen) = api.as_str().parse().ok().and_then(|api| Matcher::from_env().intercept(&api)) else {
        return Ok(None);
    };
    if let Some(scheme) = chosen.uri().scheme_str().filter(|scheme| !matches!(*scheme, "http" | "https")) {
        return Err(Error::invalid(format!("a {scheme} proxy is not supported"))
            .hint("name an http or https proxy, or put the API's host into NO_PROXY"));
    }
    let proxy = Proxy::all(chosen.uri().to_string()).map_err(|_| Error::invalid("the proxy's URL is malformed"))?;
    Ok(Some(chosen.basic_auth().cloned().into_iter().fold(proxy, Proxy::custom_http_auth)))
}
