use std::collections::VecDeque;

use crate::Person;

/// What a person has to go on while they steer something through a delay: an old sight of it, and the
/// moves that they believe have yet to show.
///
/// Play those moves forward from that sight by the game's own rules, and you have where the person
/// believes that their next move will find it. They allow for only a share of the latency, so they
/// leave some moves out, and overshoot as people do.
///
/// ```
/// use lagfair_players::{Foresight, Population};
///
/// let mut foresight = Foresight::new(&Population::default().person(3), 0.0, 1.0 / 60.0);
/// let mut position = 0;
/// for _frame in 0..30 {
///     let (seen, moves) = foresight.see(position);
///     assert_eq!(seen + moves.sum::<i32>(), position); // With no latency, nothing is left out.
///     foresight.did(2);
///     position += 2;
/// }
/// ```
#[derive(Debug, Clone)]
pub struct Foresight<Sight, Move> {
    sights: VecDeque<Sight>,
    moves: VecDeque<Move>,
    sight_age: usize,
    moves_awaited: usize,
    frame_s: f64,
}

impl<Sight: Copy, Move: Copy> Foresight<Sight, Move> {
    /// For a person who sees and moves once in every frame of `frame_s`.
    pub fn new(person: &Person, latency_s: f64, frame_s: f64) -> Self {
        let frames = |seconds: f64| (seconds / frame_s).round() as usize;
        let sight_age = frames(person.aiming.perception_s + person.aiming.local_delay_s);
        let moves_awaited = sight_age.saturating_add(frames(person.aiming.adaptation * latency_s));
        Self { sights: VecDeque::new(), moves: VecDeque::new(), sight_age, moves_awaited, frame_s }
    }

    /// How long after a move they expect to see it.
    pub fn wait_s(&self) -> f64 {
        self.moves_awaited as f64 * self.frame_s
    }

    /// Takes this frame's truth. Gives what they see, and the moves to add to it, oldest first.
    pub fn see(
        &mut self,
        truth: Sight,
    ) -> (Sight, impl Iterator<Item = Move> + use<'_, Sight, Move>) {
        self.sights.push_back(truth);
        self.sights.drain(..self.sights.len().saturating_sub(self.sight_age.saturating_add(1)));
        (self.sights[0], self.moves.iter().copied())
    }

    /// Records this frame's move, as they meant it.
    pub fn did(&mut self, meant: Move) {
        self.moves.push_back(meant);
        self.moves.drain(..self.moves.len().saturating_sub(self.moves_awaited));
    }
}
