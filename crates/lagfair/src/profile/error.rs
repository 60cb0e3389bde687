use std::fmt;
use std::ops::Range;

use toml::de::{DeTable, DeValue};

use crate::UnknownName;

/// A fault in a profile.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub struct ProfileError {
    /// What is wrong, and how to mend it.
    pub message: String,
    /// Where, if the profile came from text.
    pub location: Option<Location>,
    keys: Keys,
}

/// A place in a profile's text.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Location {
    /// Counted from 1.
    pub line: usize,
    /// In characters, counted from 1.
    pub column: usize,
    /// The bytes at fault.
    pub span: Range<usize>,
}

/// The way from a profile's root to one value, as in `group.0.curve`.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(super) struct Keys(Vec<String>);

impl Keys {
    pub(super) fn then(&self, key: impl ToString) -> Self {
        Self(self.0.iter().cloned().chain([key.to_string()]).collect())
    }

    pub(super) fn fault(&self, message: impl ToString) -> ProfileError {
        ProfileError { message: message.to_string(), location: None, keys: self.clone() }
    }

    pub(super) fn require(&self, holds: bool, message: impl ToString) -> Result<(), ProfileError> {
        if holds { Ok(()) } else { Err(self.fault(message)) }
    }
}

impl ProfileError {
    pub(super) fn from_parser(error: &toml::de::Error, text: &str) -> Self {
        let message = UnknownName::reword(error.message());
        let location = error.span().map(|span| Location::new(text, span));
        Self { message, location, keys: Keys::default() }
    }

    /// Points at the faulty value in `text`, or at the nearest thing that holds it.
    pub(super) fn located_in(mut self, text: &str) -> Self {
        let Ok(root) = DeTable::parse(text) else { return self };
        let mut span = 0..0;
        let mut value = &DeValue::Table(root.into_inner());
        for key in &self.keys.0 {
            let by_index = || value.get(key.parse::<usize>().ok()?);
            let Some(inner) = value.get(key.as_str()).or_else(by_index) else { break };
            (span, value) = (inner.span(), inner.get_ref());
        }
        self.location = Some(Location::new(text, span));
        self
    }
}

impl fmt::Display for ProfileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.location {
            Some(Location { line, column, .. }) => write!(f, "line {line}, column {column}: ")?,
            None if !self.keys.0.is_empty() => write!(f, "{}: ", self.keys.0.join("."))?,
            None => {}
        }
        f.write_str(&self.message)
    }
}

impl Location {
    fn new(text: &str, span: Range<usize>) -> Self {
        let before = &text[..text.floor_char_boundary(span.start)];
        let column = before.chars().rev().take_while(|&character| character != '\n').count() + 1;
        Self { line: before.matches('\n').count() + 1, column, span }
    }
}
