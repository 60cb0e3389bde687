//! A simulated person who plays the real game, through its keys and mouse.
//!
//! They see the shaft late, predict where they will be by the time that their hands take effect, and
//! act on that. They are a model that has not been checked against people.

mod hands;
mod prediction;
mod route;
mod tactics;

use bevy::input::InputPlugin;
use bevy::prelude::*;
use bevy_lagfair::players::{Dice, Foresight, Person, Presser};
use bevy_lagfair::prelude::*;
use hands::{Controls, Hands};
use prediction::ClimberState;
use route::{Route, Scenery};
use tactics::{Move, Plan};

use crate::game::{self, Climber, Footing, Intent, Motion, Movement, Run, SEGMENTS, StartRun};

const STEP_S: f32 = 1.0 / game::STEPS_PER_SECOND as f32;
/// The countdown is long enough for the runner to have a key down at the start, as a person does.
const COUNTDOWN_S: f32 = 0.5;

/// Builds the game without a window, with a runner who plays `segment`. With `None`, each round's
/// seed picks one.
pub fn app(lagfair: LagfairPlugin, segment: Option<usize>) -> App {
    let start = move |mut commands: Commands, round: Res<Round>| {
        let segment = segment.unwrap_or(round.seed as usize % SEGMENTS.len());
        commands.trigger(StartRun { segment, countdown_s: COUNTDOWN_S });
        commands.insert_resource(Runner::new(round.person(), round.latency_s(), round.seed));
    };
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, InputPlugin, TransformPlugin, game::plugin, lagfair))
        .declare_rounds(crate::rounds::rounds().started_by(start))
        .add_systems(Update, play.run_if(resource_exists::<Runner>));
    app
}

/// The simulated person who plays one round.
#[derive(Resource)]
struct Runner {
    person: Person,
    foresight: Foresight<ClimberState, Controls>,
    presser: Presser,
    hands: Hands,
    dice: Dice,
    /// The factor by which the runner misjudges their speed on this leg.
    misjudgement: f32,
    /// The attempt that they last saw themselves making.
    attempt: Option<LegAttempt>,
    last_move: Option<PastMove>,
    now_s: f64,
}

/// Identifies one attempt to get from a stop to the next. A fall starts another attempt.
#[derive(Clone, Copy, PartialEq)]
struct LegAttempt {
    stop: usize,
    falls: u32,
}

#[derive(Clone, Copy)]
struct PastMove {
    kind: Move,
    made_s: f64,
}

impl Runner {
    fn new(person: Person, latency_s: f64, seed: u32) -> Self {
        Self {
            person,
            foresight: Foresight::new(&person, latency_s, STEP_S.into()),
            presser: Presser::new(&person, latency_s, seed),
            hands: Hands::new(person.aiming, latency_s, seed),
            dice: Dice::new(seed, 0),
            misjudgement: 1.0,
            attempt: None,
            last_move: None,
            now_s: 0.0,
        }
    }

    /// Returns a move whose effect should have been seen by now. For one reaction time, the runner
    /// assumes that it is about to happen.
    fn overdue(&self) -> Option<Move> {
        let PastMove { kind, made_s } = self.last_move?;
        let late_s = self.now_s - made_s - self.foresight.wait_s();
        (0.0..self.presser.reaction_s()).contains(&late_s).then_some(kind)
    }

    /// Returns where the runner expects the climber to be when an input that they make now takes
    /// effect.
    fn predict(&mut self, actual: ClimberState, route: &Route, rules: &Movement) -> ClimberState {
        let overdue = self.overdue();
        let (seen, recent_controls) = self.foresight.see(actual);
        let attempt = Some(LegAttempt { stop: seen.stop, falls: seen.falls });
        if attempt != self.attempt {
            self.attempt = attempt;
            self.misjudgement = self.dice.factor(self.person.aiming.speed_noise) as f32;
        }
        let mut state = seen;
        // Replay the inputs whose effect has not been seen yet, starting with any overdue move.
        for (index, mut controls) in recent_controls.enumerate() {
            if index == 0 {
                controls.jumps |= overdue == Some(Move::Jump);
                controls.grabs |= overdue == Some(Move::Grab);
            }
            state.step(controls, route, rules);
        }
        let travel = (state.at - seen.at).with_y(0.0);
        state.at += travel * (self.misjudgement - 1.0);
        state
    }

    /// Returns true if the runner presses now, for a move that should happen `in_s` seconds after
    /// the earliest moment that it could.
    fn presses(&mut self, in_s: f32) -> bool {
        let effect_s = self.presser.believed_effect_s(self.now_s) + f64::from(in_s);
        let presses = self.presser.time_press(self.now_s, effect_s) <= self.now_s;
        if presses {
            self.presser.press(self.now_s);
        }
        presses
    }

    /// Sends the input for this frame.
    fn act(&mut self, state: &ClimberState, plan: Plan, input: &mut BotInput) {
        let made = match plan.next {
            Some(planned) if self.presses(planned.in_s) => Some(planned.kind),
            _ => None,
        };
        if let Some(kind) = made {
            self.last_move = Some(PastMove { kind, made_s: self.now_s });
        }
        let is_hanging = matches!(state.motion.footing, Footing::Rope { .. });
        let holds = made == Some(Move::Grab) || (is_hanging && made != Some(Move::LetGo));
        let controls = Controls {
            jumps: made == Some(Move::Jump),
            grabs: made == Some(Move::Grab),
            holds,
            ..self.hands.steer(state.yaw, &plan)
        };
        self.hands.send(controls, input);
        self.foresight.did(controls);
        self.now_s += f64::from(STEP_S);
    }
}

fn play(
    mut runner: ResMut<Runner>,
    climber: Single<(&Transform, &Motion, &Climber)>,
    (run, intent, rules): (Res<Run>, Res<Intent>, Res<Movement>),
    scenery: Scenery,
    mut input: ResMut<BotInput>,
    mut route: Local<Route>,
) {
    let (transform, &motion, climber) = *climber;
    // Help is held for a round, so nothing changes size once it runs.
    if run.time.is_zero() {
        *route = scenery.route();
    }
    let actual = ClimberState {
        at: transform.translation,
        motion,
        yaw: intent.yaw,
        stop: climber.stop,
        wait_s: run.wait_s,
        falls: run.falls,
    };
    let state = runner.predict(actual, &route, &rules);
    runner.act(&state, tactics::plan(&state, &route, &rules), &mut input);
}
