//! What a page can ask for. Each control carries its action as JSON, and the page adds its value.

use lagfair_editor::{Change, GroupChange, GroupId, Scope};
use maud::Render;
use serde::{Deserialize, Serialize};

/// One message from a page.
#[derive(Debug, Clone, Deserialize)]
pub(super) struct Request {
    /// The part of the profile in which the control lay when the user began to use it.
    #[serde(default)]
    pub(super) scope: Scope,
    #[serde(flatten)]
    pub(super) action: Action,
}

/// Something that the user does. A field called `text` is empty in the control's HTML, and the
/// page's script fills it with the control's value.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "do", rename_all = "snake_case")]
pub(super) enum Action {
    /// Ends a drag, which is undone as one step.
    Release,
    Undo,
    Redo,
    /// Goes back to the file on disk.
    Revert,
    Save,
    /// Saves right after a value was typed. It is refused if that value was.
    SaveTyped,
    /// Saves although the file has changed on disk, and keeps a copy of that version.
    SaveOver,
    /// Shows a group in the middle of the page.
    Show {
        group: GroupId,
    },
    /// Lists only the objects that have every word of this text.
    Search {
        text: String,
    },
    /// Lists only one kind of object.
    Filter {
        text: String,
    },
    /// Says which row the list of objects is scrolled to.
    Scroll {
        row: usize,
    },
    /// Shows or hides a node's children.
    Expand {
        node: usize,
    },
    /// Picks a row, or with `range` every row from the last one picked.
    Pick {
        node: usize,
        range: bool,
    },
    PickAll,
    PickNone,
    /// Adds the picked rows to a group, or with `None` to new groups.
    AddPicked {
        group: Option<GroupId>,
    },
    /// Asks the games for a fresh catalogue.
    Relist,
    /// Sets the latency that linked games try out, in ms.
    Sample {
        text: String,
    },
    ToggleHelp,
    /// Chooses the game to calibrate.
    ChooseGame {
        text: String,
    },
    Calibrate,
    StopCalibrating,
    /// Copies the calibration's curves into the profile.
    AdoptCalibration,
    /// Changes the profile.
    #[serde(untagged)]
    Change(Change),
}

impl From<Change> for Action {
    fn from(change: Change) -> Self {
        Self::Change(change)
    }
}

impl From<GroupChange> for Action {
    fn from(change: GroupChange) -> Self {
        Self::Change(Change::Group(change))
    }
}

impl Render for Action {
    fn render_to(&self, buffer: &mut String) {
        crate::host::to_json(self).render_to(buffer);
    }
}
