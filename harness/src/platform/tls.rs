//! HTTPS in front of the fake, under a certificate authority made for one scenario.

use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;

use anyhow::Result;
use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};
use rustls::pki_types::PrivatePkcs8KeyDer;
use tokio::net::{TcpListener, TcpStream};
use tokio_rustls::TlsAcceptor;

/// A certificate for this name says `CA:TRUE`, as one from `openssl req -x509` does.
const AN_AUTHORITY: &str = "authority.test";

/// Returns the address, and the authority's certificate as PEM.
pub async fn serve(certified_name: &str, offers_http2: bool, upstream: SocketAddr) -> Result<(SocketAddr, String)> {
    let mut authority = CertificateParams::default();
    authority.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    authority.distinguished_name.push(DnType::CommonName, format!("A private authority for {certified_name}"));
    let authority = CertifiedIssuer::self_signed(authority, KeyPair::generate()?)?;
    let key = KeyPair::generate()?;
    let mut certificate = CertificateParams::new([certified_name.to_owned()])?;
    if certified_name == AN_AUTHORITY {
        certificate.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    }
    let certificate = certificate.signed_by(&key, &authority)?;
    let mut config =
        rustls::ServerConfig::builder_with_provider(Arc::new(rustls::crypto::aws_lc_rs::default_provider()))
            .with_safe_default_protocol_versions()?
            .with_no_client_auth()
            .with_single_cert(vec![certificate.der().clone()], PrivatePkcs8KeyDer::from(key.serialize_der()).into())?;
    if offers_http2 {
        config.alpn_protocols = vec![b"h2".to_vec(), b"http/1.1".to_vec()];
    }
    let acceptor = TlsAcceptor::from(Arc::new(config));

    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
    let address = listener.local_addr()?;
    tokio::spawn(async move {
        while let Ok((stream, _)) = listener.accept().await {
            let accepting = acceptor.accept(stream);
            tokio::spawn(async move {
                tokio::io::copy_bidirectional(&mut accepting.await?, &mut TcpStream::connect(upstream).await?).await
            });
        }
    });
    Ok((address, authority.pem()))
}
