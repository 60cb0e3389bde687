//! The links that carry a participant's or the experimenter's secret.

use axum::extract::{FromRequestParts, RawPathParams};
use axum::http::request::Parts;

use super::error_page::ErrorPage;
use crate::guard::Guard;

/// The link that a request came by, whose path starts with `/{section}/{secret}`.
pub(super) struct SecretLink {
    section: &'static str,
    pub(super) secret: String,
    /// The query that every link to this server must end with.
    pub(super) token_query: String,
}

impl SecretLink {
    /// Reads the link of a request whose route has the parameter `secret`. This does not check
    /// that the secret is genuine.
    pub(super) async fn read(section: &'static str, parts: &mut Parts) -> Result<Self, ErrorPage> {
        let parameters = RawPathParams::from_request_parts(parts, &())
            .await
            .map_err(|_| ErrorPage::unknown_link())?;
        let (_, secret) = parameters
            .iter()
            .find(|(name, _)| *name == "secret")
            .ok_or_else(ErrorPage::unknown_link)?;
        let guard: &Guard = parts.extensions.get().ok_or_else(ErrorPage::unknown_link)?;
        Ok(Self { section, secret: secret.to_owned(), token_query: guard.token_query() })
    }

    /// Returns the address of the main page of whoever has this link.
    pub(super) fn home(&self) -> String {
        self.to("")
    }

    /// Returns the address of a page below the main one, such as `/pause`.
    pub(super) fn to(&self, subpath: &str) -> String {
        format!("/{}/{}{subpath}{}", self.section, self.secret, self.token_query)
    }
}
