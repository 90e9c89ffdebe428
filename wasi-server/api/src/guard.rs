//! Who may ask.

use std::net::IpAddr;

use http::StatusCode;
use http::header::{AUTHORIZATION, HOST, ORIGIN};
use http::request::Parts;
use http::uri::Authority;
use sha2::{Digest, Sha256};

use crate::{Refusal, Route};

/// The token comes from the environment, because every user of a machine can read a command line.
pub const TOKEN_VARIABLE: &str = "CODEGRAPH_EDGE_TOKEN";

/// A shorter token could be found by trying.
const MIN_TOKEN_LENGTH: usize = 16;

pub struct Guard {
    /// Digests are compared, so the time that it takes tells nothing about the token.
    token_digest: Option<[u8; 32]>,
    /// The names that the server goes by, besides those of loopback. `None` is any name.
    hosts: Option<Vec<String>>,
}

impl Guard {
    /// A server that `is_exposed` beyond loopback needs a token. It then answers to any name, unless some are given.
    pub fn new(token: Option<&str>, hosts: Vec<String>, is_exposed: bool) -> Result<Self, String> {
        let token = token.map(str::trim);
        if token.is_some_and(|it| it.len() < MIN_TOKEN_LENGTH || !it.bytes().all(|byte| byte.is_ascii_graphic())) {
            return Err(format!("{TOKEN_VARIABLE} must be {MIN_TOKEN_LENGTH} or more ASCII characters without spaces"));
        }
        if token.is_none() && (is_exposed || !hosts.is_empty()) {
            return Err(format!("serving beyond loopback needs a bearer token; set {TOKEN_VARIABLE}"));
        }
        let hosts = (!is_exposed || !hosts.is_empty()).then_some(hosts);
        Ok(Self { token_digest: token.map(|token| Sha256::digest(token).into()), hosts })
    }

    /// The route of a request that may go on.
    pub fn admit(&self, request: &Parts) -> Result<Route, Refusal> {
        let route = Route::of(request);
        // A load balancer asks under whatever address it has, and learns nothing.
        if !matches!(route, Ok(Route::Health)) {
            self.check_names(request)?;
        }
        if !matches!(route, Ok(Route::Health | Route::OpenApi | Route::App(_))) {
            self.check_token(request)?;
        }
        route
    }

    /// Another site's page can reach this port, under its own name too once that name points here.
    fn check_names(&self, request: &Parts) -> Result<(), Refusal> {
        let named = request.headers.get(HOST).and_then(|host| Authority::try_from(host.as_bytes()).ok());
        let authority = request.uri.authority().cloned().or(named).filter(|it| self.goes_by(it.host()));
        let Some(authority) = authority else {
            return Err(Refusal::new(StatusCode::FORBIDDEN, "the Host header is not a name of this server"));
        };
        let is_own = |origin: &str| {
            let rest = origin.strip_prefix("http://").or(origin.strip_prefix("https://"));
            rest.is_some_and(|rest| rest.eq_ignore_ascii_case(authority.as_str()))
        };
        if request.headers.get_all(ORIGIN).iter().all(|origin| origin.to_str().is_ok_and(is_own)) {
            return Ok(());
        }
        Err(Refusal::new(StatusCode::FORBIDDEN, "pages of another origin may not use this server"))
    }

    fn goes_by(&self, host: &str) -> bool {
        let is_loopback = host.eq_ignore_ascii_case("localhost")
            || host.trim_matches(['[', ']']).parse::<IpAddr>().is_ok_and(|address| address.is_loopback());
        is_loopback || self.hosts.as_ref().is_none_or(|hosts| hosts.iter().any(|it| it.eq_ignore_ascii_case(host)))
    }

    fn check_token(&self, request: &Parts) -> Result<(), Refusal> {
        let Some(expected) = self.token_digest else { return Ok(()) };
        let credentials = request.headers.get(AUTHORIZATION).and_then(|value| value.to_str().ok()?.split_once(' '));
        let token = credentials.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
        if token.is_some_and(|(_, token)| Sha256::digest(token.trim())[..] == expected) {
            return Ok(());
        }
        Err(Refusal::new(StatusCode::UNAUTHORIZED, "send this server's token as `Authorization: Bearer TOKEN`"))
    }
}
