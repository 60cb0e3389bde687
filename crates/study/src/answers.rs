//! Checks what a participant sent as their answer.

use crate::file::{Kind, Question};

impl Question {
    /// The most letters in an answer.
    pub const MOST_LETTERS: usize = 2000;

    /// What to store for the values that a form gave: none, one, or for a multiple choice several.
    /// Choices come as their index.
    pub(crate) fn read(&self, given: &[&str]) -> Result<Vec<String>, String> {
        let mut given: Vec<&str> =
            given.iter().map(|value| value.trim()).filter(|value| !value.is_empty()).collect();
        given.sort_unstable();
        given.dedup();
        if given.is_empty() && self.is_required() {
            return Err(format!("Please answer: {}", self.text));
        }
        let [low, high] = self.scale.map(f64::from);
        let on_scale =
            |value: &str| value.parse::<f64>().ok().filter(|number| (low..=high).contains(number));
        let one = |value: &str| match self.kind {
            _ if given.len() > 1 && self.kind != Kind::Multiple => None,
            Kind::YesNo => ["0", "1"].contains(&value).then(|| value.to_owned()),
            Kind::Likert => on_scale(value)
                .filter(|number| number.fract() == 0.0)
                .map(|number| number.to_string()),
            Kind::Slider => on_scale(value).map(|number| number.to_string()),
            Kind::Single | Kind::Multiple => {
                self.choices.get(value.parse::<usize>().ok()?).cloned()
            }
            Kind::Text => Some(value.replace("\r\n", "\n"))
                .filter(|text| text.chars().count() <= Self::MOST_LETTERS),
        };
        let stored: Option<Vec<String>> = given.iter().map(|value| one(value)).collect();
        stored.ok_or_else(|| format!("That is not a possible answer to: {}", self.text))
    }
}
