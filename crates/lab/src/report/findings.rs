use super::frame::Sheet;
use super::words::{fine_percent, ms, short};
use crate::{Calibration, Check, Row, Source, TOLERANCE, Verdict};

impl Calibration {
    /// Who played, and how they scored without latency.
    pub fn basis(&self) -> String {
        let rounds = match self.source {
            Source::Simulated => "simulated rounds",
            Source::Logged => "logged rows",
        };
        let settings: Vec<String> =
            self.settings.iter().map(|(name, value)| format!(", {name} = {value}")).collect();
        let (name, local) = (&self.score.name, short(self.local_score.value));
        format!(
            "From {} {rounds}{}. In local play, the mean of {name} is {local}.",
            self.trials,
            settings.concat()
        )
    }

    /// The short table.
    pub fn sheet(&self) -> Sheet {
        let header = ["latency", "without help", "with help"].map(str::to_owned).into_iter();
        let header = header
            .chain(self.curve[0].scales.keys().cloned())
            .chain(self.comparisons.iter().map(|series| format!("with {}", series.name)));
        let cells = |row: &Row| {
            let others = self.comparisons.iter().map(|series| series.at(row.latency_ms).value);
            [ms(row.latency_ms), fine_percent(row.uncompensated), fine_percent(row.compensated)]
                .into_iter()
                .chain(row.scales.values().map(|scale| format!("{scale:.2}")))
                .chain(others.map(fine_percent))
                .collect()
        };
        Sheet { header: header.collect(), rows: self.rows.iter().map(cells).collect() }
    }

    /// How far parity holds, in one sentence.
    pub fn headline(&self) -> String {
        let goal = if self.goal == 1.0 { "the local score" } else { "the stated score" };
        let (reach, reachable) = (&self.reach, ms(self.reach.reachable_up_to_ms));
        match (reach.unreachable_from_ms, reach.uncertain_from_ms) {
            (Some(from), _) => format!(
                "Help can restore {goal} up to {reachable}. From {} parity is unreachable: even the most help tried was clearly too little.",
                ms(from)
            ),
            (None, Some(_)) if reach.reachable_up_to_ms < reach.max_latency_ms => {
                format!("Beyond {reachable}, the data cannot tell whether help can restore {goal}.")
            }
            (None, _) => {
                format!("Help can restore {goal} up to {reachable}, the highest latency covered.")
            }
        }
    }

    /// What else a reader needs to know, a sentence or two each.
    pub fn findings(&self) -> Vec<String> {
        let vague =
            self.reach.uncertain_from_ms.filter(|&from| from <= self.reach.reachable_up_to_ms);
        let vague = vague.map(|from| {
            format!(
                "From {} the data cannot tell how much help is right. More rounds would.",
                ms(from)
            )
        });
        let flat = format!("Above {} the profile stays flat.", ms(self.reach.max_latency_ms));
        let span = self.score.span.map(|span| format!("Scores are 100% plus their difference from local play, where {span} counts as 100%."));
        let found =
            [Some(self.check_finding()), vague, self.adaptation_finding(), span, Some(flat)];
        found.into_iter().flatten().chain(self.notes.iter().cloned()).collect()
    }

    fn check_finding(&self) -> String {
        let Some(Check { trials, verdict, worst_error, widest_margin }) = self.check else {
            return "The scores with help are fitted: no fresh rounds have checked them."
                .to_owned();
        };
        let (tolerance, error, margin) =
            (TOLERANCE * 100.0, worst_error * 100.0, widest_margin * 100.0);
        let measured = format!(
            "{trials} fresh rounds put the worst parity error at {error:.1}%, give or take {margin:.1}%"
        );
        match verdict {
            Some(Verdict::Pass) => {
                format!("Check passed: {measured}. Every interval is within {tolerance}%.")
            }
            Some(Verdict::Inconclusive) => {
                format!(
                    "Check inconclusive: {measured}. A larger --check can settle whether it is within {tolerance}%."
                )
            }
            Some(Verdict::Fail) => {
                format!("Check FAILED: {measured}. Do not ship this profile as it is.")
            }
            None => "No row of the check was within reach of parity.".to_owned(),
        }
    }

    fn adaptation_finding(&self) -> Option<String> {
        let band = self.adaptation.as_ref()?;
        let index = self
            .curve
            .iter()
            .rposition(|point| point.latency_ms <= self.reach.reachable_up_to_ms)
            .filter(|&index| index > 0)?;
        let name = self.curve[index].scales.keys().next()?;
        Some(format!(
            "These players allow for {:.0}% of the delay. At {}, {name} would be {} if people allow for {:.0}%, and {} if {:.0}%.",
            band.share.value * 100.0,
            ms(self.curve[index].latency_ms),
            short(band.with_least[index][name]),
            band.share.low * 100.0,
            short(band.with_most[index][name]),
            band.share.high * 100.0
        ))
    }
}
