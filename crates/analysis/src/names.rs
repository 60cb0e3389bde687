//! Guesses what a table's columns and levels mean from their names.

use heck::ToSnakeCase;
use lagfair_table::TimeUnit;

const LATENCY_WORDS: [&str; 6] = ["latenc", "delay", "lag", "ping", "rtt", "jitter"];
const HELP_WORDS: [&str; 6] = ["help", "profile", "scal", "assist", "technique", "compensat"];
/// As answers, these count as 0.
const NO: [&str; 3] = ["no", "false", "n"];
const YES: [&str; 3] = ["yes", "true", "y"];
const OFF: [&str; 3] = ["none", "off", "without"];
const LOCAL: [&str; 3] = ["local", "baseline", "control"];
const UNKNOWN: [&str; 6] = ["", "na", "n/a", "#n/a", "nan", "null"];
/// Without a unit in its name, a column whose latencies go no higher than this may count frames or
/// levels, and not ms.
const MAX_NUMBER_OF_UNKNOWN_UNIT: f64 = 12.0;

fn is_any(text: &str, words: &[&str]) -> bool {
    words.iter().any(|word| word.eq_ignore_ascii_case(text))
}

/// Returns true if any whole word of `name` is wanted. Parts of words do not count, since `flag`
/// and `jumping` are not latencies.
fn has_word(name: &str, is_wanted: impl Fn(&str) -> bool) -> bool {
    name.to_snake_case().split('_').any(is_wanted)
}

pub(crate) fn is_latency(name: &str) -> bool {
    let is_latency_word = |word: &str| {
        LATENCY_WORDS.iter().any(|start| word.starts_with(start))
            || word.ends_with("delay")
            || word.ends_with("latency")
    };
    has_word(name, is_latency_word) || name.eq_ignore_ascii_case("ms")
}

pub(crate) fn is_jitter(name: &str) -> bool {
    has_word(name, |word| word == "jitter")
}

pub(crate) fn is_help(name: &str) -> bool {
    let is_negated = has_word(name, |word| ["no", "not", "without", "disabled"].contains(&word));
    !is_negated && has_word(name, |word| HELP_WORDS.iter().any(|start| word.starts_with(start)))
}

pub(crate) fn is_game(name: &str) -> bool {
    ["game", "game_name", "game_id", "game_title"].contains(&name.to_snake_case().as_str())
}

/// Returns how many ms one unit of a column of latencies is, unless its levels leave that in doubt.
pub(crate) fn ms_per_unit(name: &str, highest: f64) -> Option<f64> {
    match TimeUnit::of_heading(name) {
        Some(TimeUnit::Milliseconds(length_ms)) => Some(length_ms),
        Some(TimeUnit::Frames) => None,
        None if has_word(name, |word| word == "level") => None,
        None => (highest > MAX_NUMBER_OF_UNKNOWN_UNIT).then_some(1.0),
    }
}

pub(crate) fn is_no(text: &str) -> bool {
    is_any(text, &NO)
}

pub(crate) fn is_yes(text: &str) -> bool {
    is_any(text, &YES)
}

/// Returns true for a level that names local play, whatever its factor is called.
pub(crate) fn is_local(level: &str) -> bool {
    is_any(level, &LOCAL)
}

/// Returns true for a level that says that there is none of its factor.
pub(crate) fn is_off(level: &str) -> bool {
    is_no(level) || is_any(level, &OFF) || is_local(level)
}

pub(crate) fn is_unknown(text: &str) -> bool {
    is_any(text, &UNKNOWN)
}
