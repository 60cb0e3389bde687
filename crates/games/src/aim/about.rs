//! The game's entry in the list of reference games, with the words that players see.

use super::{Aim, GREETING, live};
use crate::reference::{
    AttributeLabel, ComparisonPlan, Figure, ReferenceGame, TechniqueProfile, Unit,
};

pub(crate) static GAME: ReferenceGame = ReferenceGame {
    name: "aim",
    goal: "Hit the target as often as you can.",
    controls: "The mouse or the arrow keys aim. Click or Space fires. Esc frees the mouse.",
    techniques: TECHNIQUES,
    attributes: &[
        AttributeLabel::new("hitbox", "Hitbox size", Unit::Times),
        AttributeLabel::new("magnetism", "Shots bend to the target", Unit::Share),
        AttributeLabel::new("friction", "Crosshair slows on it", Unit::Share),
        AttributeLabel::new("adhesion", "Crosshair follows it", Unit::Share),
        AttributeLabel::new("time_warp_ms", "Time warp", Unit::Milliseconds),
    ],
    figures: &[
        Figure::score("hits", Unit::Count),
        Figure::metric("accuracy", "accuracy", Unit::Share),
        Figure::metric("shots", "shots fired", Unit::Count),
    ],
    comparison: Some(ComparisonPlan {
        length_setting: "round_s",
        practice_length: 10.0,
        round_length: 25.0,
        restored_figure: 1,
    }),
    headless: || Box::new(Aim),
    greeting: &GREETING,
    start: live::start,
};

const TECHNIQUES: &[TechniqueProfile] = &[
    TechniqueProfile {
        name: "scaling",
        label: "Larger hitbox",
        about: "Near misses count as hits. The target looks the same.",
        profile: include_str!("profiles/scaling.toml"),
    },
    TechniqueProfile {
        name: "assistance",
        label: "Aim assist",
        about: "Shots bend toward the target, and the crosshair slows down over it and follows it.",
        profile: include_str!("profiles/assistance.toml"),
    },
    TechniqueProfile {
        name: "sticky-reticle",
        label: "Sticky crosshair",
        about: "The crosshair slows down over the target and follows it.",
        profile: include_str!("profiles/sticky-reticle.toml"),
    },
    TechniqueProfile {
        name: "time-warp",
        label: "Time warp",
        about: "A shot is judged against the picture that you saw when you fired.",
        profile: include_str!("profiles/time-warp.toml"),
    },
];
