//! The game's entry in the list of reference games, with the words that players see.

use super::{GREETING, Pong, live};
use crate::reference::{AttributeLabel, Figure, ReferenceGame, TechniqueProfile, Unit};

pub(crate) static GAME: ReferenceGame = ReferenceGame {
    name: "pong",
    goal: "Miss as few balls as you can.",
    controls: "The mouse, or up and down, moves the left paddle.",
    techniques: TECHNIQUES,
    attributes: &[
        AttributeLabel::new("paddle_size", "Paddle length", Unit::Times),
        AttributeLabel::new("ball_speed", "Ball speed", Unit::Times),
        AttributeLabel::new("river_ms", "Time in the river", Unit::Milliseconds),
        AttributeLabel::new("shadow", "Shadow strength", Unit::Share),
    ],
    figures: &[
        Figure::score("balls missed", Unit::Count),
        Figure::metric("returns", "balls returned", Unit::Count),
    ],
    comparison: None,
    headless: || Box::new(Pong),
    greeting: &GREETING,
    start: live::start,
};

const TECHNIQUES: &[TechniqueProfile] = &[
    TechniqueProfile {
        name: "scaling",
        label: "Longer paddle",
        about: "Your paddle grows longer, and the ball may slow down.",
        profile: include_str!("profiles/scaling.toml"),
    },
    TechniqueProfile {
        name: "river",
        label: "River",
        about: "The ball slows down in mid-field, which gives you more time.",
        profile: include_str!("profiles/river.toml"),
    },
    TechniqueProfile {
        name: "shadow",
        label: "Shadow paddle",
        about: "A shadow shows at once where your delayed paddle will be.",
        profile: include_str!("profiles/shadow.toml"),
    },
];
