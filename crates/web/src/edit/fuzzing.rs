//! The fuzz targets' entry point to the editor.

use lagfair::Profile;
use lagfair::edit::{FromGame, read_message};
use lagfair_editor::Tree;

use super::action::{Action, Request};
use super::{Editor, Tab};
use crate::fuzzing::MAX_LINES;

/// Runs an editor that starts empty. Each line of `text` is a message from a game or from a page.
/// Nothing is saved.
///
/// # Panics
///
/// Panics if a script gets into the page, or if the profile's text stops matching the profile.
pub fn edit(text: &str) {
    let editor = Editor::open("no such profile.toml".as_ref()).expect("the file need not exist");
    let mut tab = Tab::default();
    let mut workbench = editor.0.lock();
    for line in text.lines().take(MAX_LINES) {
        if let Ok(FromGame::Catalogue(catalogue)) = read_message(&mut line.as_bytes()) {
            workbench.set_tree(Tree::new(catalogue, Vec::new()));
        } else if let Ok(request) = serde_json::from_str(line)
            && stays_in_memory(&request)
        {
            tab.handle(request, &mut workbench, &editor.0);
        }
        assert!(!tab.changed_parts(&mut workbench).contains("<script"));
        let saved = Profile::from_toml(workbench.document.text()).expect("the text should parse");
        assert_eq!(saved.spec(), workbench.document.profile().spec());
    }
}

fn stays_in_memory(request: &Request) -> bool {
    !matches!(
        request.action,
        Action::Save | Action::SaveTyped | Action::SaveOver | Action::Calibrate
    )
}
