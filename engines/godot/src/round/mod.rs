//! The node in which a developer declares a game's rounds.

mod director;
mod member;

pub use director::Director;
use godot::classes::{Engine, Script};
use godot::prelude::*;
use member::Member;

use crate::player::plugin_warning;
use crate::session::Session;

/// Declares what starts a round, what ends it and what its score is, for playtests, studies and
/// calibration. In ordinary play it does nothing.
///
/// Each empty node path means this node's parent.
#[derive(GodotClass)]
#[class(init, base = Node, tool)]
pub struct LagfairRound {
    base: Base<Node>,

    /// The node that has Start.
    #[export_group(name = "Start")]
    #[export]
    start_node: NodePath,
    /// A method that starts a round, or a signal that the game sends when one starts. Left empty,
    /// the scene is loaded afresh.
    #[export]
    start: StringName,

    /// The node that has End.
    #[export_group(name = "End")]
    #[export]
    end_node: NodePath,
    /// A signal, or a property or method that becomes true. Left empty, a round ends when its time
    /// is up or the scene is left.
    #[export]
    end: StringName,
    /// The longest that a round may last, or 0 for no limit.
    #[export(range = (0.0, 300.0, 0.5, or_greater, suffix = "s"))]
    #[init(val = 20.0)]
    time_limit: f64,

    /// The node that has Score.
    #[export_group(name = "Score")]
    #[export]
    score_node: NodePath,
    /// A property, a method, or a signal to count. Left empty, the score is the round's length in
    /// seconds.
    #[export]
    score: StringName,
    /// Score is a signal of the nodes under that one, such as enemies that are yet to spawn.
    #[export]
    sent_by_descendants: bool,
    /// As with misses or lap times.
    #[export]
    lower_is_better: bool,
    /// For a score that can average zero or less: the difference that counts as 100%.
    #[export(range = (0.0, 1000.0, 0.1, or_greater))]
    span: f64,

    /// A script that extends LagfairBot, for `lagfair calibrate --exec`. Playtests need none.
    #[export_group(name = "Trials")]
    #[export]
    bot: Option<Gd<Script>>,

    /// The warnings on show.
    warned: PackedStringArray,
}

#[godot_api]
impl INode for LagfairRound {
    fn ready(&mut self) {
        let in_editor = Engine::singleton().is_editor_hint();
        self.base_mut().set_process(in_editor);
        Session::current().inspect(|session| session.director.enter(self.to_gd()));
    }

    fn exit_tree(&mut self) {
        Session::current().inspect(|session| session.director.leave(self.base().instance_id()));
    }

    /// Other nodes' scripts can mend a warning or cause one, and nothing tells when they change.
    fn process(&mut self, _: f64) {
        if Engine::singleton().get_process_frames().is_multiple_of(30) {
            let warnings = self.get_configuration_warnings();
            if std::mem::replace(&mut self.warned, warnings) != self.warned {
                self.base_mut().update_configuration_warnings();
            }
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let own = self.declaration().err().map(|fault| GString::from(&fault));
        plugin_warning().into_iter().chain(own).collect()
    }
}

#[godot_api]
impl LagfairRound {
    /// A round of a playtest, a study or a calibration has begun.
    #[signal]
    fn round_started();

    /// It has ended, with this score.
    #[signal]
    fn round_ended(score: f64);
}

/// A round's members, found in the scene.
struct Declaration {
    start: Option<Member>,
    end: Option<Member>,
    score: Option<Member>,
    time_limit: f64,
}

impl LagfairRound {
    fn declaration(&self) -> Result<Declaration, String> {
        let node = |label: &str, path: &NodePath| {
            let found = if path.is_empty() {
                self.base().get_parent()
            } else {
                self.base().get_node_or_null(path)
            };
            found.ok_or_else(|| format!("{label} Node: there is no node at \"{path}\"."))
        };
        let find = |label: &str, path: &NodePath, name: &StringName| {
            let missing = |node: &Gd<Node>| {
                format!(
                    "{label}: {} has no signal, method or property \"{name}\".",
                    node.get_name()
                )
            };
            let member = || {
                node(label, path)
                    .and_then(|node| Member::of(&node, name).ok_or_else(|| missing(&node)))
            };
            (!name.is_empty()).then(member).transpose()
        };
        let declaration = Declaration {
            start: find("Start", &self.start_node, &self.start)?,
            end: find("End", &self.end_node, &self.end)?,
            score: match self.sent_by_descendants {
                true => Some(Member::Signal(
                    node("Score", &self.score_node)?.instance_id(),
                    self.score.clone(),
                )),
                false => find("Score", &self.score_node, &self.score)?,
            },
            time_limit: self.time_limit,
        };
        if matches!(declaration.start, Some(Member::Property(..))) {
            return Err("Start must be a method or a signal.".to_owned());
        }
        if self.bot.as_ref().is_some_and(|bot| bot.get_instance_base_type() != "LagfairBot") {
            return Err("The bot's script must start with `extends LagfairBot`.".to_owned());
        }
        Ok(declaration)
    }
}
