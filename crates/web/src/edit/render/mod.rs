//! The editor's page, in parts that each replace the element with their id.

mod chart;
mod curve;
mod fields;
mod group;
mod levels;
mod scene;
mod settings;
mod sidebar;
mod smoothing;
mod targets;
mod top_bar;

pub(super) use chart::axes;
use lagfair_games::GAMES;
use maud::{Markup, html};

use super::view::View;
use super::workbench::Workbench;
use crate::assets;

/// Returns the page with its parts still empty. They are filled in over its socket.
pub(super) fn page(token_query: &str) -> Markup {
    let body = html! {
        header #bar {}
        section #scene aria-label="The game's objects" {}
        main { div #message {} div #group {} section #levels {} }
        aside {
            section #live {}
            section {
                h2 { "Try it in a reference game" }
                p.links {
                    @for game in GAMES {
                        a href={ "/play/" (game.name) (token_query) } target="lagfair-game" {
                            (game.name)
                        }
                    }
                }
            }
            section #calibration {}
            section #settings {}
        }
    };
    assets::page("Editor", "edit", body)
}

/// Returns every part of the page, always in the same order.
pub(super) fn parts(workbench: &Workbench, view: &View) -> [Markup; 8] {
    [
        top_bar::bar(workbench),
        top_bar::messages(workbench, view),
        scene::scene(workbench, view),
        group::groups(workbench, view),
        levels::levels(workbench),
        sidebar::live_state(workbench),
        sidebar::calibration(workbench, view),
        settings::settings(workbench),
    ]
}
