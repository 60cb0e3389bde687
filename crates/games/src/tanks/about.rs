//! The game's entry in the list of reference games, with the words that players see.

use super::{GREETING, Tanks, live};
use crate::reference::{AttributeLabel, Figure, ReferenceGame, TechniqueProfile, Unit};

pub(crate) static GAME: ReferenceGame = ReferenceGame {
    name: "tanks",
    goal: "Destroy the other teams. Blue is yours.",
    controls: "WASD or the arrows drive. Click or Space fires, once every 3.5 s.",
    techniques: TECHNIQUES,
    attributes: &[
        AttributeLabel::new("own_size", "Your hitbox", Unit::Times),
        AttributeLabel::new("own_speed", "Your speed", Unit::Times),
        AttributeLabel::new("own_shot_speed", "Shot speed", Unit::Times),
        AttributeLabel::new("own_shot_radius", "Shot width", Unit::Times),
        AttributeLabel::new("magnetism", "Shots curve to enemies", Unit::Share),
        AttributeLabel::new("time_warp_ms", "Time warp", Unit::Milliseconds),
        AttributeLabel::new("reckoning_ms", "Prediction", Unit::Milliseconds),
        AttributeLabel::new("bucket_ms", "Delay for every tank", Unit::Milliseconds),
    ],
    figures: &[
        Figure::score("fights won", Unit::Share),
        Figure::metric("kills", "kills", Unit::Count),
        Figure::metric("deaths", "deaths", Unit::Count),
        Figure::metric("hit_rate", "accuracy", Unit::Share),
    ],
    comparison: None,
    headless: || Box::new(Tanks),
    greeting: &GREETING,
    start: live::start,
};

const TECHNIQUES: &[TechniqueProfile] = &[
    TechniqueProfile {
        name: "scaling",
        label: "Stronger tank",
        about: "Your tank gets a mix of a smaller hitbox, more speed, and faster and wider shots.",
        profile: include_str!("profiles/scaling.toml"),
    },
    TechniqueProfile {
        name: "assistance",
        label: "Aim assist",
        about: "Your shots curve toward enemies.",
        profile: include_str!("profiles/assistance.toml"),
    },
    TechniqueProfile {
        name: "time-warp",
        label: "Time warp",
        about: "A shot is judged against the picture that you saw when you fired.",
        profile: include_str!("profiles/time-warp.toml"),
    },
    TechniqueProfile {
        name: "reckoning",
        label: "Prediction",
        about: "Other tanks are drawn where they should be when your input arrives.",
        profile: include_str!("profiles/reckoning.toml"),
    },
    TechniqueProfile {
        name: "buckets",
        label: "Same delay for all",
        about: "Every tank's input is held back, so the others have no head start.",
        profile: include_str!("profiles/buckets.toml"),
    },
];
