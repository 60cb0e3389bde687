//! One page's list of the game's objects: what is searched for, unfolded and picked.
//!
//! A *node* is an index into the workbench's tree. A *row* is a position in this list.

use std::collections::BTreeSet;

use lagfair_editor::{NodeKind, Tree};

use super::workbench::Workbench;

#[derive(Default)]
pub(super) struct ObjectList {
    pub(super) search_text: String,
    /// The only kind of node to list, if the user has chosen one.
    pub(super) kind: Option<NodeKind>,
    /// The node in each row.
    pub(super) rows: Vec<usize>,
    /// The row that the list is scrolled to.
    pub(super) first_row: usize,
    pub(super) unfolded: BTreeSet<usize>,
    pub(super) picked: BTreeSet<usize>,
    /// The node from which a click with Shift picks a range.
    last_picked: Option<usize>,
    /// The version of the workbench's tree that the nodes belong to.
    tree_version: u64,
}

impl ObjectList {
    /// Returns true if the rows are the results of a search, rather than a tree.
    pub(super) fn is_searching(&self) -> bool {
        self.kind.is_some() || !self.search_text.trim().is_empty()
    }

    /// Lists the rows again if the tree has changed. The search and the scrolling stay, but what
    /// was picked or unfolded is forgotten, because those indices now mean other nodes.
    pub(super) fn sync_with(&mut self, workbench: &Workbench) {
        if self.tree_version == workbench.tree_version {
            return;
        }
        self.tree_version = workbench.tree_version;
        self.unfolded.clear();
        self.picked.clear();
        self.last_picked = None;
        self.update_rows(&workbench.tree);
    }

    pub(super) fn search(&mut self, text: String, tree: &Tree) {
        self.search_text = text;
        self.first_row = 0;
        self.update_rows(tree);
    }

    /// Lists only the kind of node with this name. Any other name lists every kind.
    pub(super) fn filter(&mut self, kind_name: &str, tree: &Tree) {
        self.kind = NodeKind::ALL.into_iter().find(|kind| kind.name() == kind_name);
        self.first_row = 0;
        self.update_rows(tree);
    }

    /// Shows or hides a node's children.
    pub(super) fn toggle_folding(&mut self, node: usize, tree: &Tree) {
        toggle(&mut self.unfolded, node);
        self.update_rows(tree);
    }

    /// Picks or unpicks a node. With `is_range`, it picks every row from the last one picked.
    pub(super) fn pick(&mut self, node: usize, is_range: bool) {
        let Some(row) = self.row_of(node) else { return };
        let last_row = self.last_picked.and_then(|last| self.row_of(last));
        self.last_picked = Some(node);
        match last_row {
            Some(last_row) if is_range => {
                self.picked.extend(&self.rows[last_row.min(row)..=last_row.max(row)]);
            }
            _ => toggle(&mut self.picked, node),
        }
    }

    fn row_of(&self, node: usize) -> Option<usize> {
        self.rows.iter().position(|&listed| listed == node)
    }

    fn update_rows(&mut self, tree: &Tree) {
        self.rows = if self.is_searching() {
            tree.search(&self.search_text, self.kind)
        } else {
            tree.unfolded(|node| self.unfolded.contains(&node))
        };
    }
}

fn toggle(nodes: &mut BTreeSet<usize>, node: usize) {
    if !nodes.remove(&node) {
        nodes.insert(node);
    }
}
