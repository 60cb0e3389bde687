//! The visitor's three scores side by side, and what can truthfully be said of them.

use lagfair::trial::Outcome;
use lagfair_games::{Figure, ReferenceGame, Unit};
use maud::{Markup, html};

use crate::play::options::ProfileChoice;

/// A connection with more latency of its own than this, in ms, is too slow to pass for local play.
const MAX_LOCAL_MS: f64 = 25.0;
/// The highest bar fills this much of its space, which leaves room for its number.
const MAX_BAR_PERCENT: f64 = 75.0;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Condition {
    Local,
    Lag,
    LagWithHelp,
}

/// One of the rounds that count, once it is over.
#[derive(Debug)]
pub(super) struct FinishedRound {
    pub(super) condition: Condition,
    /// Its place in the order of play, from 1.
    pub(super) number: usize,
    /// The mean of the round trips that were measured during it.
    pub(super) latency_ms: Option<f64>,
    pub(super) outcome: Outcome,
}

/// Returns the results of a comparison in which each condition has been played once.
pub(super) fn section(
    game: &ReferenceGame,
    help: &ProfileChoice,
    rounds: &[FinishedRound],
) -> Markup {
    let mut rounds: Vec<&FinishedRound> = rounds.iter().collect();
    rounds.sort_by_key(|round| round.condition);
    let compared = game.comparison.as_ref().map_or(0, |plan| plan.restored_figure);
    let figure = &game.figures[compared];
    let scores = [0, 1, 2].map(|index| figure.value_in(&rounds[index].outcome).unwrap_or(0.0));
    let best = scores.into_iter().fold(f64::MIN_POSITIVE, f64::max);
    let own_ms = rounds[0].latency_ms.filter(|&ms| ms > MAX_LOCAL_MS);
    html! {
        h1 { "Your " (figure.label) }
        div.columns {
            @for (round, score) in rounds.iter().zip(scores) {
                (column(game, compared, round, score / best))
            }
        }
        p #verdict { (verdict(figure, scores)) }
        p { "The help was \u{201c}" (help.label) "\u{201d}. " (help.about) }
        @if let Some(ms) = own_ms {
            p.warning {
                "Your own connection added " (Unit::Milliseconds.format(ms))
                " to every round, so none was truly local."
            }
        }
        p.hint {
            "One short round is a noisy measure, and people improve as they go, "
            "so another try will differ. "
            @if game.technique(&help.key).is_some() {
                "The amount of help was calibrated to restore the " (figure.label)
                " of simulated players."
            }
        }
    }
}

/// Returns one round's column. `compared` is the index of the game's figure that the bar shows,
/// and `height` is the bar's height as a share of the highest bar.
fn column(game: &ReferenceGame, compared: usize, round: &FinishedRound, height: f64) -> Markup {
    let (name, class) = match round.condition {
        Condition::Local => ("Local play", "local"),
        Condition::Lag => ("Lag", "lag"),
        Condition::LagWithHelp => ("Lag with help", "helped"),
    };
    let text = |figure: &Figure| figure.unit.format(figure.value_in(&round.outcome).unwrap_or(0.0));
    html! {
        article class=(class) aria-label=(name) {
            div.bar {
                b { (text(&game.figures[compared])) }
                i style=(format!("height:{:.0}%", MAX_BAR_PERCENT * height)) {}
            }
            h3 { (name) }
            p.hint {
                "Round " (round.number)
                @if let Some(ms) = round.latency_ms { ", at " (Unit::Milliseconds.format(ms)) }
            }
            @for (index, figure) in game.figures.iter().enumerate() {
                @if index != compared { p { (figure.label) ": " (text(figure)) } }
            }
        }
    }
}

/// Says what lag and help did to a score of which more is better.
fn verdict(figure: &Figure, [local, lagged, helped]: [f64; 3]) -> String {
    if local <= 0.0 {
        return "You scored nothing in local play, so there is nothing to compare with.".to_owned();
    }
    let meaning = if lagged >= local {
        "Lag cost you nothing this time."
    } else if helped <= lagged {
        "Help gave nothing back this time."
    } else if helped < local {
        "Help gave back part of what lag took."
    } else if helped == local {
        "Help gave back all that lag took."
    } else {
        "Help gave back more than lag took."
    };
    format!(
        "Against local play, your {} came to {} with lag, and {} with lag and help. {meaning}",
        figure.label,
        Unit::Share.format(lagged / local),
        Unit::Share.format(helped / local),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_verdict_claims_only_what_the_scores_show() {
        let figure = &lagfair_games::GAMES[0].figures[0];
        for (scores, expected) in [
            ([20.0, 10.0, 18.0], "50% with lag, and 90% with lag and help. Help gave back part"),
            ([20.0, 10.0, 20.0], "gave back all"),
            ([20.0, 10.0, 25.0], "more than lag took"),
            ([20.0, 10.0, 10.0], "gave nothing back"),
            ([20.0, 21.0, 30.0], "cost you nothing"),
            ([0.0, 3.0, 5.0], "nothing to compare"),
        ] {
            assert!(verdict(figure, scores).contains(expected), "{scores:?}");
        }
    }
}
