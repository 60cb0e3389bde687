//! The live plot of latency and help.

use std::collections::VecDeque;
use std::time::Duration;

use lagfair::Compensator;
use maud::{Markup, html};

use crate::plot::{Plot, range_of};

const EVERY: Duration = Duration::from_millis(250);
const SPAN_S: f64 = 20.0;
const MOST_FACTORS: usize = 6;

struct Moment {
    at: Duration,
    highest_ms: f64,
    latency_ms: f64,
    factors: Vec<(String, f64)>,
}

#[derive(Default)]
pub(super) struct History {
    moments: VecDeque<Moment>,
    highest_ms: f64,
}

impl History {
    pub(super) fn note_round_trip(&mut self, round_trip_ms: f64) {
        self.highest_ms = self.highest_ms.max(round_trip_ms);
    }

    /// Records how things stand and draws it, if that is due.
    pub(super) fn readout(&mut self, now: Duration, player: &Compensator) -> Option<Markup> {
        if self.moments.back().is_some_and(|last| now < last.at + EVERY) {
            return None;
        }
        self.moments.retain(|moment| (now - moment.at).as_secs_f64() <= SPAN_S);
        self.moments.push_back(Moment {
            at: now,
            highest_ms: std::mem::take(&mut self.highest_ms),
            latency_ms: player.latency_ms().unwrap_or(0.0),
            factors: player
                .factors()
                .take(MOST_FACTORS)
                .map(|(name, value)| (name.to_owned(), value))
                .collect(),
        });
        Some(html! { div #readout { (self.latency(now, player)) (self.help(now, player)) } })
    }

    fn series<'a>(
        &'a self,
        now: Duration,
        value: impl Fn(&Moment) -> f64 + 'a,
    ) -> impl Iterator<Item = [f64; 2]> + 'a {
        self.moments.iter().map(move |moment| [-(now - moment.at).as_secs_f64(), value(moment)])
    }

    fn latency(&self, now: Duration, player: &Compensator) -> Markup {
        let values =
            self.moments.iter().flat_map(|moment| [0.0, moment.highest_ms, moment.latency_ms]);
        let plot = Plot { size: [400.0, 96.0], x: [-SPAN_S, 0.0], y: range_of(values, 50.0) };
        html! {
            figure {
                figcaption {
                    span.key.accent { "Latency " b #latency { @if let Some(ms) = player.latency_ms() { (format!("{ms:.0}")) } @else { "?" } } " ms" }
                    span.key.faint { "Longest round trip" }
                }
                svg viewBox=(plot.view_box()) role="img" aria-label="Latency over the last 20 seconds" {
                    (plot.grid("s"))
                    (plot.line("faint", self.series(now, |moment| moment.highest_ms)))
                    (plot.line("accent", self.series(now, |moment| moment.latency_ms)))
                }
            }
        }
    }

    /// Offsets in milliseconds would flatten the factors, so each line is a share of its own peak.
    fn help(&self, now: Duration, player: &Compensator) -> Markup {
        let plot = Plot { size: [400.0, 96.0], x: [-SPAN_S, 0.0], y: [0.0, 100.0] };
        let groups = || {
            player.profile().groups().iter().zip(player.factors()).take(MOST_FACTORS).enumerate()
        };
        html! {
            figure {
                figcaption {
                    @for (index, (_, (name, value))) in groups() {
                        span class={ "key series" (index) } { (name) " " b data-factor=(name) { (format!("{value:.2}")) } }
                    }
                    span.hint { (if groups().len() == 0 { "No help" } else { "Each as % of its peak" }) }
                }
                svg viewBox=(plot.view_box()) role="img" aria-label="Help, as a percentage of its recent peak" {
                    (plot.grid("s"))
                    @for (index, (group, _)) in groups() {
                        @let neutral = group.mode.neutral();
                        @let help = |moment: &Moment| moment.factors.iter().find(|(name, _)| *name == group.name).map_or(0.0, |(_, value)| (value - neutral).abs());
                        @let peak = self.moments.iter().map(help).fold(0.25, f64::max);
                        (plot.line(&format!("series{index}"), self.series(now, |moment| 100.0 * help(moment) / peak)))
                    }
                }
            }
        }
    }
}
