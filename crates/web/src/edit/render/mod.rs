//! The editor's page, in parts that each replace the element with their id.

mod bar;
mod chart;
mod curve;
mod fields;
mod group;
mod scene;
mod side;
mod targets;

pub(super) use chart::axes;
use lagfair_games::live::TITLES;
use maud::{Markup, html};

use super::tab::Tab;
use super::workbench::Workbench;
use crate::assets;

/// `query` ends each link.
pub(super) fn page(query: &str) -> Markup {
    let body = html! {
        header #bar {}
        section #scene aria-label="The game's objects" {}
        main { div #message {} div #group {} }
        aside {
            section #live {}
            section {
                h2 { "Try it in a reference game" }
                p.links { @for title in TITLES { a href={ "/play/" (title.name) (query) } target="lagfair-game" { (title.name) } } }
            }
            section #calibration {}
            section #settings {}
        }
    };
    assets::page("Editor", "edit", body)
}

pub(super) fn parts(bench: &Workbench, tab: &Tab) -> [Markup; 7] {
    [
        bar::bar(bench),
        bar::message(bench, tab),
        scene::scene(bench, tab),
        group::group(bench, tab),
        side::live(bench),
        side::calibration(bench, tab),
        side::settings(bench),
    ]
}
