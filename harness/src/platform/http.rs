//! The harness's own HTTP client.

pub fn http_client() -> reqwest::ClientBuilder {
    // Fails only if it is installed already.
    let _ = rustls::crypto::aws_lc_rs::default_provider().install_default();
    reqwest::Client::builder().redirect(reqwest::redirect::Policy::none())
}
