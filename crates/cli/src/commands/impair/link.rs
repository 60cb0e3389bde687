use lagfair::UnknownName;
use lagfair::link::{Jitter, LinkSpec};
use lagfair_net::Impairment;

use crate::parse;

#[derive(clap::Args)]
#[command(next_help_heading = "The link")]
pub struct LinkArgs {
    /// The round trip to add, half in each direction. A trace's comes on top
    #[arg(long, value_name = "MS", default_value_t = 0.0, allow_negative_numbers = true, value_parser = parse::delay)]
    delay: f64,
    /// The delay from client to server, in place of its half
    #[arg(long, value_name = "MS", value_parser = parse::delay)]
    up: Option<f64>,
    /// The delay from server to client, in place of its half
    #[arg(long, value_name = "MS", value_parser = parse::delay)]
    down: Option<f64>,
    /// The datagrams to lose in each direction, in percent
    #[arg(long, value_name = "PERCENT", default_value_t = 0.0, value_parser = percent)]
    loss: f64,
    /// How many are lost in a row, on average
    #[arg(long, value_name = "N", default_value_t = 1.0, value_parser = burst)]
    burst: f64,
    /// Let datagrams overtake each other
    #[arg(long)]
    reorder: bool,
}

fn percent(text: &str) -> Result<f64, String> {
    parse::within(text.trim_end_matches('%'), 0.0..=100.0)
}

fn burst(text: &str) -> Result<f64, String> {
    parse::within(text, 1.0..=1e6)
}

/// The link as it stands.
pub struct LinkSettings {
    pub args: LinkArgs,
    pub jitter: Jitter,
    pub trace_median_ms: f64,
}

impl LinkSettings {
    pub fn impairment(&self) -> Impairment {
        let LinkArgs { delay, up, down, loss, burst, reorder } = self.args;
        let spec = |own_ms: Option<f64>| {
            let delay_ms = own_ms.unwrap_or(delay / 2.0) + self.trace_median_ms / 2.0;
            LinkSpec { delay_ms, jitter: self.jitter.one_way(), loss: loss / 100.0, burst, reorder }
        };
        Impairment { up: spec(up), down: spec(down) }
    }

    /// Applies a typed line, such as `delay 120`.
    pub fn change(&mut self, line: &str) -> Result<(), String> {
        let (name, value) = line
            .trim()
            .split_once([' ', '='])
            .ok_or("expected a setting and a value, as in: delay 120")?;
        let (args, value) = (&mut self.args, value.trim());
        match name.trim_start_matches('-') {
            "delay" => (args.delay, args.up, args.down) = (parse::delay(value)?, None, None),
            "up" => args.up = Some(parse::delay(value)?),
            "down" => args.down = Some(parse::delay(value)?),
            "jitter" => self.jitter.sd_ms = parse::delay(value)?,
            "distribution" => {
                self.jitter.distribution =
                    value.parse().map_err(|unknown: UnknownName| unknown.to_string())?
            }
            "loss" => args.loss = percent(value)?,
            "burst" => args.burst = burst(value)?,
            other => {
                let known = ["delay", "up", "down", "jitter", "distribution", "loss", "burst"];
                return Err(UnknownName::new("setting", other, known).to_string());
            }
        }
        Ok(())
    }
}
