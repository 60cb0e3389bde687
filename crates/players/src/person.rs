use crate::Dice;

/// How one person aims. Times are in seconds, and nothing depends on the unit of distance.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Aiming {
    /// The share of the added latency that they allow for.
    pub adaptation: f64,
    /// How late they see the screen.
    pub perception_s: f64,
    /// The delay of local play, which they allow for in full.
    pub local_delay_s: f64,
    /// From a target's appearing to their first move.
    pub first_move_s: f64,
    /// How often they plan a move afresh.
    pub replan_s: f64,
    /// How long a planned move takes without added latency.
    pub horizon_s: f64,
    /// How much longer it takes for each second of added latency.
    pub horizon_per_latency: f64,
    /// The relative error in judging a target's speed.
    pub speed_noise: f64,
    /// The relative error of the hand's speed.
    pub noise_along: f64,
    /// The hand's sideways error, relative to its speed.
    pub noise_across: f64,
    /// The miss that they accept at a still target, in visible radii.
    pub precision: f64,
    /// At a moving target they also accept the distance that it covers in this time.
    pub leeway_s: f64,
    /// The miss that they accept doubles each time they have chased a target for this long.
    pub patience_s: f64,
}

/// How one person times presses. Times are in seconds.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Timing {
    /// The share of the added latency that they allow for.
    pub adaptation: f64,
    /// The standard deviation of a press around the moment that they intend.
    pub spread_s: f64,
    /// From something happening on screen to the earliest press that answers it.
    pub reaction_s: f64,
}

/// One simulated person.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Person {
    /// How they aim.
    pub aiming: Aiming,
    /// How they time presses.
    pub timing: Timing,
    /// The least time between two clicks or presses, in seconds.
    pub click_interval_s: f64,
}

/// People who vary around a typical one.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Population {
    /// The median of every trait.
    pub typical: Person,
    /// How much people differ: 1 is the usual amount, and 0 makes everyone typical.
    pub variety: f64,
}

impl Default for Population {
    /// `docs/players.md` says where each figure comes from.
    fn default() -> Self {
        let aiming = Aiming {
            adaptation: 0.577,
            perception_s: 0.1,
            local_delay_s: 0.05,
            first_move_s: 0.419,
            replan_s: 0.1,
            horizon_s: 0.125,
            horizon_per_latency: 0.25,
            speed_noise: 0.17,
            noise_along: 0.245,
            noise_across: 0.047,
            precision: 0.087,
            leeway_s: 0.081,
            patience_s: 0.614,
        };
        let timing = Timing { adaptation: 0.5, spread_s: 0.045, reaction_s: 0.29 };
        Self { typical: Person { aiming, timing, click_interval_s: 1.0 / 7.7 }, variety: 1.0 }
    }
}

impl Population {
    /// The same people, with the typical one allowing for this share of the added latency.
    pub fn with_adaptation(mut self, adaptation: f64) -> Self {
        self.typical.aiming.adaptation = adaptation;
        self.typical.timing.adaptation = adaptation;
        self
    }

    /// The person with this number, who is the same every time.
    pub fn person(&self, number: u32) -> Person {
        let mut dice = Dice::new(number, u32::MAX);
        let mut vary = |spread: f64| dice.factor(spread * self.variety);
        let (slowness, clumsiness, haste, adaptability) =
            (vary(0.15), vary(0.2), vary(0.25), vary(0.45));
        // Varying the odds keeps a share between 0 and 1.
        let adapt = |share: f64| share * adaptability / (share * adaptability + 1.0 - share);

        let Person { mut aiming, mut timing, click_interval_s } = self.typical;
        aiming.adaptation = adapt(aiming.adaptation);
        aiming.first_move_s *= slowness;
        aiming.replan_s *= slowness;
        aiming.horizon_s *= slowness;
        aiming.speed_noise *= clumsiness;
        aiming.noise_along *= clumsiness;
        aiming.noise_across *= clumsiness;
        aiming.precision *= haste;
        aiming.leeway_s *= haste;
        timing.adaptation = adapt(timing.adaptation);
        timing.spread_s *= clumsiness;
        timing.reaction_s *= slowness;
        Person { aiming, timing, click_interval_s: click_interval_s * slowness.max(1.0) }
    }
}
