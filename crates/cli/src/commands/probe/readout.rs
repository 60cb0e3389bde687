//! Showing and recording samples.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufWriter, IsTerminal, StdoutLock, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressStyle};
use lagfair_net::Sample;
use serde::Serialize;

use crate::output::printable;

const SHOWN_FOR: Duration = Duration::from_secs(20);
const MOST_SHOWN: usize = 16;

#[derive(Serialize)]
struct Line<'a> {
    time_ms: f64,
    client: &'a str,
    rtt_ms: f64,
}

pub struct Readout {
    json: bool,
    out: BufWriter<StdoutLock<'static>>,
    /// On a terminal, a live source is shown in place rather than line by line.
    panel: Option<(ProgressBar, BTreeMap<String, (f64, Instant)>)>,
    recording: Option<(PathBuf, csv::Writer<File>)>,
}

/// Creates a recording's file, never over another.
pub fn create_recording(path: &Path) -> Result<(PathBuf, csv::Writer<File>)> {
    let file =
        File::create_new(path).with_context(|| format!("cannot record to {}", path.display()))?;
    Ok((path.to_owned(), csv::Writer::from_writer(file)))
}

impl Readout {
    pub fn new(json: bool, live: bool, recording: Option<(PathBuf, csv::Writer<File>)>) -> Self {
        let style = ProgressStyle::with_template("{msg}")
            .unwrap_or_else(|_| ProgressStyle::default_spinner());
        let in_place = live && !json && io::stdout().is_terminal() && io::stderr().is_terminal();
        let panel =
            in_place.then(|| (ProgressBar::new_spinner().with_style(style), BTreeMap::new()));
        Self { json, out: BufWriter::with_capacity(1 << 16, io::stdout().lock()), panel, recording }
    }

    pub fn show(&mut self, sample: &Sample, since: Duration) -> Result<()> {
        let time_ms = sample.at.saturating_sub(since).as_micros() as f64 / 1000.0;
        let line = Line { time_ms, client: &sample.client, rtt_ms: sample.reading.rtt_ms };
        if let Some((path, writer)) = &mut self.recording {
            writer
                .serialize(&line)
                .with_context(|| format!("cannot record to {}", path.display()))?;
        }
        if let Some((_, latest)) = &mut self.panel {
            if latest.len() < MOST_SHOWN || latest.contains_key(line.client) {
                latest.insert(sample.client.clone(), (line.rtt_ms, Instant::now()));
            }
        } else if self.json {
            serde_json::to_writer(&mut self.out, &line).map_err(io::Error::from)?;
            writeln!(self.out)?;
        } else {
            writeln!(
                self.out,
                "{:>9.3} s  {:>7.1} ms  {}",
                time_ms / 1000.0,
                line.rtt_ms,
                printable(line.client)
            )?;
        }
        Ok(())
    }

    pub fn refresh(&mut self, games: usize) -> Result<()> {
        if let Some((bar, latest)) = &mut self.panel {
            latest.retain(|_, (_, at)| at.elapsed() < SHOWN_FOR);
            let row = |(client, (rtt_ms, at)): (&String, &(f64, Instant))| {
                format!(
                    "{rtt_ms:>7.1} ms  {}  ({} s ago)\n",
                    printable(client),
                    at.elapsed().as_secs()
                )
            };
            let rows = if latest.is_empty() {
                "Waiting for a stream.\n".to_owned()
            } else {
                latest.iter().map(row).collect()
            };
            bar.set_message(format!("{rows}Games listening: {games}. Ctrl-C stops."));
        }
        if let Some((path, writer)) = &mut self.recording {
            writer.flush().with_context(|| format!("cannot record to {}", path.display()))?;
        }
        Ok(self.out.flush()?)
    }
}
