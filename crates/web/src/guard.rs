//! Decides which requests may use the server.
//!
//! - Another site's page is always refused, so that it cannot act through the user's browser.
//! - On a loopback address, a request must also name this machine as its host.
//! - On any other address, a request must carry a secret token instead.

use std::io;
use std::net::{IpAddr, SocketAddr};

use axum::extract::{Query, Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderName, HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use subtle::ConstantTimeEq;

/// The pages load only from this server, and no other page may show them in a frame.
const CONTENT_SECURITY_POLICY: &str =
    "default-src 'self'; style-src 'self' 'unsafe-inline'; frame-ancestors 'none'";

#[derive(Debug, Clone)]
pub(crate) struct Guard {
    /// The token that every request needs. There is none if only this machine can connect.
    token: Option<String>,
}

/// The reason why a request was refused. The browser shows the message.
#[derive(Debug, thiserror::Error)]
enum AccessError {
    #[error("Another site's page may not use this server.")]
    OtherOrigin,
    #[error("This server answers only as localhost.")]
    OtherHost,
    #[error("Open the whole address that lagfair printed, with its token.")]
    WrongToken,
}

#[derive(serde::Deserialize)]
struct TokenQuery {
    token: String,
}

impl Guard {
    /// Creates a guard with a random token, for a server that listens on `address`.
    pub(crate) fn for_address(address: SocketAddr) -> io::Result<Self> {
        let mut random_bytes = [0; 16];
        getrandom::fill(&mut random_bytes).map_err(io::Error::other)?;
        let token = format!("{:032x}", u128::from_le_bytes(random_bytes));
        Ok(Self::with_token(address, token))
    }

    /// Creates a guard with a given token, so that links keep working after a restart.
    pub(crate) fn with_token(address: SocketAddr, token: String) -> Self {
        let needs_token = !address.ip().is_loopback();
        Self { token: needs_token.then_some(token) }
    }

    /// Returns the query that a link to one of the pages must end with. It may be empty.
    pub(crate) fn token_query(&self) -> String {
        match &self.token {
            Some(token) => format!("?token={token}"),
            None => String::new(),
        }
    }

    fn check(&self, request: &Request) -> Result<(), AccessError> {
        let host = header_text(request, header::HOST).unwrap_or_default();
        if header_text(request, header::ORIGIN).is_some_and(|origin| !is_origin_of(host, origin)) {
            return Err(AccessError::OtherOrigin);
        }
        match &self.token {
            Some(token) if has_token(request, token) => Ok(()),
            Some(_) => Err(AccessError::WrongToken),
            // This stops DNS rebinding, in which a site points a name of its own at this machine.
            None if is_loopback_host(host) => Ok(()),
            None => Err(AccessError::OtherHost),
        }
    }
}

/// The middleware that applies a guard. It also passes the guard on, for handlers to make links.
pub(crate) async fn check_access(
    State(guard): State<Guard>,
    mut request: Request,
    next: Next,
) -> Response {
    if let Err(error) = guard.check(&request) {
        return (StatusCode::FORBIDDEN, error.to_string()).into_response();
    }
    request.extensions_mut().insert(guard);
    let mut response = next.run(request).await;
    let headers = response.headers_mut();
    let policy = HeaderValue::from_static(CONTENT_SECURITY_POLICY);
    headers.insert(header::CONTENT_SECURITY_POLICY, policy);
    // The pages' addresses hold secrets, which other sites must not be told.
    headers.insert(header::REFERRER_POLICY, HeaderValue::from_static("same-origin"));
    response
}

/// Returns a header's value, if the request has it. A value that is not text counts as empty.
fn header_text(request: &Request, name: HeaderName) -> Option<&str> {
    request.headers().get(name).map(|value| value.to_str().unwrap_or_default())
}

fn is_origin_of(host: &str, origin: &str) -> bool {
    origin.split_once("://").is_some_and(|(_, origin_host)| origin_host.eq_ignore_ascii_case(host))
}

fn has_token(request: &Request, token: &str) -> bool {
    let Ok(query) = Query::<TokenQuery>::try_from_uri(request.uri()) else { return false };
    // The comparison takes a constant time, so that timing it reveals nothing of the token.
    query.token.as_bytes().ct_eq(token.as_bytes()).into()
}

/// Returns true if `host` is a loopback name or address. Any port will do, so that proxies work.
fn is_loopback_host(host: &str) -> bool {
    let Ok(authority) = host.parse::<Authority>() else { return false };
    let name = authority.host().trim_matches(['[', ']']);
    name.eq_ignore_ascii_case("localhost")
        || name.parse::<IpAddr>().is_ok_and(|address| address.is_loopback())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn admits(guard: &Guard, path: &str, host: &str, origin: Option<&str>) -> bool {
        let mut request = Request::builder().uri(path).header("host", host);
        if let Some(origin) = origin {
            request = request.header("origin", origin);
        }
        guard.check(&request.body(Default::default()).unwrap()).is_ok()
    }

    #[test]
    fn on_loopback_only_its_own_pages_get_in() {
        let guard = Guard::for_address(([127, 0, 0, 1], 80).into()).unwrap();
        for host in ["localhost:1", "127.0.0.1:9000", "[::1]:80"] {
            assert!(admits(&guard, "/", host, Some(&format!("http://{host}"))), "{host}");
            for origin in ["http://localhost:2", "null", "http://example.com"] {
                assert!(!admits(&guard, "/", host, Some(origin)), "{host} from {origin}");
            }
        }
        for host in ["example.com", "localhost.example.com", ""] {
            assert!(!admits(&guard, "/", host, None), "{host}");
        }
    }

    #[test]
    fn on_a_network_only_the_token_gets_in() {
        let guard = Guard::for_address(([0, 0, 0, 0], 80).into()).unwrap();
        assert!(admits(&guard, &format!("/edit{}", guard.token_query()), "lab-pc", None));
        for path in ["/edit", "/edit?token=", "/edit?token=0"] {
            assert!(!admits(&guard, path, "localhost", None), "{path}");
        }
    }
}
