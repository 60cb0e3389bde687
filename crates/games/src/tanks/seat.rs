//! The way from a driver to their tank.

use std::time::Duration;

use lagfair::MAX_LATENCY_MS;
use lagfair::technique::Buckets;

use super::battle::{Battle, Pose};
use super::driver::Order;
use super::rules::TICK;
use crate::wire::Wire;

/// Which orders wait.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Delayed {
    Nothing,
    /// As in the paper: a shot appears late, from where the tank was when it fired.
    Shots,
    /// As in a streamed game.
    Everything,
}

#[derive(Debug, Clone)]
pub(super) struct Seat {
    index: usize,
    delayed: Delayed,
    wire: Wire,
    /// Bucket synchronisation: orders take at least this long.
    hold_ms: f64,
    on_the_way: Buckets<(Order, Option<Pose>)>,
    in_force: Order,
}

impl Seat {
    pub(super) fn new(index: usize, delayed: Delayed, wire: Wire, hold_ms: f64) -> Self {
        let capacity = match delayed {
            Delayed::Nothing => 0,
            Delayed::Shots | Delayed::Everything => {
                MAX_LATENCY_MS as usize / TICK.as_millis() as usize + 2
            }
        };
        let on_the_way = Buckets::new(Duration::ZERO, capacity);
        Self { index, delayed, wire, hold_ms, on_the_way, in_force: Order::default() }
    }

    /// Sends one tick's order, and carries out whatever has arrived.
    #[inline]
    pub(super) fn command(&mut self, battle: &mut Battle, order: Order) {
        let mut steering = order;
        match self.delayed {
            Delayed::Nothing if order.fire && battle.pull_trigger(self.index) => {
                battle.launch(self.index, None, Duration::ZERO)
            }
            Delayed::Nothing => {}
            Delayed::Shots => {
                if order.fire && battle.pull_trigger(self.index) {
                    self.send(battle.now, order, Some(battle.tanks[self.index].pose));
                }
                self.receive(battle);
            }
            Delayed::Everything => {
                self.send(battle.now, order, None);
                steering = self.receive(battle);
            }
        }
        battle.drive(self.index, steering.throttle, steering.turn);
    }

    fn send(&mut self, now: Duration, order: Order, from: Option<Pose>) {
        let now_s = now.as_secs_f64();
        let delay_ms = 1000.0 * (self.wire.arrival_s(now_s) - now_s);
        // There is room for the longest delay.
        self.on_the_way.hold(now, delay_ms.max(self.hold_ms), (order, from)).ok();
    }

    /// Fires the shots that have arrived, and returns the steering that is now in force.
    #[inline]
    fn receive(&mut self, battle: &mut Battle) -> Order {
        while let Some(due) = self.on_the_way.next_due().filter(|&due| due <= battle.now)
            && let Some((order, from)) = self.on_the_way.pop_due(due)
        {
            self.in_force = order;
            if order.fire && (from.is_some() || battle.pull_trigger(self.index)) {
                battle.launch(self.index, from, battle.now - due);
            }
        }
        self.in_force
    }
}
