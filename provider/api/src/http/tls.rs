//! TLS settings, and the root certificates that the client trusts.

use std::sync::Arc;

use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;
use rustls::{ClientConfig, RootCertStore};

use crate::{Environment, Error, Kind, Result};

/// Where Debian, Red Hat, SUSE and Alpine keep their roots.
const LINUX_ROOT_FILES: [&str; 4] = [
    "/etc/ssl/certs/ca-certificates.crt",
    "/etc/pki/tls/certs/ca-bundle.crt",
    "/etc/ssl/ca-bundle.pem",
    "/etc/ssl/cert.pem",
];

pub fn config(roots: RootCertStore) -> Result<ClientConfig> {
    let builder = ClientConfig::builder_with_provider(Arc::new(rustls::crypto::aws_lc_rs::default_provider()))
        .with_safe_default_protocol_versions()
        .map_err(|error| Error::new(Kind::Unexpected, format!("cannot set up TLS: {error}")))?;
    let mut config = builder.with_root_certificates(roots).with_no_client_auth();
    config.alpn_protocols = vec![b"h2".to_vec(), b"http/1.1".to_vec()];
    Ok(config)
}

pub fn roots(environment: &Environment) -> Result<RootCertStore> {
    let mut roots = RootCertStore { roots: webpki_roots::TLS_SERVER_ROOTS.to_vec() };
    if cfg!(target_os = "linux")
        && let Some(system) = LINUX_ROOT_FILES.iter().find_map(|path| CertificateDer::pem_file_iter(path).ok())
    {
        roots.add_parsable_certificates(system.flatten());
    }
    if let Some(path) = environment.get("SSL_CERT_FILE") {
        let unusable = |problem: &dyn std::fmt::Display| Error::invalid(format!("SSL_CERT_FILE ({path}) {problem}"));
        let extra =
            CertificateDer::pem_file_iter(path).map_err(|error| unusable(&format!("cannot be read: {error}")))?;
        if roots.add_parsable_certificates(extra.flatten()).0 == 0 {
            return Err(unusable(&"holds no PEM certificate"));
        }
    }
    Ok(roots)
}

/// Whether this is a TLS error. An `io::Error` hides what it wraps from `source()`, so it is unwrapped here.
pub fn is_refusal(error: &(dyn std::error::Error + 'static)) -> bool {
    let wrapped = error.downcast_ref::<std::io::Error>().and_then(std::io::Error::get_ref);
    error.is::<rustls::Error>() || wrapped.is_some_and(|inner| is_refusal(inner))
}
