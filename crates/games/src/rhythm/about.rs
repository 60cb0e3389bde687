//! The game's entry in the list of reference games, with the words that players see.

use super::{GREETING, Rhythm, live};
use crate::reference::{
    AttributeLabel, ComparisonPlan, Figure, ReferenceGame, TechniqueProfile, Unit,
};

pub(crate) static GAME: ReferenceGame = ReferenceGame {
    name: "rhythm",
    goal: "Press as each note crosses the ring.",
    controls: "Press with a click or Space.",
    techniques: TECHNIQUES,
    attributes: &[
        AttributeLabel::new("window", "Hit window", Unit::Times),
        AttributeLabel::new("warning", "Time a note shows", Unit::Times),
        AttributeLabel::new("coyote_ms", "Late press allowed", Unit::Milliseconds),
        AttributeLabel::new("buffer_ms", "Early press allowed", Unit::Milliseconds),
        AttributeLabel::new("time_warp_ms", "Time warp", Unit::Milliseconds),
        AttributeLabel::new("bucket_ms", "Fixed input delay", Unit::Milliseconds),
    ],
    figures: &[
        Figure::score("hits", Unit::Count),
        Figure::metric("hit_rate", "hit rate", Unit::Share),
        Figure::metric("error_ms", "mean timing error", Unit::Milliseconds),
    ],
    comparison: Some(ComparisonPlan {
        length_setting: "notes",
        practice_length: 8.0,
        round_length: 24.0,
        restored_figure: 0,
    }),
    headless: || Box::new(Rhythm),
    greeting: &GREETING,
    start: live::start,
};

const TECHNIQUES: &[TechniqueProfile] = &[
    TechniqueProfile {
        name: "scaling",
        label: "Wider window",
        about: "A press counts from further before and after the note.",
        profile: include_str!("profiles/scaling.toml"),
    },
    TechniqueProfile {
        name: "forgiveness",
        label: "Forgiveness",
        about: "A slightly late press still counts, and a slightly early one is remembered.",
        profile: include_str!("profiles/forgiveness.toml"),
    },
    TechniqueProfile {
        name: "time-warp",
        label: "Time warp",
        about: "A press is judged at the moment that you saw when you made it.",
        profile: include_str!("profiles/time-warp.toml"),
    },
];
