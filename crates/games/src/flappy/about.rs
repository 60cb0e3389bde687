//! The game's entry in the list of reference games, with the words that players see.

use super::{Flappy, GREETING, live};
use crate::reference::{AttributeLabel, Figure, ReferenceGame, TechniqueProfile, Unit};

pub(crate) static GAME: ReferenceGame = ReferenceGame {
    name: "flappy",
    goal: "Fly through as many gaps as you can.",
    controls: "Click or Space flaps.",
    techniques: TECHNIQUES,
    attributes: &[
        AttributeLabel::new("gravity", "Gravity", Unit::Times),
        AttributeLabel::new("flap", "Flap strength", Unit::Times),
        AttributeLabel::new("gap", "Gap width", Unit::Times),
    ],
    figures: &[
        Figure::score("pipes passed", Unit::Count),
        Figure::metric("flaps", "flaps", Unit::Count),
    ],
    comparison: None,
    headless: || Box::new(Flappy),
    greeting: &GREETING,
    start: live::start,
};

const TECHNIQUES: &[TechniqueProfile] = &[TechniqueProfile {
    name: "scaling",
    label: "Wider gaps",
    about: "The gaps grow wider, and each flap is gentler.",
    profile: include_str!("profiles/scaling.toml"),
}];
