//! A game's rounds: how it declares them, and the system that plays them.

use std::time::Duration;

use bevy::app::ScheduleRunnerPlugin;
use bevy::ecs::system::{BoxedSystem, SystemId};
use bevy::input::keyboard::KeyboardFocusLost;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use lagfair::trial::{Score, Trial};
use lagfair_players::{Person, Population};
use lagfair_plugin::{Mode, Next};

use crate::{Lagfair, LagfairSystems, input};

/// A person gets a moment with the game paused before a round that they did not start.
const BREATHER: Duration = Duration::from_millis(1500);

/// What starts a round, what ends it and what its score is, for playtests, studies and
/// calibration. In ordinary play none of it runs.
///
/// ```
/// # use std::time::Duration;
/// # use bevy::prelude::*;
/// # use bevy_lagfair::prelude::*;
/// # let mut app = App::new();
/// # app.add_plugins((MinimalPlugins, LagfairPlugin::default()));
/// #[derive(Resource, Default)]
/// struct Hits(u32);
///
/// app.declare_rounds(
///     Rounds::scored_by(Score::higher("hits"), |hits: Res<Hits>| f64::from(hits.0))
///         .started_by(|mut commands: Commands| commands.insert_resource(Hits(0)))
///         .at_most(Duration::from_secs(20)),
/// );
/// ```
#[derive(Resource)]
pub struct Rounds {
    declared: Score,
    score: Stored<f64>,
    metrics: Vec<(Score, Stored<f64>)>,
    /// The score's system gives a running total.
    is_tally: bool,
    start: Option<Stored<()>>,
    started: Option<Stored<bool>>,
    ended: Option<Stored<bool>>,
    time_limit: Option<Duration>,
    trial_frame: Option<Duration>,
}

/// A system, which is registered when it first runs.
struct Stored<Out: 'static>(Option<BoxedSystem<(), Out>>, Option<SystemId<(), Out>>);

impl<Out: 'static> Stored<Out> {
    fn new<M>(system: impl IntoSystem<(), Out, M>) -> Self {
        Self(Some(Box::new(IntoSystem::into_system(system))), None)
    }

    /// `None` while something that it needs is missing.
    fn run(&mut self, world: &mut World) -> Option<Out> {
        self.1 = self.1.or_else(|| Some(world.register_boxed_system(self.0.take()?)));
        world.run_system(self.1?).ok()
    }
}

impl Rounds {
    /// Rounds whose score is what `system` last gave. It runs every frame.
    pub fn scored_by<M>(score: Score, system: impl IntoSystem<(), f64, M>) -> Self {
        Self {
            declared: score,
            score: Stored::new(system),
            metrics: Vec::new(),
            is_tally: false,
            start: None,
            started: None,
            ended: None,
            time_limit: None,
            trial_frame: Some(Duration::from_secs(1) / 60),
        }
    }

    /// Rounds whose score is the number of these messages.
    pub fn counting<M: Message>(score: Score) -> Self {
        let tally = |mut messages: MessageReader<M>, mut total: Local<f64>| {
            *total += messages.read().count() as f64;
            *total
        };
        Self { is_tally: true, ..Self::scored_by(score, tally) }
    }

    /// Adds another measure, which `system` gives as a round ends. Simulations and studies show it,
    /// and `lagfair calibrate --score` can judge by it.
    pub fn measuring<M>(mut self, metric: Score, system: impl IntoSystem<(), f64, M>) -> Self {
        self.metrics.push((metric, Stored::new(system)));
        self
    }

    /// The system that starts a round. It can read [`Round`].
    pub fn started_by<M>(self, system: impl IntoSystem<(), (), M>) -> Self {
        Self { start: Some(Stored::new(system)), ..self }
    }

    /// A round counts only from when this holds, as where the player starts it.
    pub fn started_when<M>(self, condition: impl IntoSystem<(), bool, M>) -> Self {
        Self { started: Some(Stored::new(condition)), ..self }
    }

    /// A round ends when this holds.
    pub fn ended_when<M>(self, condition: impl IntoSystem<(), bool, M>) -> Self {
        Self { ended: Some(Stored::new(condition)), ..self }
    }

    /// A round ends after this long.
    pub fn at_most(self, time_limit: Duration) -> Self {
        Self { time_limit: Some(time_limit), ..self }
    }

    /// The length of a frame in a bot's trials, which run as fast as they can: 1/60 s unless set.
    /// With `None` they run in real time, as a game on the audio clock must.
    pub fn trial_frame(self, trial_frame: Option<Duration>) -> Self {
        Self { trial_frame, ..self }
    }
}

/// Adds [`declare_rounds`](Self::declare_rounds) to [`App`].
pub trait DeclareRounds {
    /// Declares the game's rounds. Add [`LagfairPlugin`](crate::LagfairPlugin) first.
    fn declare_rounds(&mut self, rounds: Rounds) -> &mut Self;
}

impl DeclareRounds for App {
    fn declare_rounds(&mut self, rounds: Rounds) -> &mut Self {
        let is_bots = self
            .world()
            .get_resource::<Lagfair>()
            .is_some_and(|lagfair| lagfair.mode() == Mode::Trials);
        if let Some(frame) = rounds.trial_frame.filter(|_| is_bots) {
            self.insert_resource(TimeUpdateStrategy::ManualDuration(frame));
            ScheduleRunnerPlugin::run_loop(Duration::ZERO).build(self);
        }
        self.insert_resource(rounds)
    }
}

/// The round under way, while there is one. Bots read who they are from it.
#[derive(Resource, Debug, Clone, Deref)]
pub struct Round(pub Trial);

impl Round {
    /// The simulated person who plays it.
    pub fn person(&self) -> Person {
        let usual = Population::default();
        self.adaptation.map_or(usual, |share| usual.with_adaptation(share)).person(self.player)
    }

    /// Its latency, as simulated players take it.
    pub fn latency_s(&self) -> f64 {
        self.latency_ms / 1000.0
    }
}

#[derive(Resource, Debug, Clone, Copy, Default)]
pub(crate) enum Phase {
    #[default]
    Between,
    Breathing {
        until: Duration,
    },
    Starting,
    Playing {
        since: Duration,
        score_before: f64,
    },
}

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Phase>();
    if app.world().resource::<Lagfair>().mode() != Mode::Play {
        app.add_systems(PostUpdate, direct.before(LagfairSystems::Scale));
    }
}

fn direct(world: &mut World, mut taken: Local<Option<Rounds>>, mut last_score: Local<Option<f64>>) {
    if taken.is_none() && world.resource::<Lagfair>().has_profile {
        *taken = world.remove_resource::<Rounds>();
        taken.iter().for_each(|rounds| {
            let metrics = rounds.metrics.iter().map(|(metric, _)| metric.clone()).collect();
            let driver = &mut world.resource_mut::<Lagfair>().into_inner().driver;
            driver.declare_rounds_with(rounds.declared.clone(), metrics);
        });
    }
    let Some(rounds) = &mut *taken else {
        let next = world.resource_mut::<Lagfair>().driver.next_round();
        return if next == Next::Quit {
            quit(world)
        };
    };
    // Each runs every frame, so that none acts on an old message.
    *last_score = rounds.score.run(world).or(*last_score);
    let started = rounds.started.as_mut().is_none_or(|started| started.run(world) == Some(true));
    let ended = rounds.ended.as_mut().is_some_and(|ended| ended.run(world) == Some(true));
    let lost_focus =
        world.get_resource::<Messages<KeyboardFocusLost>>().is_some_and(|lost| !lost.is_empty());

    let mut phase = *world.resource::<Phase>();
    let mut lagfair = world.resource_mut::<Lagfair>();
    let (now, mode) = (lagfair.now(), lagfair.mode());
    if let Phase::Playing { since, score_before } = phase {
        if lost_focus {
            lagfair.driver.note_lost_focus();
        }
        if ended || rounds.time_limit.is_some_and(|limit| now - since >= limit) {
            end(world, rounds, last_score.map(|score| score - score_before));
            phase = Phase::Between;
        }
    }
    let score_before = last_score.filter(|_| rounds.is_tally).unwrap_or(0.0);
    let is_ours_to_start = rounds.start.is_some() && mode != Mode::Trials;
    let mut start = |world: &mut World| {
        start(world, rounds.start.as_mut());
        if rounds.started.is_some() {
            Phase::Starting
        } else {
            Phase::Playing { since: now, score_before }
        }
    };
    phase = match phase {
        Phase::Between => {
            let next = world.resource_mut::<Lagfair>().driver.next_round();
            if is_ours_to_start && world.resource::<Lagfair>().mode() != Mode::Play {
                world.resource_mut::<Time<Virtual>>().pause();
            }
            match next {
                Next::Wait => phase,
                Next::Quit => return quit(world),
                Next::Play if is_ours_to_start => Phase::Breathing { until: now + BREATHER },
                Next::Play => start(world),
            }
        }
        Phase::Breathing { until } if now >= until => {
            world.resource_mut::<Time<Virtual>>().unpause();
            start(world)
        }
        Phase::Starting if started => Phase::Playing { since: now, score_before },
        _ => phase,
    };
    *world.resource_mut::<Phase>() = phase;
}

fn start(world: &mut World, system: Option<&mut Stored<()>>) {
    let mut lagfair = world.resource_mut::<Lagfair>();
    lagfair.at_once = true;
    let (trial, mode) = (lagfair.driver.trial().cloned().unwrap_or_default(), lagfair.mode());
    world.insert_resource(Round(trial));
    if mode == Mode::Trials {
        input::reset(world);
        // What is left of a fixed step would make a round depend on those before it.
        world.resource_mut::<Time<Fixed>>().discard_overstep(Duration::MAX);
    }
    if system.is_some_and(|system| system.run(world).is_none()) {
        warn!("the system that starts a round could not run");
    }
}

fn end(world: &mut World, rounds: &mut Rounds, score: Option<f64>) {
    for (metric, system) in &mut rounds.metrics {
        if let Some(value) = system.run(world) {
            world.resource_mut::<Lagfair>().driver.note_metric(&metric.name, value);
        }
    }
    let score = score.ok_or_else(|| "the score's system could not run".to_owned());
    world.resource_mut::<Lagfair>().driver.end_round(score);
    world.remove_resource::<Round>();
}

fn quit(world: &mut World) {
    for notice in world.resource_mut::<Lagfair>().driver.take_notices() {
        eprintln!("{notice}");
    }
    world.write_message(AppExit::Success);
}
