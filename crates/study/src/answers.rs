//! Checks the answers that a participant sends.

use crate::error::ParticipantError;
use crate::file::{Kind, Question};

/// Returns the answers to store, given the values that a web form sent for one question.
///
/// There is at most one answer, unless the question is a multiple choice. A form sends a choice as
/// its index, and the choice's text is stored.
pub(crate) fn parse_answers(
    question: &Question,
    form_values: &[&str],
) -> Result<Vec<String>, ParticipantError> {
    let mut values: Vec<&str> =
        form_values.iter().map(|value| value.trim()).filter(|value| !value.is_empty()).collect();
    values.sort_unstable();
    values.dedup();

    if values.is_empty() && question.is_required() {
        return Err(ParticipantError::MissingAnswer { question: question.text.clone() });
    }
    let impossible = || ParticipantError::ImpossibleAnswer { question: question.text.clone() };
    if values.len() > 1 && question.kind != Kind::Multiple {
        return Err(impossible());
    }
    values.iter().map(|value| parse_answer(question, value).ok_or_else(impossible)).collect()
}

/// Returns the text to store for one value, or `None` if the question does not allow that value.
fn parse_answer(question: &Question, value: &str) -> Option<String> {
    match question.kind {
        Kind::YesNo => matches!(value, "0" | "1").then(|| value.to_owned()),
        Kind::Likert | Kind::Slider => {
            let number: f64 = value.parse().ok()?;
            let [low, high] = question.scale.map(f64::from);
            let is_on_scale = (low..=high).contains(&number);
            let is_on_a_step = question.kind == Kind::Slider || number.fract() == 0.0;
            (is_on_scale && is_on_a_step).then(|| number.to_string())
        }
        Kind::Single | Kind::Multiple => {
            let index: usize = value.parse().ok()?;
            question.choices.get(index).cloned()
        }
        Kind::Text => {
            let text = value.replace("\r\n", "\n");
            (text.chars().count() <= Question::MAX_CHARACTERS).then_some(text)
        }
    }
}
