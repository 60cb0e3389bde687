//! The player's account and times. Each time goes to the board with the latency and help that it had.

use std::sync::Arc;
use std::time::Duration;

use bevy::prelude::*;
use bevy::time::common_conditions::on_real_timer;
use bevy_lagfair::{Exposure, Lagfair, Mode};
use parkour_board::{Client, Time as RunTime, View};

use crate::game::{Finished, Phase, Run, StartRun};

const REFRESH_EVERY: Duration = Duration::from_secs(10);

/// The board, as of this frame. It counts as changed only when what it shows has.
#[derive(Resource)]
pub struct Records {
    /// Takes requests.
    pub client: Client,
    /// What to show.
    pub view: Arc<View>,
}

/// How the last run went.
#[derive(Resource, Debug, Clone)]
pub struct Outcome {
    /// What was recorded.
    pub time: RunTime,
    /// The player's best before it.
    pub best_ms: Option<u32>,
}

#[derive(Resource, Default)]
struct SoFar(Exposure);

impl Records {
    /// Records that go through this client.
    pub fn new(client: Client) -> Self {
        Self { view: client.view(), client }
    }

    /// The player's best on a segment.
    pub fn best(&self, segment: usize) -> Option<&RunTime> {
        self.view.standings.best(segment as u8, self.view.name.as_ref()?)
    }
}

/// Keeps [`Records`] up to date, and records each finish.
pub fn plugin(app: &mut App) {
    let refresh = |records: Res<Records>| records.client.refresh();
    app.init_resource::<SoFar>()
        .add_observer(|_: On<StartRun>, mut so_far: ResMut<SoFar>| *so_far = default())
        .add_systems(PreUpdate, (look, refresh.run_if(on_real_timer(REFRESH_EVERY))))
        .add_systems(FixedPostUpdate, (expose, record.run_if(on_message::<Finished>)).chain());
}

fn look(mut records: ResMut<Records>) {
    let view = records.client.view();
    if view != records.view {
        records.view = view;
    }
}

fn expose(run: Res<Run>, time: Res<Time>, lagfair: Res<Lagfair>, mut so_far: ResMut<SoFar>) {
    if run.phase == Phase::Running {
        so_far.0.add(&lagfair, time.delta());
    }
}

fn record(
    mut commands: Commands,
    (run, so_far): (Res<Run>, Res<SoFar>),
    (records, lagfair): (Res<Records>, Res<Lagfair>),
) {
    // A playtest's rounds have help that the player's latency did not earn.
    if lagfair.mode() != Mode::Play {
        return;
    }
    let time = RunTime {
        segment: run.segment as u8,
        ms: (run.time.as_secs_f64() * 1000.0).round() as u32,
        latency_ms: so_far.0.latency_ms(),
        help: so_far.0.help().map(|(group, value)| (group.to_owned(), value)).collect(),
    };
    records.client.record(time.clone());
    commands
        .insert_resource(Outcome { time, best_ms: records.best(run.segment).map(|best| best.ms) });
}
