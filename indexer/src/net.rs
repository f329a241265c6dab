//! What the indexer's two kinds of request share: the model's download, and `describe`.

use std::env;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, ensure};
use ureq::Proxy;
use ureq::config::ConfigBuilder;
use ureq::http::HeaderMap;
use ureq::tls::{RootCerts, TlsConfig};
use ureq::typestate::AgentScope;

const CONNECT_PATIENCE: Duration = Duration::from_secs(30);
/// In the order in which ureq tries them.
pub const PROXY_VARIABLES: [&str; 6] =
    ["ALL_PROXY", "all_proxy", "HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy"];

/// Trusts the system's certificates, and takes its HTTP or SOCKS proxy from the environment.
pub fn client() -> Result<ConfigBuilder<AgentScope>> {
    // ureq passes over a proxy that it cannot parse, and would connect without one.
    let is_set = |name: &&str| env::var_os(name).is_some_and(|value| !value.is_empty());
    if let Some(name) = PROXY_VARIABLES.into_iter().find(is_set) {
        ensure!(
            Proxy::try_from_env().is_some(),
            "{name} is not the address of an HTTP or SOCKS proxy, such as socks5h://HOST:PORT"
        );
    }
    #[expect(deprecated, reason = "ring has no post-quantum ciphers, but builds on every platform")]
    let ciphers = rustls::crypto::ring::default_provider();
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(Arc::new(ciphers));
    Ok(ureq::Agent::config_builder()
        .tls_config(tls.build())
        .user_agent(concat!("magesnap/", env!("CARGO_PKG_VERSION")))
        .timeout_connect(Some(CONNECT_PATIENCE)))
}

/// The seconds of `Retry-After`, or those until a used-up `RateLimit` is reset, which is how
/// Hugging Face tells them: `"resolvers";r=0;t=55`.
pub fn requested_wait(headers: &HeaderMap) -> Option<Duration> {
    let header = |name: &str| headers.get(name)?.to_str().ok();
    let limit =
        |key: &str| header("ratelimit")?.split(';').find_map(|part| part.trim().strip_prefix(key));
    let seconds =
        header("retry-after").or_else(|| limit("t=").filter(|_| limit("r=") == Some("0")))?;
    Duration::try_from_secs_f64(seconds.parse().ok()?).ok()
}

/// Errors end up in CI logs, and a mirror's address may hold a login.
pub fn without_password(url: &str) -> String {
    match url.split_once("://").and_then(|(scheme, rest)| Some((scheme, rest.rsplit_once('@')?))) {
        Some((scheme, (_, address))) => format!("{scheme}://{address}"),
        None => url.to_owned(),
    }
}
