//! The rhythm game in real time. Notes slide along a lane, and cross a ring when they are due.

use std::collections::VecDeque;

use glam::{Vec2, vec2};
use lagfair::Compensator;
use lagfair::trial::{Outcome, Trial};

use super::Settings;
use super::bot::Bot;
use super::help::Help;
use super::personal::{NOTES_PER_BAR, PersonalHelp};
use super::track::{Note, Press, Track};
use crate::live::canvas::{AMBER, CORAL, CYAN, Colour, LIME, MINT, NIGHT, SIZE, VIOLET, WHITE};
use crate::live::hud::{self, Readout};
use crate::live::sparks::Sparks;
use crate::live::{Align, Canvas, InputState, LiveGame, Pilot, StartResult};
use crate::simulated_delay::SimulatedDelay;

const RING_CENTRE: Vec2 = Vec2::new(200.0, 340.0);
/// The distance from where a note appears to the ring.
const LANE_LENGTH_PX: f64 = 740.0;
const LANE_HEIGHT_PX: f32 = 112.0;
const LANE_TOP: f32 = RING_CENTRE.y - LANE_HEIGHT_PX / 2.0;
/// No position is further from the ring than this, which is well outside the canvas.
const MAX_OFFSET_PX: f64 = 2000.0;
const NOTE_RADIUS_PX: f32 = 24.0;
/// A note that has gone this far past the ring is drawn as a miss.
const MISSED_PAST_RING_PX: f32 = 120.0;
const SKY_COLOUR: Colour = Colour::rgb(0x1d1240);

/// A note's speed is worked out from at least this much warning, so that it is never infinite.
const MIN_WARNING_S: f64 = 0.01;
/// How long "Hit", "Early" or "Late" shows after a press.
const VERDICT_S: f64 = 0.6;
/// The round goes on for this long after its last note.
const LEAD_OUT_S: f64 = 1.0;
/// The longest that bucket synchronisation holds a person's press.
const MAX_HOLD_MS: f64 = 2000.0;
/// A note has no ghosts for this long before it is due, so that the next note gets a new trail.
const GHOST_GAP_S: f64 = 0.02;

struct LiveRhythm {
    track: Track,
    help: Help,
    personal: PersonalHelp,
    /// The number of bars whose results have been reported.
    bars_reported: usize,
    now_s: f64,
    /// The times at which the presses that have not been judged yet take effect.
    pending_presses_s: VecDeque<f64>,
    last_verdict: Option<Verdict>,
    sparks: Sparks<Vec2>,
}

/// A press, and the time at which it was judged.
struct Verdict {
    judged_s: f64,
    press: Press,
}

/// Starts a round in real time.
pub(super) fn start(trial: &Trial, pilot: Pilot, player: &Compensator) -> StartResult {
    let Settings { rules, timing_spread_ms, personal } = Settings::read(trial)?;
    let track = Track::new(rules, trial.seed);
    let help = Help::new(player, &rules);

    // The bot does not react to its hits and misses, so all its presses can be planned now.
    let mut pending_presses_s = VecDeque::new();
    if pilot == Pilot::Simulated {
        let mut bot = Bot::new(trial, timing_spread_ms, &rules, &help);
        let mut delay = SimulatedDelay::for_trial(trial);
        for note in track.notes() {
            let pressed_s = bot.press_for_note(note.due_s, &help);
            let released_s = pressed_s + help.bucket_ms / 1000.0;
            pending_presses_s.push_back(delay.send(pressed_s).max(released_s));
        }
    }
    Ok(Box::new(LiveRhythm {
        track,
        help,
        personal,
        bars_reported: 0,
        now_s: 0.0,
        pending_presses_s,
        last_verdict: None,
        sparks: Sparks::default(),
    }))
}

impl LiveRhythm {
    /// Returns the position of a note that is due this long from now.
    fn lane_position(&self, due_in_s: f64) -> Vec2 {
        let offset_px = LANE_LENGTH_PX * due_in_s / self.help.warning_s.max(MIN_WARNING_S);
        RING_CENTRE + Vec2::X * offset_px.clamp(-MAX_OFFSET_PX, MAX_OFFSET_PX) as f32
    }

    /// Returns the number of hits in a row, up to the last note that was pressed or has passed.
    fn streak(&self) -> usize {
        let is_open = |note: &Note| note.press.is_none() && note.due_s > self.now_s - VERDICT_S;
        let latest_first = self.track.notes().iter().rev();
        latest_first.skip_while(|note| is_open(note)).take_while(|note| note.is_hit()).count()
    }

    fn draw_note(&self, canvas: &mut Canvas, note: &Note) {
        let due_in_s = note.due_s - self.now_s;
        let centre = self.lane_position(due_in_s);
        if centre.x < -NOTE_RADIUS_PX || due_in_s > self.help.warning_s || note.is_hit() {
            return;
        }
        let is_missed = note.press.is_some() || centre.x < RING_CENTRE.x - MISSED_PAST_RING_PX;
        let colour = if is_missed { CORAL.with_opacity(0.5) } else { AMBER };
        let diamond = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y];
        canvas.disc(centre, 1.5 * NOTE_RADIUS_PX, colour.with_opacity(0.15));
        canvas.polygon(diamond.map(|tip| centre + tip * NOTE_RADIUS_PX), colour);
    }

    /// Outlines the part of the lane in which a note can be hit.
    fn draw_hit_window(&self, canvas: &mut Canvas, help: &Help) {
        let right = self.lane_position(-help.earliest_hit_s()).x;
        let left = self.lane_position(-help.latest_hit_s()).x;
        canvas.outline(vec2(left, LANE_TOP), vec2(right - left, LANE_HEIGHT_PX), 2.0, LIME);
    }
}

/// Draws the background: a row of bars that jump to new heights on each beat.
fn draw_background(canvas: &mut Canvas, beats: f64, pulse: f32) {
    canvas.gradient(0.0, SIZE.y, SKY_COLOUR, NIGHT);
    for column in (0..24_u8).map(f32::from) {
        let variation = 1.0 + 0.6 * libm::sinf(column * column + beats.floor() as f32);
        let height = (30.0 + 90.0 * pulse) * variation;
        let top_left = vec2(5.0 + 40.0 * column, SIZE.y - height);
        canvas.rect(top_left, vec2(30.0, 220.0), 6.0, VIOLET.with_opacity(0.18));
    }
}

fn draw_verdict(canvas: &mut Canvas, press: Press) {
    let word = if press.hit {
        "Hit"
    } else if press.error_s < 0.0 {
        "Early"
    } else {
        "Late"
    };
    let error = format!("{:+.0} ms", press.error_s * 1000.0);
    canvas.text(RING_CENTRE - Vec2::Y * 100.0, 34.0, Align::Center, press_colour(press), word);
    canvas.text(RING_CENTRE + Vec2::Y * 88.0, 18.0, Align::Center, WHITE, error);
}

fn press_colour(press: Press) -> Colour {
    if press.hit { MINT } else { CORAL }
}

impl LiveGame for LiveRhythm {
    fn advance_to(&mut self, now_s: f64, _: &InputState, player: &Compensator) {
        self.now_s = now_s;
        self.help = Help::new(player, self.track.rules());
        while let Some(judged_s) = self.pending_presses_s.pop_front_if(|due_s| *due_s <= now_s) {
            let Some(press) = self.track.press(judged_s, &self.help) else { continue };
            self.last_verdict = Some(Verdict { judged_s, press });
            let radius = if press.hit { 80.0 } else { 40.0 };
            self.sparks.add(judged_s, RING_CENTRE, radius, press_colour(press));
        }
    }

    fn fire(&mut self, player: &Compensator) {
        // A person's press has already spent their latency on the way here.
        let latency_ms = player.latency_ms().unwrap_or(0.0);
        let hold_ms = (self.help.bucket_ms - latency_ms).clamp(0.0, MAX_HOLD_MS);
        self.pending_presses_s.push_back(self.now_s + hold_ms / 1000.0);
    }

    fn report_results(&mut self, player: &mut Compensator) {
        self.personal.apply_rate(player);
        let mut bars = self.track.notes().chunks_exact(NOTES_PER_BAR);
        let Some(bar @ [.., last_note]) = bars.nth(self.bars_reported) else { return };
        let last_chance_s = last_note.due_s + self.help.latest_hit_s();
        if last_note.press.is_some() || self.now_s > last_chance_s {
            let hits = bar.iter().filter(|note| note.is_hit()).count();
            self.personal.report_bar(hits, player);
            self.bars_reported += 1;
        }
    }

    fn outcome(&self) -> Option<Outcome> {
        let last_due_s = self.track.notes().last().map_or(0.0, |note| note.due_s);
        let end_s = last_due_s + LEAD_OUT_S + self.help.rewind_s;
        (self.now_s > end_s && self.pending_presses_s.is_empty()).then(|| self.track.outcome())
    }

    fn draw(&self, canvas: &mut Canvas, player: &Compensator, hitboxes: bool) {
        let notes = self.track.notes();
        let beats = (self.now_s - notes[0].due_s) * 1000.0 / self.track.rules().beat_ms;
        // The pulse jumps to 1 on each beat, and then dies away.
        let pulse = (1.0 - beats.rem_euclid(1.0) as f32).powi(3);
        draw_background(canvas, beats, pulse);
        canvas.rect(
            vec2(0.0, LANE_TOP),
            SIZE.with_y(LANE_HEIGHT_PX),
            0.0,
            WHITE.with_opacity(0.06),
        );
        if hitboxes {
            self.draw_hit_window(canvas, &Help::new(player, self.track.rules()));
        }
        canvas.ring(RING_CENTRE, 36.0 + 4.0 * pulse, 4.0, CYAN);
        for note in notes {
            self.draw_note(canvas, note);
        }
        self.sparks.draw_flat(canvas, self.now_s);
        if let Some(verdict) = &self.last_verdict
            && self.now_s - verdict.judged_s < VERDICT_S
        {
            draw_verdict(canvas, verdict.press);
        }

        let notes_passed = notes.partition_point(|note| note.due_s <= self.now_s);
        let readouts = [
            Readout::new("hits", self.track.hits()),
            Readout::new("in a row", self.streak()),
            Readout::new("to come", notes.len() - notes_passed),
        ];
        hud::draw_readouts(canvas, &readouts);
    }

    fn ghost_anchor(&self) -> Option<Vec2> {
        let next = self.track.notes().iter().find(|note| note.due_s > self.now_s)?;
        let due_in_s = next.due_s - self.now_s;
        (due_in_s > GHOST_GAP_S).then(|| self.lane_position(due_in_s))
    }

    fn base_value(&self, attribute: &str) -> Option<f64> {
        match attribute {
            "window" => Some(self.track.rules().window_ms),
            "warning" => Some(self.track.rules().warning_ms),
            _ => None,
        }
    }
}
