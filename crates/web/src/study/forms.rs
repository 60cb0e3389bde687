//! The controls for a study's questions and offers, and the fields that a form sends back.

use lagfair_study::file::{Kind, Offer, Question};
use lagfair_study::{Choices, ScheduledRound};
use maud::{Markup, html};
use serde::Deserialize;

/// A slider has at least this many steps, so that it moves smoothly.
const MIN_SLIDER_STEPS: u32 = 20;
/// This keeps an offer whose limits are equal from getting a step of zero.
const MIN_COARSEST_STEP: f64 = 1e-6;
/// An offer's step may be up to this many powers of ten finer than the coarsest that would do.
const MAX_EXTRA_DECIMALS: i32 = 3;
/// A count of steps that is this close to a whole number differs from it only by rounding.
const ROUNDING_TOLERANCE: f64 = 1e-9;

/// The names and values that a form sent. A multiple choice sends its name several times.
#[derive(Deserialize)]
#[serde(transparent)]
pub(super) struct FormFields(pub(super) Vec<(String, String)>);

impl FormFields {
    /// Returns the first value with this name.
    pub(super) fn get(&self, name: &str) -> Option<&str> {
        self.0.iter().find(|(field, _)| field == name).map(|(_, value)| value.as_str())
    }

    /// Returns every field whose value is a number.
    pub(super) fn numbers(&self) -> Choices {
        self.0
            .iter()
            .filter_map(|(name, value)| Some((name.clone(), value.parse().ok()?)))
            .collect()
    }
}

/// Returns a question's text and the controls that answer it.
pub(super) fn question(question: &Question) -> Markup {
    let controls = match question.kind {
        Kind::YesNo => html! {
            label.check { (answer_option(question, "1", "Yes")) }
            label.check { (answer_option(question, "0", "No")) }
        },
        Kind::Single | Kind::Multiple => html! {
            @for (index, choice) in question.choices.iter().enumerate() {
                label.check { (answer_option(question, &index.to_string(), choice)) }
            }
        },
        Kind::Likert => rating_scale(question, likert_options(question)),
        Kind::Slider => rating_scale(question, answer_slider(question)),
        Kind::Text => html! {
            textarea name=(question.name) aria-label=(question.text) rows="3"
                maxlength=(Question::MAX_CHARACTERS) {}
        },
    };
    html! {
        fieldset {
            legend {
                (question.text)
                @if !question.is_required() { span.hint { " (optional)" } }
            }
            (controls)
        }
    }
}

fn answer_option(question: &Question, value: &str, label: &str) -> Markup {
    let input_type = if question.kind == Kind::Multiple { "checkbox" } else { "radio" };
    html! {
        input type=(input_type) name=(question.name) value=(value) required[question.is_required()];
        span { (label) }
    }
}

/// Puts `controls` between the labels for the lowest and the highest answer.
fn rating_scale(question: &Question, controls: Markup) -> Markup {
    html! {
        div.scale.rating {
            @if let Some([lowest, _]) = &question.ends { span.hint { (lowest) } }
            div.steps { (controls) }
            @if let Some([_, highest]) = &question.ends { span.hint { (highest) } }
        }
    }
}

fn likert_options(question: &Question) -> Markup {
    let [low, high] = question.scale;
    html! {
        @for value in low..=high {
            @let text = value.to_string();
            label { (answer_option(question, &text, &text)) }
        }
    }
}

fn answer_slider(question: &Question) -> Markup {
    let [low, high] = question.scale;
    let step = if high.abs_diff(low) > MIN_SLIDER_STEPS { 1.0 } else { 0.1 };
    // The page's script gives the slider its name once it has been moved. Until then, the form
    // sends no answer for it.
    html! {
        input type="range" data-name=(question.name) aria-label=(question.text)
            min=(low) max=(high) step=(step) required[question.is_required()];
        output {}
    }
}

/// Returns a round's notice, and a slider for each of its offers.
pub(super) fn offers(round: &ScheduledRound, earlier_choices: &Choices) -> Markup {
    let mut choices = earlier_choices.clone();
    round.choose(&mut choices, &Choices::new());
    html! {
        @if let Some(notice) = &round.notice { p.notice { (notice) } }
        fieldset #controls {
            @for offer in &round.offers { (offer_slider(offer, choices[&offer.name])) }
        }
    }
}

fn offer_slider(offer: &Offer, value: f64) -> Markup {
    let [low, high] = offer.range();
    let step = if offer.choices.is_empty() { step_reaching(value, low, high) } else { Some(1.0) };
    let step = step.map_or("any".to_owned(), |step| step.to_string());
    html! {
        div.scale {
            span { (offer.text) }
            input type="range" name=(offer.name) aria-label=(offer.text)
                min=(low) max=(high) step=(step) value=(value);
            output { (value) }
        }
    }
}

/// Returns a power of ten as a slider's step, by which it can stop at both `value` and `high`.
///
/// With any other step, a browser would move the value to the nearest stop, and send that.
fn step_reaching(value: f64, low: f64, high: f64) -> Option<f64> {
    let can_stop_at = |position: f64, step: f64| {
        let steps = (position - low) / step;
        (steps - steps.round()).abs() < ROUNDING_TOLERANCE
    };
    let coarsest_step = ((high - low) / f64::from(MIN_SLIDER_STEPS)).max(MIN_COARSEST_STEP);
    let coarsest_power = coarsest_step.log10().floor() as i32;
    (coarsest_power - MAX_EXTRA_DECIMALS..=coarsest_power)
        .rev()
        // Parsing gives the nearest number to a power of ten, which `powi` does not promise.
        .filter_map(|power| format!("1e{power}").parse().ok())
        .find(|&step| can_stop_at(value, step) && can_stop_at(high, step))
}
