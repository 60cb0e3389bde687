//! `lagfair study check`, which finds mistakes in a study and shows one participant's schedule.

use std::path::PathBuf;

use anyhow::Result;
use comfy_table::CellAlignment;
use lagfair_study::{ScheduledRound, Study};
use serde_json::{Value, json};

use super::game::load_study;
use crate::studies::Draft;
use crate::{output, stop};

/// Check a study for mistakes, and show a participant's rounds and how long they take
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  lagfair study check
  lagfair study check aim-2024")]
pub struct Check {
    /// The study's file, or the name of a built-in study
    #[arg(default_value = "study.toml")]
    study: PathBuf,
    /// Show the rounds of the participant at this place in the order. The first to join has place 1
    #[arg(long, value_name = "N", default_value_t = 1)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    place: u32,
    /// Print only JSON
    #[arg(long)]
    json: bool,
}

impl Check {
    pub fn run(self) -> Result<()> {
        let draft = Draft::read(&self.study)?;
        let (study, _) = load_study(&draft, &stop::flag()?)?;
        let schedule = study.schedule(self.place as usize - 1);
        let minutes = study.minutes(&schedule);
        let cycle = study.cycle();
        if self.json {
            let rounds: Vec<Value> =
                schedule.iter().map(|round| round_json(&study, round)).collect();
            return output::json(&json!({ "minutes": minutes, "cycle": cycle, "rounds": rounds }));
        }

        output::say(format_args!("{}: the schedule at place {}\n", study.file.title, self.place))?;
        let header = ["round", "condition", "latency", "help", "questions"].map(str::to_owned);
        let rows = schedule.iter().map(|round| round_cells(&study, round));
        output::table(header, rows, CellAlignment::Left)?;
        let round_count = schedule.len();
        output::say(format_args!(
            "\n{round_count} rounds, in about {:.0} minutes.",
            minutes.ceil()
        ))?;

        let planned = study.file.participants;
        if !planned.is_multiple_of(cycle) {
            let balanced = planned.next_multiple_of(cycle);
            output::say(format_args!(
                "The order is balanced after every {cycle} participants, so plan on {balanced} \
                 rather than {planned}."
            ))?;
        }
        Ok(())
    }
}

fn round_json(study: &Study, round: &ScheduledRound) -> Value {
    json!({
        "round": round.number,
        "practice": round.is_practice(),
        "repeat": round.repeat,
        "levels": round.levels,
        "extra": round.extra,
        "latency_ms": round.trial.latency_ms,
        "scales": round.trial.scales,
        "settings": round.trial.settings,
        "questions": question_names(study, round),
    })
}

fn round_cells(study: &Study, round: &ScheduledRound) -> Vec<String> {
    let is_adaptive = study.file.adaptive.is_some() && !round.is_practice();
    let latency = if is_adaptive { "to be picked".to_owned() } else { describe_latency(round) };
    vec![
        round.number.to_string(),
        round.describe(),
        latency,
        describe_help(study, round),
        question_names(study, round).join(", "),
    ]
}

fn describe_latency(round: &ScheduledRound) -> String {
    let variation = match &round.trial.jitter {
        Some(jitter) if !jitter.trace.is_empty() => ", with a trace".to_owned(),
        Some(jitter) => format!(", with {} ms of jitter", jitter.sd_ms),
        None => String::new(),
    };
    format!("{} ms{variation}", round.trial.latency_ms)
}

/// Lists the attributes that the round changes, and what the participant sets for themselves.
fn describe_help(study: &Study, round: &ScheduledRound) -> String {
    let mut parts = Vec::new();
    for attribute in &study.materials.greeting.attributes {
        if let Some(&factor) = round.trial.scales.get(&attribute.name)
            && factor != attribute.neutral
        {
            parts.push(format!("{} {factor:.2}", attribute.name));
        }
    }
    parts.extend(round.offers.iter().map(|offer| format!("they set {}", offer.name)));
    parts.join(", ")
}

fn question_names<'a>(study: &'a Study, round: &'a ScheduledRound) -> Vec<&'a str> {
    study.questions_after(round).map(|question| question.name.as_str()).collect()
}
