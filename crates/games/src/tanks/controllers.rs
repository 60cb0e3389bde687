//! Connects every tank to its bot: what the bot knows of the others, and how late its orders are.

use std::time::Duration;

use lagfair::technique::{DeadReckoning, Motion};

use super::battle::Battle;
use super::bot::{Bot, BotSettings, Sighting};
use super::orders::{DelayedOrders, Order, OrderQueue};
use super::rules::{MAX_TANKS, PLAYER};
use crate::simulated_delay::SimulatedDelay;

/// Under dead reckoning, a tank reports at least this often, even if it keeps to its course.
const HEARTBEAT: Duration = Duration::from_secs(1);

/// How late one tank's orders are.
#[derive(Debug, Clone, Copy)]
pub(super) struct TankDelay {
    /// The simulated latency of the tank's driver.
    pub(super) latency_ms: f64,
    /// Bucket synchronisation makes the orders take at least this long.
    pub(super) hold_ms: f64,
    /// How far into the future the driver is shown the other tanks.
    pub(super) reckoning_ms: f64,
}

impl TankDelay {
    /// Returns the delay of a tank whose orders wait only for bucket synchronisation.
    pub(super) fn held(hold_ms: f64) -> Self {
        Self { latency_ms: 0.0, hold_ms, reckoning_ms: 0.0 }
    }
}

/// One tank's bot, and the queue that carries its orders.
#[derive(Debug, Clone)]
struct Controller {
    bot: Bot,
    queue: OrderQueue,
}

/// Tells the others where one tank is, whenever it strays too far from its last report.
#[derive(Debug, Clone)]
struct Reporter {
    reckoning: DeadReckoning<2>,
    last_report: Option<Motion<2>>,
}

/// The controllers of all the tanks, in the same order as the battle's tanks.
#[derive(Debug, Clone)]
pub(super) struct Controllers {
    controllers: Vec<Controller>,
    /// Which orders wait, in a tank that has a delay.
    delayed: DelayedOrders,
    /// Each tank has a reporter, unless tanks see each other exactly. Then this is empty.
    reporters: Vec<Reporter>,
    reports_sent: u64,
}

impl Controllers {
    /// Creates controllers that have no delay until [`Self::set_delays`] is called.
    ///
    /// A tank may stray `report_error_m` from its last report, and 0 means that tanks see each
    /// other exactly. `player_delay` is the network that carries the player's orders.
    pub(super) fn new(
        battle: &Battle,
        bots: BotSettings,
        delayed: DelayedOrders,
        report_error_m: f32,
        player_delay: SimulatedDelay,
    ) -> Self {
        let tanks = battle.tanks.len();
        let controller = |tank| Controller {
            bot: Bot::new(tank, bots),
            queue: OrderQueue::new(tank, SimulatedDelay::default()),
        };
        let mut controllers: Vec<_> = (0..tanks).map(controller).collect();
        controllers[PLAYER].queue = OrderQueue::new(PLAYER, player_delay);

        let mut reporters = Vec::new();
        if report_error_m > 0.0 {
            let reckoning = DeadReckoning::new(report_error_m, HEARTBEAT);
            reporters.resize(tanks, Reporter { reckoning, last_report: None });
        }
        Self { controllers, delayed, reporters, reports_sent: 0 }
    }

    /// Returns the number of dead-reckoning reports that all the tanks have sent.
    pub(super) fn reports_sent(&self) -> u64 {
        self.reports_sent
    }

    /// Sets the delay of the orders that follow, and lets each bot allow for it.
    pub(super) fn set_delays(&mut self, battle: &Battle, player: TankDelay, others: TankDelay) {
        for (tank, Controller { bot, queue }) in self.controllers.iter_mut().enumerate() {
            let delay = if tank == PLAYER { player } else { others };
            let delay_s = (delay.latency_ms.max(delay.hold_ms) / 1000.0) as f32;
            let delayed = if delay_s > 0.0 { self.delayed } else { DelayedOrders::None };
            queue.set_delay(delayed, delay.hold_ms);

            // Time warp undoes some of the delay, but only for shots.
            let shot_delay_s = delay_s - battle.tanks[tank].spec.rewind.as_secs_f32();
            let steering_delay_s = if delayed == DelayedOrders::All { delay_s } else { 0.0 };
            let reckoning_s = (delay.reckoning_ms / 1000.0) as f32;
            bot.set_delays(shot_delay_s, steering_delay_s, reckoning_s);
        }
    }

    /// Has every bot give its order for this tick, and carries out the orders that arrive.
    /// If a person gives an order, it replaces that of the player's bot.
    #[inline]
    pub(super) fn give_orders(&mut self, battle: &mut Battle, persons_order: Option<Order>) {
        self.send_reports(battle);
        // All bots decide before any tank moves, so that no place in the list has an advantage.
        let mut orders = [Order::default(); MAX_TANKS];
        for (order, controller) in orders.iter_mut().zip(&mut self.controllers) {
            *order = controller.bot.decide(battle, |tank| sighting(&self.reporters, battle, tank));
        }
        if let Some(order) = persons_order {
            orders[PLAYER] = order;
        }
        for (order, controller) in orders.into_iter().zip(&mut self.controllers) {
            controller.queue.tick(battle, order);
        }
    }

    #[inline]
    fn send_reports(&mut self, battle: &Battle) {
        for (reporter, tank) in self.reporters.iter_mut().zip(&battle.tanks) {
            let truth = Motion {
                at: battle.now,
                position: tank.pose.position.into(),
                velocity: tank.velocity.into(),
            };
            if let Some(report) = reporter.reckoning.update(truth) {
                reporter.last_report = Some(report);
                self.reports_sent += 1;
            }
        }
    }
}

/// Returns what the bots know of a tank: its last report carried forward, or else the truth.
#[inline]
fn sighting(reporters: &[Reporter], battle: &Battle, tank: usize) -> Sighting {
    match reporters.get(tank).and_then(|reporter| reporter.last_report) {
        Some(report) => Sighting {
            position: report.position_at(battle.now).into(),
            velocity: report.velocity.into(),
        },
        None => {
            let tank = &battle.tanks[tank];
            Sighting { position: tank.pose.position, velocity: tank.velocity }
        }
    }
}
