//! The files that the pages load, and the frame that they share.

use axum::extract::Path;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use include_dir::{Dir, include_dir};
use maud::{DOCTYPE, Markup, html};

static ASSETS: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets");

pub(crate) async fn serve(Path(name): Path<String>) -> Response {
    let kind = match name.rsplit('.').next() {
        Some("js") => "text/javascript",
        Some("css") => "text/css",
        _ => "image/svg+xml",
    };
    match ASSETS.get_file(name) {
        Some(file) => {
            ([(header::CONTENT_TYPE, kind), (header::CACHE_CONTROL, "no-cache")], file.contents())
                .into_response()
        }
        None => StatusCode::NOT_FOUND.into_response(),
    }
}

/// A page that loads the script and the style sheet called `name`.
pub(crate) fn page(title: &str, name: &str, body: Markup) -> Markup {
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) " \u{b7} Lagfair" }
                link rel="icon" href="/assets/icon.svg";
                link rel="stylesheet" href="/assets/base.css";
                link rel="stylesheet" href={ "/assets/" (name) ".css" };
                script type="module" src={ "/assets/" (name) ".js" } {}
            }
            body { (body) p #lost role="alert" hidden {} }
        }
    }
}
