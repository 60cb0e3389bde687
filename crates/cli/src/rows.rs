//! The options for reading people's rounds, which `report` and `calibrate --log` share.

use lagfair_table::{Decimal, Filter, ReadOptions};

#[derive(clap::Args)]
pub struct RowArgs {
    /// Use only the rows that pass this test, such as game=pong, round!=1,2 or "latency<=200".
    /// Repeat the option to apply several tests
    #[arg(long = "where", value_name = "TEST")]
    filters: Vec<Filter>,
    /// Give a separate result for each value of this column, such as the game
    #[arg(long, value_name = "NAME")]
    pub split: Option<String>,
    /// The codes that stand for a missing score or answer, such as -1,999. A code such as fun=99
    /// applies to one column. Give `none` if every value is real
    #[arg(long, value_name = "CODE", value_delimiter = ',', allow_hyphen_values = true)]
    missing: Vec<String>,
}

impl RowArgs {
    /// Returns true if the user gave any of these options.
    pub fn is_given(&self) -> bool {
        !self.filters.is_empty() || self.split.is_some() || !self.missing.is_empty()
    }

    pub fn reading(&self, decimal: Option<Decimal>) -> ReadOptions {
        ReadOptions { decimal, missing_codes: self.missing.clone(), filters: self.filters.clone() }
    }
}
