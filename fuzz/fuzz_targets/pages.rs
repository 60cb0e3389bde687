//! What the pages, and games in the editor, send. The first line says which page it is.
#![no_main]

use lagfair_web::fuzzing;

const STUDY: &str = "version = 1
title = 't'
game = 'aim'
consent = 'c'
factor = [{ name = 'latency_ms', levels = [60] }]
every_round.settings = { round_s = 2 }
every_round.offer = [{ name = 'sensitivity', text = 's', min = 0.5, max = 2, default = 1 }]";

libfuzzer_sys::fuzz_target!(|text: &str| {
    match text.split_once('\n') {
        Some(("edit", said)) => fuzzing::edit(said),
        Some(("study", said)) => {
            fuzzing::study(&lagfair_fuzz::study(STUDY).expect("it is sound"), said);
        }
        _ => fuzzing::play(text),
    }
});
