//! The page that guides a visitor through the blind comparison.

use lagfair_games::{GAMES, ReferenceGame};
use maud::{Markup, html};

use crate::assets;
use crate::play::page::stage;

const STEPS: [&str; 5] = ["Practice", "Round 1", "Round 2", "Round 3", "Your scores"];

/// Returns the page. Each of its links ends with `token_query`.
pub(in crate::play) fn page(game: &ReferenceGame, token_query: &str) -> Markup {
    let others = GAMES.iter().filter(|other| other.comparison.is_some() && other.name != game.name);
    let body = html! {
        header {
            b.brand { "Lagfair" }
            span { "The two-minute blind test" }
        }
        main { (stage(game)) section #results hidden {} }
        aside {
            p {
                "A streamed game answers every input late, and that lag makes it harder. "
                "Lagfair measures the lag, and helps the player by changing the game to match."
            }
            p { "After a short practice, you play three rounds in a secret order:" }
            ul {
                li { "one with no added lag," }
                li { "one with lag," }
                li { "and one with lag and help." }
            }
            p { "Play each as well as you can. At the end you see which was which." }
            (steps(0))
            p { a href={ "/compare/" (game.name) (token_query) } { "Start again" } }
            @for other in others {
                p {
                    a href={ "/compare/" (other.name) (token_query) } {
                        "Take the test in the game " (other.name)
                    }
                }
            }
            p {
                a href={ "/play/" (game.name) (token_query) } {
                    "Play freely, with your own settings"
                }
            }
        }
    };
    assets::page("Blind test", "compare", body)
}

/// Returns the parts of the page that change. `step` is an index into the list of steps.
pub(super) fn progress(step: usize, results: Option<Markup>) -> Markup {
    html! {
        (steps(step))
        section #results hidden[results.is_none()] { (results.unwrap_or_default()) }
    }
}

fn steps(current: usize) -> Markup {
    html! {
        ol #steps aria-label="Steps" {
            @for (index, name) in STEPS.iter().enumerate() {
                li.done[index < current] aria-current=[(index == current).then_some("step")] {
                    (name)
                }
            }
        }
    }
}
