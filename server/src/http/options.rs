//! The flags that choose an [`Endpoint`].

use std::net::{Ipv4Addr, SocketAddr};
use std::path::PathBuf;

use axum::http::uri::Authority;

use super::Endpoint;
use crate::token::{self, Token};

const LOOPBACK_HOSTS: [&str; 3] = ["localhost", "127.0.0.1", "[::1]"];

#[derive(Debug, Clone, clap::Args)]
#[command(next_help_heading = "HTTP")]
pub struct HttpOptions {
    /// Serve Streamable HTTP at /mcp in place of stdio: IP:PORT, or a port on loopback [default: 8765]
    #[arg(long, env = "MAGESNAP_HTTP", value_name = "ADDR", value_parser = address,
          num_args = 0..=1, default_missing_value = "8765")]
    http: Option<SocketAddr>,

    /// A name by which clients reach this server, for the checks of Host and Origin
    #[arg(long, env = "MAGESNAP_ALLOW_HOST", value_name = "HOST", value_parser = host,
          value_delimiter = ',')]
    allow_host: Vec<String>,

    /// A file with the bearer token that clients must send [default: the value of $MAGESNAP_TOKEN, else a new one on loopback]
    #[arg(long, env = "MAGESNAP_TOKEN_FILE", value_name = "FILE")]
    token_file: Option<PathBuf>,
}

impl HttpOptions {
    /// Nothing without `--http`.
    pub fn endpoint(&self) -> Result<Option<Endpoint>, String> {
        let Some(address) = self.http else { return Ok(None) };
        let configured = Token::configured(self.token_file.as_deref())?;
        let token_is_new = configured.is_none();
        // Replicas behind one address must agree on their token, and their logs must not show it.
        if token_is_new && !address.ip().is_loopback() {
            return Err(format!(
                "other machines can reach {address}, so clients must send a token: \
                 set {} or give --token-file",
                token::VARIABLE
            ));
        }
        let token = configured.map_or_else(Token::random, Ok)?;
        let own = match address {
            _ if address.ip().is_unspecified() => None,
            SocketAddr::V4(address) => Some(address.ip().to_string()),
            SocketAddr::V6(address) => Some(format!("[{}]", address.ip())),
        };
        let hosts = LOOPBACK_HOSTS.map(str::to_owned).into_iter().chain(own);
        let hosts = hosts.chain(self.allow_host.clone()).collect();
        Ok(Some(Endpoint { address, token, token_is_new, hosts }))
    }
}

fn address(word: &str) -> Result<SocketAddr, &'static str> {
    match word.strip_prefix("localhost:").unwrap_or(word).parse::<u16>() {
        Ok(port) => Ok((Ipv4Addr::LOCALHOST, port).into()),
        Err(_) => word.parse().map_err(|_| "give a port, or an address such as 0.0.0.0:8765"),
    }
}

/// The port is dropped, since a proxy or a port mapping changes it.
fn host(word: &str) -> Result<String, &'static str> {
    match word.trim().parse::<Authority>() {
        Ok(authority) if !word.contains(['*', '@']) => Ok(authority.host().to_owned()),
        _ => Err("give a host's name or address, without a scheme, a path or a wildcard"),
    }
}
