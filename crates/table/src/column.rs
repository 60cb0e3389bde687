//! Describes the columns that a caller wants from a table.

/// What a column's cells are turned into.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum ColumnKind {
    Number,
    Label,
    Text,
}

/// How much the caller depends on a column.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Need {
    Required,
    IfPresent,
    Optional,
}

/// A column to read from a [`Table`](crate::Table).
///
/// A column is given one or more names, and the first that the header has is used. Letter case,
/// spaces and punctuation do not matter, so `lag_ms` matches `Lag (ms)`. By default the header must
/// have the column, and a row with no value in it is left out.
///
/// ```
/// use lagfair_table::Column;
///
/// let columns = [
///     Column::label(["player", "participant"]),
///     Column::number(["lap_time"]).with_times(),
///     Column::number(["jitter_ms"]).if_present(),
/// ];
/// ```
#[derive(Debug, Clone)]
#[must_use]
pub struct Column {
    pub(crate) names: Vec<String>,
    pub(crate) kind: ColumnKind,
    need: Need,
    pub(crate) allows_gaps: bool,
    pub(crate) allows_times: bool,
    pub(crate) names_people: bool,
}

impl Column {
    /// Creates a column of numbers, to be read with [`Table::numbers`](crate::Table::numbers).
    pub fn number(names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self::new(ColumnKind::Number, names)
    }

    /// Creates a column of labels, such as players' names, to be read with
    /// [`Table::labels`](crate::Table::labels).
    pub fn label(names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self::new(ColumnKind::Label, names)
    }

    /// Creates a column of text that is left as it is, to be read with
    /// [`Table::text`](crate::Table::text). With millions of distinct values, this is far quicker
    /// than a column of labels.
    pub fn text(names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self::new(ColumnKind::Text, names)
    }

    /// Keeps the rows that have no value in this column. Such a cell becomes the number 0, or a label
    /// of its own.
    pub fn with_gaps(self) -> Self {
        Self { allows_gaps: true, ..self }
    }

    /// Also accepts a time such as `1:16` or `1:02:03.5`, and reads it as seconds.
    pub fn with_times(self) -> Self {
        Self { allows_times: true, ..self }
    }

    /// Makes this a column that is left empty if the header lacks it, or if it should hold numbers and
    /// any row has none. Only a spreadsheet's error in it, such as `#REF!`, stops the reading.
    pub fn optional(self) -> Self {
        Self { need: Need::Optional, ..self }
    }

    /// Allows the header to lack this column, which is then left empty. If the header has it, it is
    /// read like any other.
    pub fn if_present(self) -> Self {
        if self.is_required() { Self { need: Need::IfPresent, ..self } } else { self }
    }

    fn new(kind: ColumnKind, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let names = names.into_iter().map(Into::into).collect();
        Self {
            names,
            kind,
            need: Need::Required,
            allows_gaps: false,
            allows_times: false,
            names_people: false,
        }
    }

    pub(crate) fn is_numeric(&self) -> bool {
        self.kind == ColumnKind::Number
    }

    /// Returns true if the header must have this column.
    pub(crate) fn is_required(&self) -> bool {
        self.need == Need::Required
    }

    /// Returns true if problems in this column are ignored.
    pub(crate) fn is_optional(&self) -> bool {
        self.need == Need::Optional
    }
}
