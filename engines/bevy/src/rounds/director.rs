//! The system that plays a game's rounds.

use std::time::Duration;

use bevy::input::keyboard::KeyboardFocusLost;
use bevy::prelude::*;
use lagfair_plugin::{Mode, Next};

use super::{Round, Rounds, Stored};
use crate::{Lagfair, LagfairSystems, input};

/// A person gets a moment with the game paused before a round that they did not start.
const BREATHER: Duration = Duration::from_millis(1500);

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
