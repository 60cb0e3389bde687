//! The game's entry in the list of reference games, with the words that players see.

use super::{GREETING, Spectres, live};
use crate::reference::{AttributeLabel, Figure, ReferenceGame, TechniqueProfile, Unit};

pub(crate) static GAME: ReferenceGame = ReferenceGame {
    name: "spectres",
    goal: "Clear two waves and the boss, and stay alive.",
    controls: "WASD or the arrows move. The mouse aims. Hold click or Space to fire.",
    techniques: TECHNIQUES,
    attributes: &[
        AttributeLabel::new("magnetism", "Shots curve to enemies", Unit::Share),
        AttributeLabel::new("predictive_steering", "Dodge assist", Unit::Share),
        AttributeLabel::new("proximity_steering", "Keep-away assist", Unit::Share),
        AttributeLabel::new("ship_hitbox", "Your hitbox", Unit::Times),
        AttributeLabel::new("enemy_hitbox", "Enemies' hitboxes", Unit::Times),
    ],
    figures: &[
        Figure::score("points", Unit::Count),
        Figure::metric("kills", "enemies destroyed", Unit::Count),
        Figure::metric("hits_taken", "hits taken", Unit::Count),
        Figure::metric("accuracy", "accuracy", Unit::Share),
    ],
    comparison: None,
    headless: || Box::new(Spectres),
    greeting: &GREETING,
    start: live::start,
};

const TECHNIQUES: &[TechniqueProfile] = &[
    TechniqueProfile {
        name: "assistance",
        label: "Aim and dodge assist",
        about: "Your shots curve toward enemies, and the ship steers away from bullets that would hit it.",
        profile: include_str!("profiles/assistance.toml"),
    },
    TechniqueProfile {
        name: "magnetism",
        label: "Aim assist",
        about: "Your shots curve toward enemies.",
        profile: include_str!("profiles/magnetism.toml"),
    },
    TechniqueProfile {
        name: "predictive-steering",
        label: "Dodge assist",
        about: "The ship steers away from bullets that would hit it.",
        profile: include_str!("profiles/predictive-steering.toml"),
    },
    TechniqueProfile {
        name: "proximity-steering",
        label: "Keep-away assist",
        about: "The ship is pushed away from any bullet that comes close.",
        profile: include_str!("profiles/proximity-steering.toml"),
    },
    TechniqueProfile {
        name: "scaling",
        label: "Kinder hitboxes",
        about: "Your ship is harder to hit, and enemies are easier to hit. They look the same.",
        profile: include_str!("profiles/scaling.toml"),
    },
];
