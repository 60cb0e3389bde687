//! One page's view of the tree.

use std::collections::BTreeSet;

use crate::edit::tree::{Kind, Tree};
use crate::edit::workbench::Workbench;

#[derive(Default)]
pub(in crate::edit) struct Browser {
    pub(in crate::edit) words: String,
    pub(in crate::edit) kind: Option<Kind>,
    /// The nodes that are listed.
    pub(in crate::edit) rows: Vec<usize>,
    pub(in crate::edit) first_row: usize,
    pub(in crate::edit) open: BTreeSet<usize>,
    pub(in crate::edit) picked: BTreeSet<usize>,
    last_picked: Option<usize>,
    /// Which of the workbench's trees the nodes belong to.
    tree: u64,
}

impl Browser {
    pub(in crate::edit) fn is_searching(&self) -> bool {
        self.kind.is_some() || !self.words.trim().is_empty()
    }

    pub(super) fn follow(&mut self, bench: &Workbench) {
        if self.tree != bench.trees {
            *self = Self {
                words: std::mem::take(&mut self.words),
                kind: self.kind,
                first_row: self.first_row,
                tree: bench.trees,
                ..Self::default()
            };
            self.list(&bench.tree);
        }
    }

    pub(super) fn search(&mut self, words: String, tree: &Tree) {
        (self.words, self.first_row) = (words, 0);
        self.list(tree);
    }

    pub(super) fn filter(&mut self, kind: &str, tree: &Tree) {
        (self.kind, self.first_row) = (Kind::ALL.into_iter().find(|each| each.name() == kind), 0);
        self.list(tree);
    }

    pub(super) fn toggle(&mut self, node: usize, tree: &Tree) {
        if !self.open.remove(&node) {
            self.open.insert(node);
        }
        self.list(tree);
    }

    pub(super) fn pick(&mut self, node: usize, range: bool) {
        let row_of = |node: usize| self.rows.iter().position(|&shown| shown == node);
        let Some(row) = row_of(node) else { return };
        match self.last_picked.replace(node).filter(|_| range).and_then(row_of) {
            Some(last) => self.picked.extend(&self.rows[last.min(row)..=last.max(row)]),
            None if self.picked.remove(&node) => {}
            None => _ = self.picked.insert(node),
        }
    }

    fn list(&mut self, tree: &Tree) {
        self.rows = match self.is_searching() {
            true => tree.search(&self.words, self.kind),
            false => tree.unfolded(|node| self.open.contains(&node)),
        };
    }
}
