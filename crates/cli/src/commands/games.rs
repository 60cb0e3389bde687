use anyhow::Result;
use comfy_table::CellAlignment;

use crate::output;

/// List the reference games, with their attributes, techniques, scores and settings
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  lagfair games
  lagfair games --json")]
pub struct Games {
    /// Print each game's greeting as JSON
    #[arg(long)]
    json: bool,
}

impl Games {
    pub fn run(self) -> Result<()> {
        let games = lagfair_games::all();
        let greetings: Vec<_> = games.iter().map(|game| game.greeting()).collect();
        if self.json {
            return output::json(&serde_json::json!({ "games": greetings }));
        }
        for greeting in greetings {
            let attributes = greeting.attributes.iter().map(|each| {
                ("attribute", &each.name, format!("{} to {}", each.neutral, each.limit()))
            });
            let techniques = greeting
                .techniques
                .iter()
                .map(|each| ("technique", &each.name, each.attributes.join(", ")));
            let metrics = greeting.metrics.iter().map(|each| ("metric", &each.name, String::new()));
            let settings = greeting
                .settings
                .iter()
                .map(|each| ("setting", &each.name, format!("{}: {}", each.default, each.about)));
            let rows = attributes
                .chain(techniques)
                .chain([("score", &greeting.score.name, String::new())])
                .chain(metrics)
                .chain(settings);
            let rows = rows.map(|(kind, name, about)| {
                vec![String::new(), kind.to_owned(), name.clone(), about]
            });
            output::table([greeting.game.clone()], rows, CellAlignment::Left)?;
        }
        Ok(())
    }
}
