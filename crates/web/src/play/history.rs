//! The live plots of latency and help, and the list of the help in force.

use std::collections::VecDeque;
use std::time::Duration;

use lagfair::Compensator;
use lagfair::spec::{GroupSpec, Mode};
use lagfair_games::{ReferenceGame, Unit};
use lagfair_report::{Plot, round_range};
use maud::{Markup, html};

const RECORD_INTERVAL: Duration = Duration::from_millis(250);
/// How far back the plots go, in seconds.
const SPAN_S: f64 = 20.0;
const PLOT_SIZE: [f64; 2] = [320.0, 100.0];
/// The latency plot is at least this high, in ms, so that a local connection's noise looks small.
const MIN_LATENCY_RANGE_MS: f64 = 50.0;
/// Help smaller than this is not stretched to the full height of the plot.
const MIN_PEAK_HELP: f64 = 0.25;

/// The latency and the help at one time.
struct Moment {
    at: Duration,
    /// The longest round trip since the moment before.
    highest_ms: f64,
    latency_ms: f64,
    /// Each group's name, and its factor or offset.
    factors: Vec<(String, f64)>,
}

#[derive(Default)]
pub(super) struct History {
    moments: VecDeque<Moment>,
    /// The longest round trip since the last moment.
    highest_ms: f64,
}

impl History {
    pub(super) fn note_round_trip(&mut self, round_trip_ms: f64) {
        self.highest_ms = self.highest_ms.max(round_trip_ms);
    }

    /// Records how things stand, if that is due, and returns whether it was.
    pub(super) fn record_if_due(
        &mut self,
        now: Duration,
        game: &ReferenceGame,
        player: &Compensator,
    ) -> bool {
        if self.moments.back().is_some_and(|last| now < last.at + RECORD_INTERVAL) {
            return false;
        }
        self.moments.retain(|moment| (now - moment.at).as_secs_f64() <= SPAN_S);
        let factors = groups_in_force(game, player);
        self.moments.push_back(Moment {
            at: now,
            highest_ms: std::mem::take(&mut self.highest_ms),
            latency_ms: player.measured_ms().unwrap_or(0.0),
            factors: factors.map(|(group, value)| (group.name.clone(), value)).collect(),
        });
        true
    }

    /// Draws the plots and the list.
    pub(super) fn readout(&self, game: &ReferenceGame, player: &Compensator) -> Markup {
        html! {
            div #readout {
                (self.latency_plot(player))
                (self.help_plot(game, player))
                (factor_list(game, player))
            }
        }
    }

    /// Returns points of seconds before now, and `value` at that moment.
    fn series(&self, value: impl Fn(&Moment) -> f64) -> impl Iterator<Item = [f64; 2]> {
        let now = self.moments.back().map_or(Duration::ZERO, |last| last.at);
        self.moments.iter().map(move |moment| [-(now - moment.at).as_secs_f64(), value(moment)])
    }

    fn latency_plot(&self, player: &Compensator) -> Markup {
        let values =
            self.moments.iter().flat_map(|moment| [0.0, moment.highest_ms, moment.latency_ms]);
        let plot = Plot::new(PLOT_SIZE, [-SPAN_S, 0.0], round_range(values, MIN_LATENCY_RANGE_MS));
        let latency = player.measured_ms().map_or("?".to_owned(), |ms| format!("{ms:.0}"));
        html! {
            figure {
                figcaption {
                    span.key.accent { "Latency " b #latency { (latency) } " ms" }
                    span.key.faint { "Longest round trip" }
                }
                svg viewBox=(plot.view_box()) role="img"
                    aria-label="Latency over the last 20 seconds" {
                    (plot.grid("s"))
                    (plot.line("faint", self.series(|moment| moment.highest_ms)))
                    (plot.line("accent", self.series(|moment| moment.latency_ms)))
                }
            }
        }
    }

    /// Draws a line for each group, as a share of its own peak. On a common scale, offsets in
    /// milliseconds would flatten the factors.
    fn help_plot(&self, game: &ReferenceGame, player: &Compensator) -> Markup {
        let plot = Plot::new(PLOT_SIZE, [-SPAN_S, 0.0], [0.0, 100.0]);
        let line = |index: usize, group: &GroupSpec| {
            let help = |moment: &Moment| {
                let found = moment.factors.iter().find(|(name, _)| *name == group.name);
                found.map_or(0.0, |(_, value)| (value - group.mode.neutral()).abs())
            };
            let peak = self.moments.iter().map(help).fold(MIN_PEAK_HELP, f64::max);
            plot.line(&format!("series{index}"), self.series(|moment| 100.0 * help(moment) / peak))
        };
        html! {
            figure {
                figcaption.hint { "Help, as % of its recent peak" }
                svg viewBox=(plot.view_box()) role="img"
                    aria-label="Help over the last 20 seconds" {
                    (plot.grid("s"))
                    @for (index, (group, _)) in groups_in_force(game, player).enumerate() {
                        (line(index, group))
                    }
                }
            }
        }
    }
}

/// Returns the groups that drive something in `game`, each with its factor or offset.
fn groups_in_force<'a>(
    game: &ReferenceGame,
    player: &'a Compensator,
) -> impl Iterator<Item = (&'a GroupSpec, f64)> {
    let drives_game = |group: &GroupSpec| {
        let mut names = group.effective_targets().into_iter().filter_map(|target| target.attribute);
        names.any(|name| game.attribute(&name).is_some())
    };
    let values = player.factors().map(|(_, value)| value);
    player.profile().groups().iter().zip(values).filter(move |(group, _)| drives_game(group))
}

fn factor_list(game: &ReferenceGame, player: &Compensator) -> Markup {
    html! {
        div #factors {
            @if groups_in_force(game, player).next().is_none() { p.hint { "No help" } }
            @for (index, (group, value)) in groups_in_force(game, player).enumerate() {
                @let (label, text) = describe(game, group, value);
                p title=(group.name) {
                    span class={ "key series" (index) } { (label) }
                    b data-factor=(group.name) { (text) }
                }
            }
            @if player.personal_share() < 1.0 {
                p title="A player who does better than intended gets less help" {
                    span { "Share of help kept" }
                    b #kept { (Unit::Share.format(player.personal_share())) }
                }
            }
        }
    }
}

/// Returns what to call a group, and its factor or offset as text.
fn describe<'a>(game: &ReferenceGame, group: &'a GroupSpec, value: f64) -> (&'a str, String) {
    let attribute = match &group.effective_targets()[..] {
        [only] => only.attribute.as_deref().and_then(|name| game.attribute(name)),
        _ => None,
    };
    let text = match (group.mode, attribute.map(|attribute| attribute.unit)) {
        (Mode::Factor, _) => Unit::Times.format(value),
        (Mode::Offset, None | Some(Unit::Times)) => format!("{value:+.2}"),
        (Mode::Offset, Some(unit)) => unit.format(value),
    };
    (attribute.map_or(&group.name, |attribute| attribute.label), text)
}
