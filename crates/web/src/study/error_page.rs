//! The page that is shown when a request cannot be carried out.

use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use maud::html;

use crate::assets;

/// What a participant is told when the results cannot be written. The cause goes only to the
/// experimenter, because it may give a condition away.
pub(super) const NOT_SAVED: &str = "That could not be saved, and the experimenter has been told \
    why. Keep this page open, and tell them too.";

pub(super) struct ErrorPage {
    status: StatusCode,
    message: String,
}

impl ErrorPage {
    /// Creates the page for a link whose secret belongs to nobody.
    pub(super) fn unknown_link() -> Self {
        let message = "This link leads nowhere. Check that it is whole.".to_owned();
        Self { status: StatusCode::NOT_FOUND, message }
    }

    /// Creates the page for a request that was understood, but refused for this reason.
    pub(super) fn refused(reason: impl ToString) -> Self {
        Self { status: StatusCode::UNPROCESSABLE_ENTITY, message: reason.to_string() }
    }

    /// Creates the page for a failure of the results file.
    pub(super) fn not_saved() -> Self {
        Self { status: StatusCode::INSUFFICIENT_STORAGE, message: NOT_SAVED.to_owned() }
    }
}

impl IntoResponse for ErrorPage {
    fn into_response(self) -> Response {
        // `answers.js` shows the first paragraph to a participant whose answer was refused.
        let body = html! {
            header { b.brand { "Study" } }
            main {
                h1 { "Sorry" }
                p { (self.message) }
            }
        };
        (self.status, assets::page("Sorry", "study", body)).into_response()
    }
}
