//! Finds out which participant a request comes from.

use std::sync::Arc;

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use lagfair_study::{Participant, Step};

use super::error_page::ErrorPage;
use super::link::SecretLink;
use super::server::StudyServer;

/// The participant whose link a request came by. A handler that takes one refuses any other link.
pub(super) struct Visitor {
    pub(super) server: Arc<StudyServer>,
    pub(super) participant: Participant,
    pub(super) link: SecretLink,
}

impl Visitor {
    /// Returns what the participant does next.
    pub(super) fn next_step(&self) -> Result<Step, ErrorPage> {
        self.server.with_conductor(|conductor| conductor.step(&self.participant))
    }
}

impl FromRequestParts<Arc<StudyServer>> for Visitor {
    type Rejection = ErrorPage;

    async fn from_request_parts(
        parts: &mut Parts,
        server: &Arc<StudyServer>,
    ) -> Result<Self, ErrorPage> {
        let link = SecretLink::read("study", parts).await?;
        let participant =
            server.find_participant(&link.secret)?.ok_or_else(ErrorPage::unknown_link)?;
        Ok(Self { server: Arc::clone(server), participant, link })
    }
}
