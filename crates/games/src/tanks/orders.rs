//! The orders that a driver gives, and their delay on the way to the tank.

use std::time::Duration;

use lagfair::link::DelayLine;
use lagfair::{MAX_LATENCY_MS, millis};

use super::battle::{Battle, Pose};
use crate::simulated_delay::SimulatedDelay;

/// What a tank is told to do for one tick.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) struct Order {
    /// This runs from -1 for full reverse to 1 for full speed ahead.
    pub(super) throttle: f32,
    /// This runs from -1 for a full turn to the left to 1 for a full turn to the right. A turn to
    /// the right goes from the x axis toward the y axis.
    pub(super) turn: f32,
    pub(super) fire: bool,
}

/// Which of a tank's orders are delayed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum DelayedOrders {
    None,
    /// A shot appears late, from where the tank was when it fired. This is what the paper did.
    Shots,
    /// Steering is delayed too, as in a streamed game.
    All,
}

/// An order on its way to the tank.
#[derive(Debug, Clone)]
struct SentOrder {
    order: Order,
    /// Where the tank was, if it fired at once and only the shot is delayed.
    fired_from: Option<Pose>,
}

/// Carries a driver's orders to one tank.
#[derive(Debug, Clone)]
pub(super) struct OrderQueue {
    tank: usize,
    delayed: DelayedOrders,
    network: SimulatedDelay,
    /// Bucket synchronisation makes orders take at least this long.
    hold_ms: f64,
    in_transit: DelayLine<SentOrder>,
    /// When the newest order arrives. No later one may overtake it if the delay shrinks.
    last_due: Duration,
    last_arrived: Order,
}

impl OrderQueue {
    /// Creates a queue for the tank with this index. It delays nothing until it is told to.
    pub(super) fn new(tank: usize, network: SimulatedDelay) -> Self {
        Self {
            tank,
            delayed: DelayedOrders::None,
            network,
            hold_ms: 0.0,
            in_transit: DelayLine::default(),
            last_due: Duration::ZERO,
            last_arrived: Order::default(),
        }
    }

    /// Sets which of the following orders are delayed, and for how long at least.
    pub(super) fn set_delay(&mut self, delayed: DelayedOrders, hold_ms: f64) {
        self.hold_ms = hold_ms;
        // Orders that are still on the way must arrive before the delay can end.
        if delayed != DelayedOrders::None || self.in_transit.waiting() == 0 {
            self.delayed = delayed;
        }
    }

    /// Sends this tick's order, and carries out whatever has arrived.
    #[inline]
    pub(super) fn tick(&mut self, battle: &mut Battle, order: Order) {
        let mut steering = order;
        match self.delayed {
            DelayedOrders::None => {
                if order.fire && battle.pull_trigger(self.tank) {
                    battle.launch_shot(self.tank, None, Duration::ZERO);
                }
            }
            DelayedOrders::Shots => {
                if order.fire && battle.pull_trigger(self.tank) {
                    let fired_from = Some(battle.tanks[self.tank].pose);
                    self.send(battle.now, SentOrder { order, fired_from });
                }
                self.receive(battle);
            }
            DelayedOrders::All => {
                self.send(battle.now, SentOrder { order, fired_from: None });
                self.receive(battle);
                steering = self.last_arrived;
            }
        }
        battle.drive(self.tank, steering.throttle, steering.turn);
    }

    fn send(&mut self, now: Duration, order: SentOrder) {
        let now_s = now.as_secs_f64();
        let network_ms = 1000.0 * (self.network.send(now_s) - now_s);
        let due = now + millis(network_ms.max(self.hold_ms).min(MAX_LATENCY_MS));
        self.last_due = self.last_due.max(due);
        self.in_transit.push(self.last_due, order);
    }

    /// Takes the orders that have arrived, and fires their shots.
    #[inline]
    fn receive(&mut self, battle: &mut Battle) {
        while let Some(due) = self.in_transit.next_due()
            && due <= battle.now
            && let Some(SentOrder { order, fired_from }) = self.in_transit.pop_due(due)
        {
            self.last_arrived = order;
            let was_trigger_pulled = fired_from.is_some();
            if order.fire && (was_trigger_pulled || battle.pull_trigger(self.tank)) {
                battle.launch_shot(self.tank, fired_from, battle.now - due);
            }
        }
    }
}
