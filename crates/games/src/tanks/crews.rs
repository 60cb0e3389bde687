//! Every tank's bot, and what they know of each other.

use std::time::Duration;

use lagfair::technique::{DeadReckoning, Motion};

use super::battle::Battle;
use super::driver::{Driver, Habits, Order, Seen};
use super::seat::{Delayed, Seat};
use crate::wire::Wire;

const HEARTBEAT: Duration = Duration::from_secs(1);

/// The delays of a match. Only the first tank has latency of its own.
#[derive(Debug, Clone, Copy)]
pub(super) struct Delays {
    pub(super) latency_ms: f64,
    /// A person's orders are late by this much before they get here, in place of `latency_ms`.
    pub(super) real_latency_ms: Option<f64>,
    pub(super) delayed: Delayed,
    /// Every tank's orders take at least this long.
    pub(super) bucket_ms: f64,
    /// How far ahead the first tank is shown the others.
    pub(super) reckoning_ms: f64,
    /// How far a tank may stray from its last report; 0 for a report every tick.
    pub(super) report_error_m: f32,
}

#[derive(Debug, Clone)]
pub(super) struct Crews {
    crews: Vec<(Driver, Seat)>,
    /// Each tank's reporter and last report, unless tanks see each other exactly.
    reports: Vec<(DeadReckoning<2>, Option<Motion<2>>)>,
    pub(super) reports_sent: u64,
}

impl Crews {
    pub(super) fn new(battle: &Battle, habits: Habits, delays: Delays, wire: Wire) -> Self {
        let mut wire = Some(wire);
        let crew = |index: usize| {
            let (latency_ms, reckoning_ms) =
                if index == 0 { (delays.latency_ms, delays.reckoning_ms) } else { (0.0, 0.0) };
            let (latency_ms, hold_ms) = match delays.real_latency_ms.filter(|_| index == 0) {
                Some(real_ms) => (0.0, delays.bucket_ms - real_ms),
                None => (latency_ms, delays.bucket_ms),
            };
            let delay_s = (latency_ms.max(hold_ms) / 1000.0) as f32;
            let delayed = if delay_s > 0.0 { delays.delayed } else { Delayed::Nothing };
            let judged_s = delay_s - battle.tanks[index].build.rewind.as_secs_f32();
            let habits = Habits {
                lead_s: habits.adaptation * judged_s + (reckoning_ms / 1000.0) as f32,
                steering_delay_s: if delayed == Delayed::Everything { delay_s } else { 0.0 },
                ..habits
            };
            let seat = Seat::new(index, delayed, wire.take().unwrap_or_default(), hold_ms);
            (Driver::new(index, habits), seat)
        };
        let reporters = if delays.report_error_m > 0.0 { battle.tanks.len() } else { 0 };
        Self {
            crews: (0..battle.tanks.len()).map(crew).collect(),
            reports: vec![(DeadReckoning::new(delays.report_error_m, HEARTBEAT), None); reporters],
            reports_sent: 0,
        }
    }

    /// Plays one tick. A person's order, if there is one, replaces that of the first tank's bot.
    #[inline]
    pub(super) fn tick(&mut self, battle: &mut Battle, person: Option<Order>) {
        for ((reporter, last), tank) in self.reports.iter_mut().zip(&battle.tanks) {
            let truth = Motion {
                at: battle.now,
                position: tank.pose.position.into(),
                velocity: tank.velocity.into(),
            };
            if let Some(report) = reporter.update(truth) {
                (*last, self.reports_sent) = (Some(report), self.reports_sent + 1);
            }
        }
        // All decide before any moves, so that no place in the list has an edge.
        let mut orders = [Order::default(); super::rules::MOST_TANKS];
        let seen = |index: usize| match self.reports.get(index).and_then(|report| report.1) {
            Some(report) => Seen {
                position: report.position_at(battle.now).into(),
                velocity: report.velocity.into(),
            },
            None => Seen {
                position: battle.tanks[index].pose.position,
                velocity: battle.tanks[index].velocity,
            },
        };
        for (order, (driver, _)) in orders.iter_mut().zip(&mut self.crews) {
            *order = driver.order(battle, seen);
        }
        orders[0] = person.unwrap_or(orders[0]);
        for (order, (_, seat)) in orders.into_iter().zip(&mut self.crews) {
            seat.command(battle, order);
        }
        battle.advance();
    }
}
