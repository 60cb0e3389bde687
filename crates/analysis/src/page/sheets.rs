//! Means and tests as tables, for the page and the terminal.

use lagfair_lab::Sheet;
use lagfair_lab::report::{fine_percent, short, with_margin};
use lagfair_stats::margin;

use crate::{Analysis, Findings, Statistic, Test};

fn p(value: f64) -> String {
    if value < 0.001 { "< 0.001".to_owned() } else { format!("{value:.3}") }
}

fn sheet<const N: usize>(header: [&str; N], rows: impl Iterator<Item = [String; N]>) -> Sheet {
    Sheet { header: header.map(str::to_owned).into(), rows: rows.map(Vec::from).collect() }
}

impl Analysis {
    /// A measure's mean in each condition.
    pub fn means_sheet(&self, findings: &Findings) -> Sheet {
        let has_parity = findings.means.iter().any(|summary| summary.parity.is_some());
        let names = || self.data.factors.iter().map(|factor| factor.name.clone());
        let own = [
            "people".to_owned(),
            findings.measure.clone(),
            "SD".to_owned(),
            "against local play".to_owned(),
        ];
        let rows = findings.means.iter().map(|summary| {
            let parity = summary.parity.map(|ratio| match ratio.margin() {
                margin if margin.is_finite() && margin > 0.0 => {
                    format!("{} \u{b1} {}", fine_percent(ratio.value), fine_percent(margin))
                }
                _ => fine_percent(ratio.value),
            });
            let sd = Some(summary.sd).filter(|sd| sd.is_finite()).map(short);
            let own = [
                summary.people.to_string(),
                with_margin(summary.mean),
                sd.unwrap_or_default(),
                parity.unwrap_or_default(),
            ];
            names()
                .map(|name| summary.levels[&name].clone())
                .chain(own.into_iter().take(3 + usize::from(has_parity)))
                .collect()
        });
        Sheet {
            header: names().chain(own.into_iter().take(3 + usize::from(has_parity))).collect(),
            rows: rows.collect(),
        }
    }
}

impl Findings {
    /// The tests of whole effects.
    pub fn effects_sheet(&self) -> Sheet {
        let row = |Test { effect, statistic, .. }: &Test| {
            let (test, figure, p_value, corrected, size) = match statistic {
                Statistic::RmAnova(found)
                | Statistic::Anova(found)
                | Statistic::MixedAnova(found) => {
                    let sphericity = found.sphericity.filter(|_| found.df[0] > 1);
                    (
                        if found.within.is_empty() { "ANOVA, between" } else { "ANOVA, within" },
                        format!("F({}, {}) = {:.2}", found.df[0], found.df[1], found.f),
                        found.p,
                        sphericity.map(|found| {
                            format!("{} (\u{3b5} {:.2})", p(found.p_corrected), found.epsilon)
                        }),
                        format!("partial \u{3b7}\u{b2} {:.2}", found.partial_eta_squared),
                    )
                }
                Statistic::Friedman(found) => (
                    "Friedman",
                    format!("\u{3c7}\u{b2}({}) = {:.2}", found.df, found.chi_square),
                    found.p,
                    None,
                    format!("W {:.2}", found.kendall_w),
                ),
                Statistic::RmCorrelation(found) | Statistic::Correlation(found) => (
                    if matches!(statistic, Statistic::Correlation(_)) {
                        "Correlation"
                    } else {
                        "Correlation, within"
                    },
                    format!("r({}) = {:.2}", found.df, found.r),
                    found.p,
                    None,
                    format!("slope {}", short(found.slope)),
                ),
                Statistic::PairedT(_) | Statistic::WelchT(_) | Statistic::Wilcoxon(_) => {
                    return None;
                }
            };
            Some([
                effect.clone(),
                test.to_owned(),
                figure,
                p(p_value),
                corrected.unwrap_or_default(),
                size,
            ])
        };
        sheet(
            ["effect", "test", "statistic", "p", "corrected p", "size"],
            self.tests.iter().filter_map(row),
        )
    }

    /// The comparisons of two levels.
    pub(super) fn pairs_sheet(&self, confidence: f64) -> Sheet {
        let row = |test: &Test| {
            let (Statistic::PairedT(found) | Statistic::WelchT(found), Some(pair)) =
                (&test.statistic, &test.pair)
            else {
                return None;
            };
            let on_ranks =
                self.tests.iter().find_map(|other| match (&other.statistic, &other.pair) {
                    (Statistic::Wilcoxon(_), Some(same))
                        if (&other.effect, &same.a, &same.b, &same.at)
                            == (&test.effect, &pair.a, &pair.b, &pair.at) =>
                    {
                        Some(p(same.p_holm))
                    }
                    _ => None,
                });
            Some([
                format!("{}: {} \u{2212} {}", test.effect, pair.b, pair.a),
                pair.at.clone().unwrap_or_default(),
                with_margin(lagfair_lab::Estimate::around(
                    found.difference,
                    margin(found.standard_error, found.df, confidence),
                )),
                format!("t({}) = {:.2}", (found.df * 10.0).round() / 10.0, found.t),
                p(pair.p_holm),
                on_ranks.unwrap_or_default(),
                format!("{:.2}", found.hedges_g),
            ])
        };
        sheet(
            [
                "comparison",
                "at",
                "difference",
                "statistic",
                "Holm's p",
                "Wilcoxon, Holm's p",
                "Hedges' g",
            ],
            self.tests.iter().filter_map(row),
        )
    }
}
