//! The controls for questions and offers.

use lagfair_study::file::{Kind, Question};
use lagfair_study::{Choices, Round};
use maud::{Markup, html};

pub(super) fn question(question: &Question) -> Markup {
    let Question { name, text, kind, scale: [low, high], ends, choices, .. } = question;
    let (required, end) = (
        question.is_required(),
        |side: usize| html! { @if let Some(ends) = ends { span.hint { (ends[side]) } } },
    );
    let option = |value: &dyn std::fmt::Display, label: &str| {
        let shape = if *kind == Kind::Multiple { "checkbox" } else { "radio" };
        html! { input type=(shape) name=(name) value=(value.to_string()) required[required]; span { (label) } }
    };
    html! {
        fieldset {
            legend { (text) @if !required { span.hint { " (optional)" } } }
            @match kind {
                Kind::YesNo => { label.check { (option(&1, "Yes")) } label.check { (option(&0, "No")) } }
                Kind::Single | Kind::Multiple => @for (index, choice) in choices.iter().enumerate() { label.check { (option(&index, choice)) } },
                Kind::Likert => div.scale { (end(0)) @for value in *low..=*high { label { (option(&value, &value.to_string())) } } (end(1)) },
                // It gets its name once it has been moved.
                Kind::Slider => div.scale {
                    (end(0))
                    input type="range" data-name=(name) aria-label=(text) min=(low) max=(high) step=(if high.abs_diff(*low) > 20 { 1.0 } else { 0.1 }) required[required];
                    (end(1))
                    output {}
                },
                Kind::Text => textarea name=(name) aria-label=(text) rows="3" maxlength=(Question::MOST_LETTERS) {},
            }
        }
    }
}

/// A round's notice, and its offers as they now stand.
pub(super) fn offers(round: &Round, earlier: &Choices) -> Markup {
    let mut choices = earlier.clone();
    round.choose(&mut choices, &Choices::new());
    html! {
        @if let Some(notice) = &round.notice { p.notice { (notice) } }
        fieldset #controls {
            @for offer in &round.offers {
                @let ([low, high], value) = (offer.range(), choices[&offer.name]);
                @let step = if offer.choices.is_empty() { 10_f64.powf(((high - low) / 20.0).max(1e-6).log10().floor()) } else { 1.0 };
                div.scale {
                    span { (offer.text) }
                    input type="range" name=(offer.name) aria-label=(offer.text) min=(low) max=(high) step=(step) value=(value);
                    output { (value) }
                }
            }
        }
    }
}
