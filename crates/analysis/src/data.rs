//! Rounds, column by column, from a table or from a study's results.

/// The most levels of one factor. With more, it was measured rather than set.
const MOST_LEVELS: usize = 60;
const MOST_CONDITIONS: usize = 600;
const MOST_FACTORS: usize = 3;

/// Rounds to analyse.
#[derive(Debug, Clone, Default)]
pub struct Data {
    /// What they are of.
    pub title: String,
    /// Simulated players played them.
    pub is_simulated: bool,
    /// What a reader should know, such as what was left out.
    pub notes: Vec<String>,
    /// Each round's person, numbered from 0.
    pub people: Vec<usize>,
    /// What was varied.
    pub factors: Vec<Factor>,
    /// What was measured. The first is the score.
    pub measures: Vec<Measure>,
    /// Each shot's round, and where it landed from the target's centre: right, and down.
    pub shots: Vec<(usize, [f64; 2])>,
    /// Answers that are counted, and not averaged.
    pub tallies: Vec<Tally>,
}

/// Something that was varied.
#[derive(Debug, Clone, Default)]
pub struct Factor {
    /// Its name.
    pub name: String,
    /// Its levels' names.
    pub levels: Vec<String>,
    /// Each round's level.
    pub of_round: Vec<usize>,
    /// It varies latency or help, and its first level has the least. Parity compares with that.
    pub departs_from_local: bool,
}

/// Something that was measured in each round.
#[derive(Debug, Clone, Default)]
pub struct Measure {
    /// Its name.
    pub name: String,
    /// Each round's value, or NaN.
    pub values: Vec<f64>,
    /// For a rating: the question that was asked.
    pub question: Option<String>,
    /// For a rating with few possible answers: each one's value and name.
    pub answers: Vec<(f64, String)>,
}

/// How often each answer to a question was given.
#[derive(Debug, Clone, Default)]
pub struct Tally {
    /// The question.
    pub question: String,
    /// Each answer, and its count.
    pub counts: Vec<(String, usize)>,
    /// The answers are free text.
    pub is_text: bool,
}

impl Factor {
    /// Its levels as numbers, if they all are.
    pub(crate) fn numbers(&self) -> Option<Vec<f64>> {
        self.levels
            .iter()
            .map(|level| level.parse().ok().filter(|number: &f64| number.is_finite()))
            .collect()
    }

    /// Drops the levels that no round has, and puts numbers in order.
    fn tidy(&mut self) {
        let mut used = vec![false; self.levels.len()];
        self.of_round.iter().for_each(|&level| used[level] = true);
        let mut order: Vec<usize> = (0..used.len()).filter(|&level| used[level]).collect();
        if let Some(numbers) = self.numbers() {
            order.sort_by(|&a, &b| numbers[a].total_cmp(&numbers[b]));
        }
        let mut new = vec![0; used.len()];
        order.iter().enumerate().for_each(|(place, &level)| new[level] = place);
        self.of_round.iter_mut().for_each(|level| *level = new[*level]);
        self.levels = order.into_iter().map(|level| self.levels[level].clone()).collect();
    }
}

impl Data {
    /// Readies it for analysis, or says why it cannot be analysed.
    pub(crate) fn tidy(&mut self) -> Result<(), String> {
        if self.people.is_empty() || self.measures.is_empty() {
            return Err(format!("there are no rounds to report. {}", self.notes.join(" "))
                .trim_end()
                .to_owned());
        }
        self.factors.iter_mut().for_each(Factor::tidy);
        for Factor { name, levels, .. } in
            self.factors.extract_if(.., |factor| factor.levels.len() == 1)
        {
            self.notes.push(format!("{name} is always {}, so it is not a factor.", levels[0]));
        }
        if let Some(Factor { name, levels, .. }) =
            self.factors.iter().find(|factor| factor.levels.len() > MOST_LEVELS)
        {
            return Err(format!(
                "`{name}` has {} different values, and a factor may have {MOST_LEVELS}. Name the column of what was set, not of what was measured",
                levels.len()
            ));
        }
        if self.factors.len() > MOST_FACTORS || self.conditions() > MOST_CONDITIONS {
            return Err(format!(
                "a report takes at most {MOST_FACTORS} factors and {MOST_CONDITIONS} conditions: choose some with --by"
            ));
        }
        Ok(())
    }

    /// How many combinations of levels there could be.
    pub(crate) fn conditions(&self) -> usize {
        self.factors.iter().map(|factor| factor.levels.len()).product()
    }

    /// The number of the condition with these levels. The last factor changes fastest.
    pub(crate) fn condition(&self, level_of: impl Fn(usize, &Factor) -> usize) -> usize {
        let factors = self.factors.iter().enumerate();
        factors.fold(0, |condition, (index, factor)| {
            condition * factor.levels.len() + level_of(index, factor)
        })
    }

    pub(crate) fn condition_of(&self, round: usize) -> usize {
        self.condition(|_, factor| factor.of_round[round])
    }

    pub(crate) fn levels_of(&self, condition: usize) -> Vec<usize> {
        digits(
            condition,
            &self.factors.iter().map(|factor| factor.levels.len()).collect::<Vec<_>>(),
        )
    }

    /// A condition in words, perhaps without one of its factors.
    pub(crate) fn describe(&self, condition: usize, without: Option<usize>) -> String {
        let levels = self
            .factors
            .iter()
            .zip(self.levels_of(condition))
            .enumerate()
            .filter(|(index, _)| Some(*index) != without);
        let words: Vec<_> = levels
            .map(|(_, (factor, level))| format!("{} {}", factor.name, factor.levels[level]))
            .collect();
        if words.is_empty() { "all rounds".to_owned() } else { words.join(", ") }
    }
}

/// A number in a mixed base, most significant digit first.
pub(crate) fn digits(mut number: usize, bases: &[usize]) -> Vec<usize> {
    let mut digits = vec![0; bases.len()];
    for (digit, base) in digits.iter_mut().zip(bases).rev() {
        (*digit, number) = (number % base, number / base);
    }
    digits
}
