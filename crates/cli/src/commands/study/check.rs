use std::path::PathBuf;

use anyhow::Result;
use comfy_table::CellAlignment;
use lagfair_study::{Round, Study};
use serde_json::json;

use crate::studies::Draft;
use crate::{output, stop};

/// Check a study, and print a participant's schedule and its length
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  lagfair study check
  lagfair study check aim-2024")]
pub struct Check {
    /// Its file, or the name of one that comes with Lagfair
    #[arg(default_value = "study.toml")]
    study: PathBuf,
    /// Whose schedule: their place in the order
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    place: u32,
    /// Print only JSON
    #[arg(long)]
    json: bool,
}

fn questions<'a>(study: &'a Study, round: &'a Round) -> Vec<&'a str> {
    study.questions_after(round).map(|question| question.name.as_str()).collect()
}

impl Check {
    pub fn run(self) -> Result<()> {
        let draft = Draft::read(&self.study)?;
        let (study, _) = super::prepare(&draft, super::outside_game(&draft, &stop::flag()?))?;
        let schedule = study.schedule(self.place as usize - 1);
        let (minutes, cycle, planned) =
            (study.minutes(&schedule), study.cycle(), study.file.participants);
        if self.json {
            let round = |round: &Round| {
                let Round { number, repeat, levels, extra, trial, .. } = round;
                json!({
                    "round": number, "practice": round.is_practice(), "repeat": repeat, "levels": levels, "extra": extra,
                    "latency_ms": trial.latency_ms, "scales": trial.scales, "settings": trial.settings, "questions": questions(&study, round),
                })
            };
            return output::json(
                &json!({ "minutes": minutes, "cycle": cycle, "rounds": schedule.iter().map(round).collect::<Vec<_>>() }),
            );
        }

        let row = |round: &Round| {
            let helps = study.materials.greeting.attributes.iter().filter_map(|attribute| {
                let value = round
                    .trial
                    .scales
                    .get(&attribute.name)
                    .filter(|&&value| value != attribute.neutral)?;
                Some(format!("{} {value:.2}", attribute.name))
            });
            let offers = round.offers.iter().map(|offer| format!("they set {}", offer.name));
            let is_open = study.file.adaptive.is_some() && !round.is_practice();
            let latency = if is_open {
                "to be picked".to_owned()
            } else {
                format!("{} ms", round.trial.latency_ms)
            };
            vec![
                round.number.to_string(),
                round.describe(),
                latency,
                helps.chain(offers).collect::<Vec<_>>().join(", "),
                questions(&study, round).join(", "),
            ]
        };
        output::say(format_args!("{}: the schedule at place {}\n", study.file.title, self.place))?;
        output::table(
            ["round", "condition", "latency", "help", "questions"].map(str::to_owned),
            schedule.iter().map(row),
            CellAlignment::Left,
        )?;
        output::say(format_args!(
            "\n{} rounds, in about {:.0} minutes.",
            schedule.len(),
            minutes.ceil()
        ))?;
        if !planned.is_multiple_of(cycle) {
            output::say(format_args!(
                "The order balances every {cycle} participants: plan on {}, not {planned}.",
                planned.next_multiple_of(cycle)
            ))?;
        }
        Ok(())
    }
}
