//! What one open page shows, apart from what all pages share.

use std::path::PathBuf;

use lagfair::spec::GroupSpec;
use lagfair_editor::{Document, GroupId};
use lagfair_report::Plot;

use super::object_list::ObjectList;

#[derive(Default)]
pub(super) struct View {
    /// The id of the group that is shown.
    group: Option<GroupId>,
    /// The index of that group. If the group is removed, the one that takes its place is shown.
    group_index: usize,
    pub(super) object_list: ObjectList,
    /// Why the last action was refused.
    pub(super) error: Option<String>,
    /// The backup of another program's version of the file, if the last action made one.
    pub(super) kept_copy: Option<PathBuf>,
    /// The chart's axes, which hold still during a drag.
    pub(super) held_axes: Option<Plot>,
    pub(super) game_to_calibrate: Option<String>,
}

/// The group that a page shows.
#[derive(Clone, Copy)]
pub(super) struct ShownGroup<'a> {
    pub(super) id: GroupId,
    pub(super) index: usize,
    pub(super) spec: &'a GroupSpec,
}

impl View {
    /// Returns the group that is shown, unless the profile has none.
    pub(super) fn group<'a>(&self, document: &'a Document) -> Option<ShownGroup<'a>> {
        let last = document.group_ids().len().checked_sub(1)?;
        let by_id = self.group.and_then(|id| document.group_index(id));
        let index = by_id.unwrap_or(self.group_index.min(last));
        let spec = &document.profile().groups()[index];
        Some(ShownGroup { id: document.group_ids()[index], index, spec })
    }

    /// Shows the group at this index from now on, wherever it moves.
    pub(super) fn show_group(&mut self, index: usize, document: &Document) {
        self.group = document.group_ids().get(index).copied();
        self.group_index = index;
    }
}
