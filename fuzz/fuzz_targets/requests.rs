//! The other side of the trial protocol: a reference game's name, and then requests for it.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Some((name, requests)) = text.split_once('\n') else { return };
    let (Ok(game), mut replies) = (lagfair_games::by_name(name), Vec::new()) else { return };
    let _ = lagfair::trial::respond(&*game, requests.as_bytes(), &mut replies);
    assert!(!String::from_utf8_lossy(&replies).contains("\"score\":null"));
});
