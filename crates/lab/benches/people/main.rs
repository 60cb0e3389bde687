//! How much play by people a curve takes, with simulated people whose true scores are known.
//!
//! Usage: people [playtests | field] [FIRST_SEED] [SEEDS]
//!        people juke FILE

mod field;
mod games;
mod juke;
mod playtests;

fn main() {
    let arguments: Vec<String> =
        std::env::args().skip(1).filter(|each| each != "--bench").collect();
    let number = |index: usize, default: u64| {
        arguments.get(index).and_then(|text| text.parse().ok()).unwrap_or(default)
    };
    let first_seed = number(1, 1000);
    let seeds = first_seed..first_seed + number(2, 100);
    let part = arguments.first().map(String::as_str);
    if let (Some("juke"), Some(path)) = (part, arguments.get(1)) {
        return juke::run(path.as_ref());
    }
    if part != Some("field") {
        playtests::run(seeds.clone());
    }
    if part != Some("playtests") {
        field::run(seeds);
    }
}
