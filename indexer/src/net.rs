//! What the indexer's two kinds of request share: the model's download, and `describe`.

use std::sync::Arc;
use std::time::Duration;

use ureq::config::ConfigBuilder;
use ureq::tls::{RootCerts, TlsConfig};
use ureq::typestate::AgentScope;

const CONNECT_PATIENCE: Duration = Duration::from_secs(30);

/// Trusts the system's certificates, and takes its proxy from `HTTPS_PROXY`, `ALL_PROXY` and
/// `NO_PROXY`.
pub fn client() -> ConfigBuilder<AgentScope> {
    #[expect(deprecated, reason = "ring has no post-quantum ciphers, but builds on every platform")]
    let ciphers = rustls::crypto::ring::default_provider();
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(Arc::new(ciphers));
    ureq::Agent::config_builder()
        .tls_config(tls.build())
        .user_agent(concat!("magesnap/", env!("CARGO_PKG_VERSION")))
        .timeout_connect(Some(CONNECT_PATIENCE))
}

/// Errors end up in CI logs, and a mirror's address may hold a login.
pub fn without_password(url: &str) -> String {
    match url.split_once("://").and_then(|(scheme, rest)| Some((scheme, rest.rsplit_once('@')?))) {
        Some((scheme, (_, address))) => format!("{scheme}://{address}"),
        None => url.to_owned(),
    }
}
