//! A calibration's result in tables, for the terminal and the page alike.

use super::frame::Sheet;
use super::words::{change, fine_percent, ms, short, with_margin};
use crate::result::{Contribution, Effect, MetricEffect};
use crate::{Calibration, Row};

impl Calibration {
    /// Returns the scores and the help at a few latencies.
    #[must_use]
    pub fn sheet(&self) -> Sheet {
        let names: Vec<&String> = self.helping_attributes().collect();
        let with_help = if self.has_measured_rows() { "with help" } else { "with help (fitted)" };
        let mut header: Vec<String> =
            ["latency", "without help", with_help].map(str::to_owned).into();
        header.extend(names.iter().copied().cloned());
        header.extend(self.comparisons.iter().map(|series| format!("with {}", series.name)));
        let cells = |row: &Row| {
            let mut cells = vec![
                ms(row.latency_ms),
                fine_percent(row.uncompensated),
                fine_percent(row.compensated),
            ];
            cells.extend(names.iter().map(|&name| format!("{:.2}", row.scales[name])));
            cells.extend(
                self.comparisons.iter().map(|series| fine_percent(series.at(row.latency_ms).value)),
            );
            cells
        };
        Sheet { header, rows: self.rows.iter().map(cells).collect() }
    }

    /// Returns the groups from the most helpful to the least, if there were several to rank.
    #[must_use]
    pub fn contribution_sheet(&self) -> Option<Sheet> {
        let change_in_score = format!("change in {}", self.score.name);
        let header =
            ["group", "tried at", &change_in_score, "95% interval", "finding", "in the profile"];
        let cells = |each: &Contribution| {
            let finding = match each.effect {
                Effect::Helps => "helps",
                Effect::Unclear => "unclear",
                Effect::Useless => "does little",
                Effect::Harms => "harms",
            };
            vec![
                each.name.clone(),
                short(each.value),
                change(each.score.value),
                format!("{} to {}", change(each.score.low), change(each.score.high)),
                finding.to_owned(),
                if each.kept { "kept" } else { "left out" }.to_owned(),
            ]
        };
        let rows: Vec<_> = self.contributions.iter().map(cells).collect();
        (!rows.is_empty()).then(|| Sheet { header: header.map(str::to_owned).into(), rows })
    }

    /// Returns the game's other measures in local play and with the profile, if the check saw any.
    #[must_use]
    pub fn metric_sheet(&self) -> Option<Sheet> {
        let mut header = vec!["with help".to_owned(), "local play".to_owned()];
        header
            .extend(self.metrics.first()?.with_help.iter().map(|&(latency_ms, _)| ms(latency_ms)));
        let cells = |metric: &MetricEffect| {
            let mut cells = vec![metric.name.clone(), with_margin(metric.local)];
            cells.extend(metric.with_help.iter().map(|&(_, mean)| with_margin(mean)));
            cells
        };
        Some(Sheet { header, rows: self.metrics.iter().map(cells).collect() })
    }

    /// Returns true if the rows' scores with help come from fresh rounds, and not from the fit.
    pub(super) fn has_measured_rows(&self) -> bool {
        self.check.as_ref().is_some_and(|check| check.trials > 0)
    }
}
