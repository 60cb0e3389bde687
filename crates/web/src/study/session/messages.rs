//! What a participant's page and the host say to each other during a round.

use std::time::Duration;

use lagfair_study::Choices;
use serde::{Deserialize, Serialize};

use crate::game_stream::StreamMessage;

/// The page is sent its status this often.
pub(super) const STATUS_INTERVAL: Duration = Duration::from_millis(250);

/// The status that makes a page load the participant's next step. No round has the number 0.
pub(super) const MOVE_ON: ToPage = ToPage::Status { round: 0, may_choose: false, problem: "" };

#[derive(Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(in crate::study) enum FromPage {
    /// The participant has set the round's offers to these values.
    Choose(Choices),
    /// The page has gained or lost the keyboard focus.
    Focus(bool),
    #[serde(untagged)]
    Stream(StreamMessage),
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum ToPage {
    Status {
        /// The number of the round that is running. A page that shows another round reloads.
        round: usize,
        /// Whether the participant may still change the round's offers.
        may_choose: bool,
        /// A message for the participant. It is empty while all is well.
        problem: &'static str,
    },
}
