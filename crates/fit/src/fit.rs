//! The fitted curve, and what can be said of it.

use crate::equations::{Equations, Link, Noise, Pass};
use crate::model::{
    GAIN_TREND, HEIGHT, LEVEL, LOG_GAIN, Linearised, Matrix, Model, SATURATION, SKILL_TREND,
    STREAMING_SKILL, Vector,
};
use crate::posterior::{
    Hypothesis, Posterior, Skill, USUAL_HEIGHT_SPREAD, hypotheses, vague_hypotheses,
};
use crate::{Condition, Prior, Rounds};

/// The Gauss-Newton method stops after this many steps, even if it has not settled.
const MAX_STEPS: usize = 30;
/// After this many steps the kind of noise is settled, and steps are halved to stop any swinging.
const FREE_STEPS: usize = 8;
/// No step moves a parameter further than this, since the model is far from linear.
const MAX_CHANGE: f64 = 0.7;
/// It has settled once no parameter moves by more than this.
const SETTLED_CHANGE: f64 = 2e-3;
/// With nothing else to go by, the curve is first believed to give this much help at the top.
const FIRST_GUESS: f64 = 0.4;
/// A curve whose unit is more than this many times off is fitted again with a better one.
const MAX_UNIT_ERROR: f64 = 1.6;
/// A gain whose logarithm has a smaller standard error than this is clearly above zero.
const MAX_LOG_GAIN_ERROR: f64 = 0.4;
/// The standard error of an ease that is carried beyond the rounds, as a share of what is carried.
const EXTRAPOLATION_ERROR: f64 = 0.35;
/// A curve outside the help that was played has this share of that distance as a further error.
const UNPLAYED_HELP_ERROR: f64 = 0.15;
/// People's own curves differ by about this share, so a few of them stand only roughly for all.
const PERSONAL_SPREAD: f64 = 0.08;

/// The prior probabilities of streaming players being as skilled as local ones, and of their
/// differing.
const PROBABLY_SAME_SKILL: [(f64, Skill); 2] = [(0.8, Skill::Same), (0.2, Skill::Step)];
const DIFFERENT_SKILL: [(f64, Skill); 1] = [(1.0, Skill::StepAndTrend)];
/// They count as different if the Bayes factor is at least this, which is the usual threshold for
/// strong evidence.
const SKILL_BAYES_FACTOR: f64 = 20.0;
/// The difference must also be at least this share of the score.
const NOTABLE_SKILL: f64 = 0.03;
/// A second fit multiplies the unit by at least this, in case the first was wild.
const MIN_RESCALING: f64 = 0.2;
/// For the same reason it multiplies the unit by at most this.
const MAX_RESCALING: f64 = 5.0;
/// An effect is capped at this before it is exponentiated, so that the ratio stays finite.
const MAX_LOG_RATIO: f64 = 20.0;

/// A curve of help that was fitted to people's rounds. The crate's documentation has an example.
///
/// An *ease* is the logarithm of a score's ratio to local play, with its sign turned so that more
/// is easier. For a score with a span, or one that can be negative, it is the difference from local
/// play, as a share of that span or of the usual score.
#[derive(Debug, Clone)]
pub struct Fit {
    model: Model,
    link: Link,
    hypotheses: Vec<Hypothesis>,
    equations: Equations,
    /// The parameters at which the equations were worked out.
    at: Vector,
    /// The share of the equations' information that holds up against the differences between
    /// players.
    weight: f64,
    posterior: Posterior,
    /// The furthest below the curve that any help was played, or zero.
    least_surplus: f64,
    /// The least and the most help in the rounds at higher latencies, as multiples of the prior's.
    played_heights: Option<(f64, f64)>,
    players: f64,
    skill_differs: bool,
}

impl Fit {
    /// Fits the rounds by comparing each player only with themselves, as suits a playtest.
    #[must_use]
    pub fn within_players(rounds: &Rounds, prior: &Prior) -> Self {
        Self::up_to(rounds.max_ms(), rounds, prior, None)
    }

    /// Fits the rounds by also comparing players with each other. This suits a shipped game, in
    /// which each player has about one latency.
    ///
    /// If those who stream prove to differ in skill from those who do not, the harm of latency is
    /// taken only from players whose own latency varied. See
    /// [`skill_differs`](Self::skill_differs).
    #[must_use]
    pub fn across_players(rounds: &Rounds, prior: &Prior) -> Self {
        let fit = Self::up_to(rounds.max_ms(), rounds, prior, Some(&PROBABLY_SAME_SKILL));
        // A difference in skill must not be inferred merely because the prior curve was wrong.
        let under = |skill| Posterior::new(&vague_hypotheses(skill), &fit.equations, &fit.at, 1.0);
        let Some((same, different)) = under(Skill::Same).zip(under(Skill::StepAndTrend)) else {
            return fit;
        };
        let difference = different.mean[STREAMING_SKILL].abs() + different.mean[SKILL_TREND].abs();
        let is_likely = different.log_evidence - same.log_evidence > libm::log(SKILL_BAYES_FACTOR);
        if is_likely && difference > NOTABLE_SKILL {
            return Self {
                skill_differs: true,
                ..Self::solve(rounds, fit.model, Some(&DIFFERENT_SKILL))
            };
        }
        fit
    }

    /// Fits a curve whose shape may change up to `max_ms`.
    pub(crate) fn up_to(
        max_ms: f64,
        rounds: &Rounds,
        prior: &Prior,
        skills: Option<&[(f64, Skill)]>,
    ) -> Self {
        let prior =
            if prior.help(max_ms) > 0.0 { prior.clone() } else { Prior::steady_rise(max_ms) };
        let unit = if prior.knows_height {
            prior.help(max_ms)
        } else {
            played_height(rounds, &prior, max_ms)
        };
        let max_practice = rounds.conditions.iter().map(|each| each.practice).fold(0.0, f64::max);
        let fit = Self::solve(rounds, Model { prior, max_ms, unit, max_practice }, skills);

        // What is believed about saturation is in terms of the unit, so that must be about right.
        let height = (1.0 + fit.posterior.mean[HEIGHT]).clamp(MIN_RESCALING, MAX_RESCALING);
        if fit.model.prior.knows_height || (1.0 / MAX_UNIT_ERROR..MAX_UNIT_ERROR).contains(&height)
        {
            return fit;
        }
        Self::solve(rounds, Model { unit: unit * height, ..fit.model }, skills)
    }

    /// Finds the parameters by the Gauss-Newton method. Without `skills`, players are not compared.
    fn solve(rounds: &Rounds, model: Model, skills: Option<&[(f64, Skill)]>) -> Self {
        let hypotheses = hypotheses(&model, skills.unwrap_or(&[(1.0, Skill::Same)]));
        let link = Link::of(rounds);
        let mut at = hypotheses[0].mean;
        if !link.multiplies {
            let total: f64 = rounds.rounds.iter().map(|round| round.score / link.unit).sum();
            at[LEVEL] = total / rounds.rounds.len().max(1) as f64;
        }
        let mut posterior =
            Posterior { mean: at, covariance: Matrix::identity(), log_evidence: 0.0 };
        let mut noise = Noise::default();
        let mut weight = 1.0;
        let mut step = 0;
        let equations = loop {
            let equations =
                Pass::new(&model, &at, rounds, noise, link, skills.is_some()).run(rounds);
            noise = if step < FREE_STEPS {
                equations.noise
            } else {
                equations.noise.with_kind_of(noise)
            };
            let Some(solved) = Posterior::new(&hypotheses, &equations, &at, weight) else {
                break equations;
            };
            posterior = solved;
            let change = posterior.mean - at;
            step += 1;
            if step == MAX_STEPS || (step > 2 && change.amax() < SETTLED_CHANGE) {
                break equations;
            }
            weight = trusted_share(&equations, &posterior);
            let damping = if step < FREE_STEPS { 1.0 } else { 0.5 };
            at += change * f64::min(damping, MAX_CHANGE / change.amax());
        };
        let players = rounds.players().max(1) as f64;
        let played_heights = played_heights(rounds, &model);
        let surplus = |each: &Condition| {
            each.help - model.unit * model.needed(&posterior.mean, each.latency_ms).value
        };
        let least_surplus = rounds.lagged().map(|(each, _)| surplus(each)).fold(0.0, f64::min);
        Self {
            model,
            link,
            hypotheses,
            equations,
            at,
            weight,
            posterior,
            least_surplus,
            played_heights,
            players,
            skill_differs: false,
        }
    }

    /// Returns the help that restores the score at a latency. It may lie outside 0 to 1.
    #[must_use]
    pub fn help(&self, latency_ms: f64) -> f64 {
        self.model.unit * self.model.needed(&self.posterior.mean, latency_ms).value
    }

    /// Returns the standard error of [`help`](Self::help).
    #[must_use]
    pub fn help_error(&self, latency_ms: f64) -> f64 {
        self.help_error_under(&self.posterior, self.players, latency_ms)
    }

    fn help_error_under(&self, posterior: &Posterior, players: f64, latency_ms: f64) -> f64 {
        let needed = self.model.needed(&self.posterior.mean, latency_ms);
        let of_people = (PERSONAL_SPREAD * needed.value).powi(2) / players;
        let measured = self.model.unit * (posterior.variance(&needed.slopes) + of_people).sqrt();
        let help = self.help(latency_ms);
        let unplayed = self
            .played_help(latency_ms)
            .map_or(0.0, |(least, most)| (least - help).max(help - most).max(0.0));
        measured.hypot(UNPLAYED_HELP_ERROR * unplayed)
    }

    /// Returns about the least and the most help that was played at a latency, if any round had
    /// latency.
    #[must_use]
    pub fn played_help(&self, latency_ms: f64) -> Option<(f64, f64)> {
        let believed = self.model.prior.help(latency_ms);
        self.played_heights.map(|(least, most)| (least * believed, most * believed))
    }

    /// Returns the standard error that [`help`](Self::help) would have with `times` as many
    /// players.
    #[must_use]
    pub fn help_error_with_more(&self, times: f64, latency_ms: f64) -> f64 {
        // The further rounds are expected to agree with the present fit.
        let equations = Equations { gradient: Vector::zeros(), ..self.equations.clone() };
        let later =
            Posterior::new(&self.hypotheses, &equations, &self.posterior.mean, self.weight * times);
        self.help_error_under(
            later.as_ref().unwrap_or(&self.posterior),
            self.players * times,
            latency_ms,
        )
    }

    /// Returns the help that gives this ease, or an infinite amount if none does.
    #[must_use]
    pub fn help_for(&self, latency_ms: f64, ease: f64) -> f64 {
        let surplus = ease / self.gain(latency_ms);
        let bend = self.posterior.mean[SATURATION] * surplus / self.model.unit;
        let stretch = if bend.abs() < 1e-9 { 1.0 } else { -libm::log1p(-bend.min(1.0)) / bend };
        self.help(latency_ms) + surplus * stretch
    }

    /// Returns the ease that a little more help gives at the curve, for each unit of help.
    #[must_use]
    pub fn gain(&self, latency_ms: f64) -> f64 {
        let needed = self.model.needed(&self.posterior.mean, latency_ms).value;
        Model::gain(&self.posterior.mean, needed) / self.model.unit
    }

    /// Returns the ease of a round with this latency and help.
    #[must_use]
    pub fn ease(&self, latency_ms: f64, help: f64) -> f64 {
        let (known, beyond) = self.split_ease(latency_ms, help);
        known.value - beyond
    }

    /// Returns the standard error of [`ease`](Self::ease).
    #[must_use]
    pub fn ease_error(&self, latency_ms: f64, help: f64) -> f64 {
        let (known, beyond) = self.split_ease(latency_ms, help);
        self.posterior.variance(&known.slopes).sqrt().hypot(EXTRAPOLATION_ERROR * beyond)
    }

    /// Returns the ease of the nearest help that is like any that was played, and how much harder
    /// `help` is than that. The model's bend would run away out there, so the ease goes straight
    /// on.
    fn split_ease(&self, latency_ms: f64, help: f64) -> (Linearised, f64) {
        let ease = |help: f64| self.model.ease(&self.posterior.mean, latency_ms, help);
        let known = help.max(self.help(latency_ms) + self.least_surplus);
        let step = 0.01 * self.model.unit;
        let slope = (ease(known + step).value - ease(known).value) / step;
        (ease(known), slope * (known - help))
    }

    /// Returns the ratio to the local score that an ease stands for.
    #[must_use]
    pub fn ratio(&self, ease: f64) -> f64 {
        let effect = self.link.sign * ease;
        if self.link.multiplies { libm::exp(effect.min(MAX_LOG_RATIO)) } else { 1.0 + effect }
    }

    /// Returns the share of what is known about the curve's height that comes from the rounds, and
    /// not from a prior curve of the usual reliability.
    #[must_use]
    pub fn share_from_rounds(&self) -> f64 {
        let mut usual = self.model.clone();
        usual.prior.knows_height = true;
        let skill = if self.skill_differs { Skill::StepAndTrend } else { Skill::Same };
        // The first hypothesis is the one that trusts the prior most.
        let trusting = &hypotheses(&usual, &[(1.0, skill)])[..1];
        let posterior = Posterior::new(trusting, &self.equations, &self.at, self.weight);
        posterior.map_or(0.0, |each| {
            1.0 - each.covariance[(HEIGHT, HEIGHT)] / USUAL_HEIGHT_SPREAD.powi(2)
        })
    }

    /// Returns true if the rounds themselves show that more help makes the game easier.
    #[must_use]
    pub fn shows_gain(&self) -> bool {
        let mut slopes = Vector::zeros();
        slopes[LOG_GAIN] = 1.0;
        // The gain is best known where most rounds are, which is halfway along the curve.
        slopes[GAIN_TREND] =
            self.model.needed(&self.posterior.mean, self.model.max_ms / 2.0).value - 1.0;
        self.posterior.variance(&slopes).sqrt() < MAX_LOG_GAIN_ERROR
    }

    /// Returns true if streaming players proved to differ in skill from local ones.
    #[must_use]
    pub fn skill_differs(&self) -> bool {
        self.skill_differs
    }

    /// Returns how much more the fit takes streaming players to score than local ones for reasons
    /// other than latency, as a share. It may allow for a difference that it could not prove.
    #[must_use]
    pub fn streaming_skill(&self) -> f64 {
        let step = self.posterior.mean[STREAMING_SKILL];
        if self.link.multiplies { libm::expm1(step) } else { step }
    }
}

/// Returns the help at `max_ms` of the curve that has the prior's shape and the rounds' mean help.
fn played_height(rounds: &Rounds, prior: &Prior, max_ms: f64) -> f64 {
    let played: f64 = rounds.lagged().map(|(each, count)| count * each.help.max(0.0)).sum();
    let believed: f64 =
        rounds.lagged().map(|(each, count)| count * prior.help(each.latency_ms)).sum();
    let height = played / believed * prior.help(max_ms);
    if height > 0.0 && height.is_finite() { height } else { FIRST_GUESS }
}

/// Returns the least and the most help that was played, as multiples of the prior curve.
fn played_heights(rounds: &Rounds, model: &Model) -> Option<(f64, f64)> {
    // At low latencies the prior is near zero, and any help is a huge multiple of it.
    let floor = model.prior.help(model.max_ms) / 3.0;
    let pairs = rounds.lagged().map(|(each, _)| (each.help, model.prior.help(each.latency_ms)));
    let heights =
        pairs.filter(|&(_, believed)| believed >= floor).map(|(help, believed)| help / believed);
    let least = heights.clone().reduce(f64::min)?;
    let most = heights.reduce(f64::max)?;
    Some((least, most))
}

/// Returns the share of the information that is real, which is the inverse of the design effect.
///
/// If latency costs some players more than others, their rounds say less than their noise suggests.
/// So this compares the sandwich estimate of the variance of the height with the model's own.
fn trusted_share(equations: &Equations, posterior: &Posterior) -> f64 {
    let Some(spread) = &equations.gradient_variance else { return 1.0 };
    let influence = posterior.covariance.column(HEIGHT);
    let share =
        influence.dot(&(equations.information * influence)) / influence.dot(&(spread * influence));
    if share > 0.0 { share.min(1.0) } else { 1.0 }
}
