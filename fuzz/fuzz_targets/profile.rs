//! Profiles, and the factors that they give.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    lagfair::Profile::from_toml(text).into_iter().for_each(lagfair_fuzz::check_profile);
});
