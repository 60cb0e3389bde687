//! Keeps other web pages, and on a wider network strangers, from driving the server.

use std::io;
use std::net::{IpAddr, SocketAddr};

use axum::extract::{Query, Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use subtle::ConstantTimeEq;

const POLICY: &str = "default-src 'self'; style-src 'self' 'unsafe-inline'; frame-ancestors 'none'";

#[derive(Debug, Clone)]
pub(crate) struct Guard {
    /// Needed wherever other machines can connect.
    token: Option<String>,
}

#[derive(serde::Deserialize)]
struct Offered {
    token: String,
}

impl Guard {
    pub(crate) fn for_address(address: SocketAddr) -> io::Result<Self> {
        let mut secret = [0; 16];
        getrandom::fill(&mut secret).map_err(io::Error::other)?;
        Ok(Self::with_token(address, format!("{:032x}", u128::from_le_bytes(secret))))
    }

    /// For links that must outlast the server.
    pub(crate) fn with_token(address: SocketAddr, token: String) -> Self {
        Self { token: (!address.ip().is_loopback()).then_some(token) }
    }

    /// What a link to one of the pages must end with.
    pub(crate) fn query(&self) -> String {
        self.token.as_ref().map(|token| format!("?token={token}")).unwrap_or_default()
    }

    fn refusal(&self, request: &Request) -> Option<&'static str> {
        let text =
            |name| request.headers().get(name).map(|value| value.to_str().unwrap_or_default());
        let host = text(header::HOST).unwrap_or_default();
        let is_own = |origin: &str| {
            origin.split_once("://").is_some_and(|(_, from)| from.eq_ignore_ascii_case(host))
        };
        if !text(header::ORIGIN).is_none_or(is_own) {
            return Some("Another site's page may not use this server.");
        }
        let Some(token) = &self.token else {
            // A site can point a name of its own at this machine. Any port will do, for proxies.
            return (!names_loopback(host)).then_some("This server answers only as localhost.");
        };
        let offered = Query::<Offered>::try_from_uri(request.uri());
        let matches =
            offered.is_ok_and(|offered| offered.token.as_bytes().ct_eq(token.as_bytes()).into());
        (!matches).then_some("Open the whole address that lagfair printed, with its token.")
    }
}

fn names_loopback(host: &str) -> bool {
    host.parse::<Authority>().is_ok_and(|authority| {
        let name = authority.host().trim_matches(['[', ']']);
        name.eq_ignore_ascii_case("localhost")
            || name.parse::<IpAddr>().is_ok_and(|address| address.is_loopback())
    })
}

pub(crate) async fn check(
    State(guard): State<Guard>,
    mut request: Request,
    next: Next,
) -> Response {
    if let Some(refusal) = guard.refusal(&request) {
        return (StatusCode::FORBIDDEN, refusal).into_response();
    }
    request.extensions_mut().insert(guard);
    let mut response = next.run(request).await;
    let headers =
        [(header::CONTENT_SECURITY_POLICY, POLICY), (header::REFERRER_POLICY, "same-origin")];
    response
        .headers_mut()
        .extend(headers.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}

#[cfg(test)]
mod tests {
    use super::*;

    fn admits(guard: &Guard, path: &str, host: &str, origin: Option<&str>) -> bool {
        let request = Request::builder().uri(path).header("host", host);
        let request =
            origin.into_iter().fold(request, |request, origin| request.header("origin", origin));
        guard.refusal(&request.body(Default::default()).unwrap()).is_none()
    }

    #[test]
    fn on_loopback_only_its_own_pages_get_in() {
        let guard = Guard::for_address(([127, 0, 0, 1], 80).into()).unwrap();
        for host in ["localhost:1", "127.0.0.1:9000", "[::1]:80"] {
            assert!(admits(&guard, "/", host, Some(&format!("http://{host}"))));
            assert!(
                ["http://localhost:2", "null", "http://example.com"].iter().all(|from| !admits(
                    &guard,
                    "/",
                    host,
                    Some(from)
                ))
            );
        }
        assert!(
            ["example.com", "localhost.example.com", ""]
                .iter()
                .all(|host| !admits(&guard, "/", host, None))
        );
    }

    #[test]
    fn on_a_network_only_the_token_gets_in() {
        let guard = Guard::for_address(([0, 0, 0, 0], 80).into()).unwrap();
        assert!(admits(&guard, &format!("/edit{}", guard.query()), "lab-pc", None));
        assert!(["/edit", "/edit?token=", "/edit?token=0"].iter().all(|path| !admits(
            &guard,
            path,
            "localhost",
            None
        )));
    }
}
