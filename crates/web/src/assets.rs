//! The scripts and style sheets that are built into the program, and the HTML around every page.

use axum::extract::Path;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use include_dir::{Dir, include_dir};
use maud::{DOCTYPE, Markup, html};

static ASSETS: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets");

pub(crate) async fn serve(Path(name): Path<String>) -> Response {
    let Some(file) = ASSETS.get_file(&name) else {
        return StatusCode::NOT_FOUND.into_response();
    };
    let content_type = match name.rsplit('.').next() {
        Some("js") => "text/javascript",
        Some("css") => "text/css",
        _ => "image/svg+xml",
    };
    // Another version of Lagfair may serve the same address tomorrow.
    let headers = [(header::CONTENT_TYPE, content_type), (header::CACHE_CONTROL, "no-cache")];
    (headers, file.contents()).into_response()
}

/// Returns a whole page, which loads the script and the style sheet called `asset_name`.
pub(crate) fn page(title: &str, asset_name: &str, body: Markup) -> Markup {
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) " \u{b7} Lagfair" }
                link rel="icon" href="/assets/icon.svg";
                link rel="stylesheet" href="/assets/base.css";
                link rel="stylesheet" href={ "/assets/" (asset_name) ".css" };
                script type="module" src={ "/assets/" (asset_name) ".js" } {}
            }
            body {
                (body)
                // The script shows this banner when it loses its connection to the server.
                p #lost role="alert" hidden {}
            }
        }
    }
}
