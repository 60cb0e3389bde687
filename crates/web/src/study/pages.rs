//! The pages that participants see. None of them may name a round's condition.

use lagfair_study::file::Question;
use lagfair_study::{Form, ScheduledRound};
use maud::{Markup, html};

use super::forms;
use super::visitor::Visitor;
use crate::assets;

/// Returns a page whose header has the participant's id, and links to pause and to withdraw.
pub(super) fn with_header(visitor: &Visitor, heading: &str, main: Markup) -> Markup {
    let body = html! {
        header {
            b.brand { (heading) }
            span.hint { "You are " (visitor.participant.id) }
            span.header-links {
                a href=(visitor.link.to("/pause")) { "Pause" }
                a href=(visitor.link.to("/withdraw")) { "Withdraw" }
            }
        }
        (main)
    };
    assets::page(heading, "study", body)
}

pub(super) fn round_heading(round: &ScheduledRound, round_count: usize) -> String {
    let suffix = if round.is_practice() { ": practice" } else { "" };
    format!("Round {} of {round_count}{suffix}", round.number)
}

/// Returns the page for a round that is played in the browser.
pub(super) fn round(visitor: &Visitor, round: &ScheduledRound, round_count: usize) -> Markup {
    let main = html! {
        main.round {
            form #offers data-round=(round.number) autocomplete="off" {
                (forms::offers(round, &visitor.participant.choices))
                p #problem role="alert" {}
            }
            div #stage {
                canvas #game tabindex="0" role="application" aria-label="The game" {}
            }
        }
    };
    with_header(visitor, &round_heading(round, round_count), main)
}

pub(super) fn questions(visitor: &Visitor, form: Form, questions: &[Question]) -> Markup {
    let action = visitor.link.to(&format!("/answers/{}", form.number()));
    // The browser keeps unsent answers under this key.
    let draft_key = format!("{} {}", visitor.participant.id, form.number());
    let main = html! {
        main {
            form #answers method="post" autocomplete="off" action=(action) data-draft=(draft_key) {
                @for question in questions { (forms::question(question)) }
                p #problem role="alert" {}
                button.go { "Continue" }
            }
        }
    };
    let heading = match form {
        Form::Round(_) => "About that round",
        Form::Start | Form::End => "A few questions",
    };
    with_header(visitor, heading, main)
}

pub(super) fn pause(visitor: &Visitor) -> Markup {
    let main = html! {
        main {
            h1 { "Take your time" }
            p {
                "Every finished round is saved. One that you were in the middle of will start "
                "again. To come back later, bookmark this page."
            }
            p { a href=(visitor.link.home()) { "Resume" } }
        }
    };
    with_header(visitor, "Paused", main)
}

pub(super) fn confirm_withdrawal(visitor: &Visitor) -> Markup {
    let main = html! {
        main {
            h1 { "Withdraw from the study?" }
            p { "All of your rounds and answers will be erased. That cannot be undone." }
            form method="post" {
                button.go.danger { "Erase my data" }
                " "
                a href=(visitor.link.home()) { "Stay in the study" }
            }
        }
    };
    with_header(visitor, "Withdraw", main)
}

/// Returns the page after a withdrawal. Its script erases the drafts that are kept under `id`.
pub(super) fn withdrawn(id: &str) -> Markup {
    let body = html! {
        header { b.brand { "Study" } }
        main #erased data-participant=(id) {
            h1 { "You have withdrawn" }
            p { "All of your data has been erased. You can close this page." }
        }
    };
    assets::page("You have withdrawn", "study", body)
}

pub(super) fn done(visitor: &Visitor) -> Markup {
    let main = html! {
        main {
            h1 { "Thank you" }
            p {
                "You have finished, and can close this page. "
                "Keep its address if you may want to withdraw later."
            }
        }
    };
    with_header(visitor, "Finished", main)
}
