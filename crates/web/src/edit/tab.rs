//! One open page: what its actions do, and which of its parts must be sent again.

use std::collections::HashMap;

use lagfair::MAX_LATENCY_MS;
use lagfair_editor::{Change, ChangeError, DocumentError, GroupId, Scope};

use super::action::{Action, Request};
use super::calibration::{self, StartError};
use super::render;
use super::view::View;
use super::workbench::{SharedWorkbench, Workbench};

/// Each pick becomes a target, and a game must try every object against every target.
const MAX_PICKED: usize = 200;

/// The reason why an action was refused.
#[derive(Debug, thiserror::Error)]
enum ActionError {
    #[error(transparent)]
    Change(#[from] ChangeError),
    #[error(transparent)]
    Document(#[from] DocumentError),
    #[error(transparent)]
    Calibration(#[from] StartError),
    #[error(
        "Not saved, because a value was refused: {0}. \
         Type it again, or press Save to go on without it."
    )]
    DroppedValue(String),
    #[error(
        "At most {MAX_PICKED} can be added at once. \
         Add their class, or one of them and put * in its name."
    )]
    TooManyPicked,
    #[error("Nothing is picked.")]
    NothingPicked,
    #[error("There is no calibration.")]
    NoCalibration,
}

#[derive(Default)]
pub(super) struct Tab {
    view: View,
    /// Whether the last action was typed text that was refused, so that its field has gone back.
    has_dropped_value: bool,
    /// The HTML that the page has for each part, by the part's index.
    sent_parts: HashMap<usize, String>,
}

impl Tab {
    /// Carries out a request, and notes any error for the page to show.
    ///
    /// `workbench` is the locked content of `shared`. A calibration keeps `shared` to report back.
    pub(super) fn handle(
        &mut self,
        request: Request,
        workbench: &mut Workbench,
        shared: &SharedWorkbench,
    ) {
        self.view.object_list.sync_with(workbench);
        // Scrolling and letting go of the mouse must not wipe out a message that is being read.
        let keeps_message = matches!(request.action, Action::Scroll { .. } | Action::Release);
        let is_typed = matches!(&request.action, Action::Change(change) if change.is_typed());
        if !keeps_message {
            self.view.kept_copy = None;
        }
        match self.perform(request, workbench, shared) {
            Ok(()) if keeps_message => {}
            Ok(()) => {
                self.view.error = None;
                self.has_dropped_value = false;
            }
            Err(error) => {
                self.view.error = Some(error.to_string());
                self.has_dropped_value = is_typed;
            }
        }
        // A field must go back to what the profile says if its text was refused or changed nothing.
        if is_typed || self.view.error.is_some() {
            self.sent_parts.clear();
        }
        workbench.notify_games();
    }

    /// Returns the parts of the page that differ from what it has.
    pub(super) fn changed_parts(&mut self, workbench: &mut Workbench) -> String {
        self.view.object_list.sync_with(workbench);
        // The group that is shown may have moved, or another may have taken its place.
        if let Some(shown) = self.view.group(&workbench.document) {
            self.view.show_group(shown.index, &workbench.document);
        }
        workbench.matches.update(workbench.document.profile(), &workbench.tree.catalogue);
        let mut changed = String::new();
        for (index, part) in render::parts(workbench, &self.view).into_iter().enumerate() {
            let html = part.into_string();
            if self.sent_parts.get(&index) != Some(&html) {
                changed.push_str(&html);
                self.sent_parts.insert(index, html);
            }
        }
        changed
    }

    fn perform(
        &mut self,
        Request { scope, action }: Request,
        workbench: &mut Workbench,
        shared: &SharedWorkbench,
    ) -> Result<(), ActionError> {
        let view = &mut self.view;
        match action {
            Action::Change(change) => self.change(&scope, change, workbench)?,
            Action::Release => {
                view.held_axes = None;
                workbench.document.end_drag();
            }
            Action::Undo => workbench.document.undo(),
            Action::Redo => workbench.document.redo(),
            Action::Revert => workbench.document.revert()?,
            // The value that was refused just now was meant to be in the file.
            Action::SaveTyped if self.has_dropped_value => {
                return Err(ActionError::DroppedValue(view.error.clone().unwrap_or_default()));
            }
            Action::Save | Action::SaveTyped => workbench.document.save()?,
            Action::SaveOver => view.kept_copy = workbench.document.save_over()?,
            Action::Show { group } => {
                let index = workbench.document.group_index(group).ok_or(ChangeError::Gone)?;
                view.show_group(index, &workbench.document);
            }
            Action::Search { text } => view.object_list.search(text, &workbench.tree),
            Action::Filter { text } => view.object_list.filter(&text, &workbench.tree),
            Action::Scroll { row } => view.object_list.first_row = row,
            Action::Expand { node } => view.object_list.toggle_folding(node, &workbench.tree),
            Action::Pick { node, range } => view.object_list.pick(node, range),
            Action::PickAll => view.object_list.picked.extend(&view.object_list.rows),
            Action::PickNone => view.object_list.picked.clear(),
            Action::AddPicked { group } => self.add_picked(group, workbench)?,
            Action::Relist => workbench.catalogue_requests += 1,
            Action::Sample { text } => {
                let whole_ms: u32 = text.parse().unwrap_or(0);
                workbench.sample_ms = f64::from(whole_ms).min(MAX_LATENCY_MS);
            }
            Action::ToggleHelp => workbench.help_is_on = !workbench.help_is_on,
            Action::ChooseGame { text } => view.game_to_calibrate = Some(text),
            Action::Calibrate => {
                let choice = view.game_to_calibrate.as_deref();
                workbench.calibration = Some(calibration::start(choice, workbench, shared)?);
            }
            Action::StopCalibrating => workbench.calibration = None,
            Action::AdoptCalibration => {
                let reference = workbench.reference.as_ref().ok_or(ActionError::NoCalibration)?;
                workbench.document.adopt(reference.groups())?;
            }
        }
        Ok(())
    }

    fn change(
        &mut self,
        scope: &Scope,
        change: Change,
        workbench: &mut Workbench,
    ) -> Result<(), ActionError> {
        // If the axes followed a drag, the point would run away from the pointer.
        if !change.is_drag() {
            self.view.held_axes = None;
        } else if self.view.held_axes.is_none() {
            let shown = self.view.group(&workbench.document);
            self.view.held_axes = shown.map(|group| render::axes(workbench, group.spec));
        }
        let new_group = (change == Change::AddGroup).then(|| workbench.document.group_ids().len());
        workbench.document.apply(scope, change)?;
        if let Some(index) = new_group {
            self.view.show_group(index, &workbench.document);
        }
        Ok(())
    }

    fn add_picked(
        &mut self,
        group: Option<GroupId>,
        workbench: &mut Workbench,
    ) -> Result<(), ActionError> {
        let picked = &self.view.object_list.picked;
        if picked.is_empty() {
            return Err(ActionError::NothingPicked);
        }
        if picked.len() > MAX_PICKED {
            return Err(ActionError::TooManyPicked);
        }
        let picks = picked.iter().map(|&node| workbench.tree.pick(node)).collect();
        let first_new_group = workbench.document.group_ids().len();
        workbench.document.add_picks(picks, group)?;
        if group.is_none() {
            self.view.show_group(first_new_group, &workbench.document);
        }
        self.view.object_list.picked.clear();
        Ok(())
    }
}
