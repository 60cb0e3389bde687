//! Starts, ends and scores rounds as a `LagfairRound` declares. It outlives that node, which goes
//! whenever the scene is loaded afresh.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::Duration;

use godot::prelude::*;
use lagfair::trial::Score;
use lagfair_plugin::{Mode, Next};

use super::member::Member;
use super::{Declaration, LagfairRound};
use crate::bot::LagfairBot;
use crate::scene::live;
use crate::session::Session;

/// A person gets a moment with the game paused before a round that they did not start.
const BREATHER: Duration = Duration::from_millis(1500);

#[derive(Debug, Clone, Copy, Default, PartialEq)]
enum Phase {
    #[default]
    Between,
    Breathing {
        until: Duration,
    },
    Loading,
    AwaitingSignal,
    Playing {
        since: Duration,
    },
}

/// What signals tell between frames.
#[derive(Default)]
struct Heard {
    phase: Cell<Phase>,
    count: Cell<u32>,
    started: Cell<bool>,
    /// The score at the moment that the round ended, before the game could reset it.
    ended: RefCell<Option<Result<f64, String>>>,
}

#[derive(Default)]
pub struct Director {
    /// A node that has become ready, and is yet to be connected.
    arrived: RefCell<Option<Gd<LagfairRound>>>,
    declared: RefCell<Option<(Gd<LagfairRound>, Rc<Declaration>)>>,
    scene: RefCell<GString>,
    bot: RefCell<Option<Gd<LagfairBot>>>,
    heard: Rc<Heard>,
}

impl Heard {
    fn end(&self, score: Option<&Member>) {
        let Phase::Playing { since } = self.phase.get() else { return };
        let score = match score {
            None => Ok((Session::time() - since).as_secs_f64()),
            Some(Member::Signal(..)) => Ok(self.count.get().into()),
            Some(member) => {
                let found = member.evaluate().unwrap_or_default();
                let number = found.try_to_relaxed::<f64>().ok();
                number.ok_or_else(|| format!("the score is {found}, which is not a number"))
            }
        };
        self.ended.borrow_mut().get_or_insert(score);
    }
}

impl Director {
    pub fn enter(&self, round: Gd<LagfairRound>) {
        self.arrived.replace(Some(round));
    }

    pub fn leave(&self, round: InstanceId) {
        let left =
            self.declared.borrow_mut().take_if(|(node, _)| node.instance_id_unchecked() == round);
        let Some((_, declaration)) = left else { return };
        let has_ended = declaration
            .end
            .as_ref()
            .is_none_or(|end| end.evaluate().is_some_and(|value| value.booleanize()));
        if has_ended {
            self.heard.end(declaration.score.as_ref());
        } else if self.is_playing() {
            self.heard
                .ended
                .borrow_mut()
                .get_or_insert(Err("the scene was left before the round had ended".to_owned()));
        }
    }

    /// A node has come into the tree, and may send the signal that is counted.
    pub fn notice(&self, id: InstanceId) {
        let Some((round, declaration)) = self.declared.borrow().clone() else { return };
        if let Some(((top, name), node)) =
            declaration.score.as_ref().and_then(Member::signal).zip(live::<Node>(id))
            && top.is_ancestor_of(&node)
        {
            self.count_from(&round, node, name);
        }
    }

    pub fn is_playing(&self) -> bool {
        matches!(self.heard.phase.get(), Phase::Playing { .. })
    }

    pub fn prompt(&self) -> &'static str {
        if matches!(self.heard.phase.get(), Phase::Breathing { .. }) { "\nGet ready" } else { "" }
    }

    /// Once a frame, before the game's code.
    pub fn step(&self, session: &Session, autoload: &mut Gd<Node>) {
        let mode = session.driver.borrow().settings().mode;
        if mode == Mode::Play {
            return;
        }
        let (mut tree, now) = (autoload.get_tree(), session.now.get());
        self.connect_arrival(session, &mut tree);
        let declared = self.declared.borrow().clone();
        if let (Phase::Playing { since }, Some((_, declaration))) =
            (self.heard.phase.get(), &declared)
        {
            let out_of_time = declaration.time_limit > 0.0
                && (now - since).as_secs_f64() >= declaration.time_limit;
            if out_of_time
                || declaration
                    .end
                    .as_ref()
                    .and_then(Member::evaluate)
                    .is_some_and(|end| end.booleanize())
            {
                self.heard.end(declaration.score.as_ref());
            }
        }
        if let Some(score) = self.heard.ended.take() {
            self.finish(session, score);
        }
        let start = declared.as_ref().and_then(|(_, declaration)| declaration.start.clone());
        match self.heard.phase.get() {
            Phase::Between => {
                let next = session.driver.borrow_mut().next_round();
                match (next, &start) {
                    (Next::Quit, _) => tree.quit(),
                    (Next::Wait, Some(Member::Signal(..))) => {}
                    (Next::Wait, _) => {
                        tree.set_pause(mode == Mode::Study && !self.scene.borrow().is_empty())
                    }
                    (Next::Play, Some(Member::Signal(..))) => {
                        self.prepare(session, Phase::AwaitingSignal)
                    }
                    (Next::Play, _) if mode == Mode::Trials => {
                        self.start(session, start, &mut tree)
                    }
                    (Next::Play, _) => {
                        tree.set_pause(true);
                        self.heard.phase.set(Phase::Breathing { until: now + BREATHER });
                    }
                }
            }
            Phase::Breathing { until } if now >= until => self.start(session, start, &mut tree),
            Phase::Loading if declared.is_some() => match start {
                Some(Member::Signal(..)) => self.prepare(session, Phase::AwaitingSignal),
                Some(_) => self.start(session, start, &mut tree),
                None => self.begin(session),
            },
            _ => {}
        }
        if self.heard.phase.get() == Phase::AwaitingSignal && self.heard.started.take() {
            self.begin(session);
        }
    }

    fn connect_arrival(&self, session: &Session, tree: &mut Gd<SceneTree>) {
        let Some(round) = self.arrived.take().filter(Gd::is_instance_valid) else { return };
        let found = round.bind().declaration();
        let declaration = match found {
            Ok(declaration) => Rc::new(declaration),
            Err(fault) => return godot_error!("Lagfair: {}: {fault}", round.get_path()),
        };
        let on = |member: &Option<Member>, handler: Box<dyn Fn()>| {
            if let Some((mut node, name)) = member.as_ref().and_then(Member::signal) {
                node.connect(name, &round.linked_callable("lagfair_round", move |_| handler()));
            }
        };
        if let Some((top, name)) = declaration.score.as_ref().and_then(Member::signal) {
            let below = top.find_children_ex("*").owned(false).done();
            below
                .iter_shared()
                .chain([top.clone()])
                .for_each(|node| self.count_from(&round, node, name));
        }
        let (heard, score) = (self.heard.clone(), declaration.score.clone());
        on(&declaration.end, Box::new(move || heard.end(score.as_ref())));
        let heard = self.heard.clone();
        on(&declaration.start, Box::new(move || heard.started.set(true)));

        let LagfairRound { score, lower_is_better, span, .. } = &*round.bind();
        let name = if score.is_empty() { "seconds".to_owned() } else { score.to_string() };
        let score = if *lower_is_better { Score::lower(&name) } else { Score::higher(&name) };
        session
            .driver
            .borrow_mut()
            .declare_rounds(Score { span: Some(*span).filter(|&span| span > 0.0), ..score });
        self.scene.replace(
            tree.get_current_scene().map(|scene| scene.get_scene_file_path()).unwrap_or_default(),
        );
        self.declared.replace(Some((round.clone(), declaration)));
    }

    fn count_from(&self, round: &Gd<LagfairRound>, mut node: Gd<Node>, signal: &StringName) {
        // A node may leave the tree and come back, or be renamed.
        let counted = round.instance_id().to_i64().to_variant();
        if node.has_signal(signal)
            && node.get_meta_ex("lagfair_counted").default(&0.to_variant()).done() != counted
        {
            node.set_meta("lagfair_counted", &counted);
            let heard = self.heard.clone();
            node.connect(
                signal,
                &round.linked_callable("lagfair_count", move |_| {
                    heard.count.update(|count| count + 1)
                }),
            );
        }
    }

    /// Puts the condition in force and the bot in place.
    fn prepare(&self, session: &Session, phase: Phase) {
        self.heard.phase.set(phase);
        session.scale(|bindings, tree| bindings.sync_at_once(tree));
        let Some((round, _)) = self.declared.borrow().clone() else { return };
        let is_trial = session.driver.borrow().settings().mode == Mode::Trials;
        let script = round.bind().bot.clone().filter(|_| is_trial && self.bot.borrow().is_none());
        if let (Some(script), Some(mut parent)) = (script, round.get_parent()) {
            session.input.borrow_mut().reset();
            let mut bot = LagfairBot::new_alloc();
            bot.set_script(&script);
            parent.add_child(&bot);
            self.bot.replace(Some(bot));
        }
    }

    fn start(&self, session: &Session, start: Option<Member>, tree: &mut Gd<SceneTree>) {
        tree.set_pause(false);
        let seed = session.driver.borrow().trial().map_or(0, |trial| trial.seed);
        godot::global::seed(seed.into());
        if let Some(method) = start {
            method.evaluate();
            return self.begin(session);
        }
        self.heard.phase.set(Phase::Loading);
        let scene = self.scene.borrow().clone();
        if tree.change_scene_to_file(&scene) != godot::global::Error::OK {
            self.finish(
                session,
                Err(format!("the scene \"{scene}\" cannot be loaded afresh. Name a Start method")),
            );
        }
    }

    fn begin(&self, session: &Session) {
        self.heard.count.set(0);
        self.prepare(session, Phase::Playing { since: session.now.get() });
        self.tell("round_started", &[]);
    }

    fn finish(&self, session: &Session, score: Result<f64, String>) {
        self.heard.phase.set(Phase::Between);
        self.bot.take().filter(Gd::is_instance_valid).into_iter().for_each(Gd::free);
        session.from_bot.take();
        if let Ok(score) = score {
            self.tell("round_ended", &[score.to_variant()]);
        }
        session.driver.borrow_mut().end_round(score);
    }

    fn tell(&self, signal: &str, args: &[Variant]) {
        let round = self.declared.borrow().as_ref().map(|(round, _)| round.clone());
        round.map(|mut round| round.emit_signal(signal, args));
    }
}
