//! Fuzzes the Godot addon's reading and rewriting of GDScript.
#![no_main]

#[expect(dead_code, reason = "only the addon uses some of the results")]
#[path = "../../engines/godot/src/gdscript/mod.rs"]
mod gdscript;

use gdscript::{constants, usage};

libfuzzer_sys::fuzz_target!(|source: &str| {
    let line_count = source.split('\n').count();
    assert_eq!(usage::delay_mouse(source).split('\n').count(), line_count);
    usage::actions(source);

    // Every name compiles several patterns, so one is all that there is time for.
    let Some(number) = gdscript::numbers(source).into_iter().next() else { return };
    let name = &number.name;
    let others = [source.to_owned()];
    usage::writes_of(name, source, &others);
    let searches = [
        usage::read_before_tree,
        usage::read_only_when_ready,
        usage::read_by_spawner,
        usage::saved_at,
    ];
    for line in searches.into_iter().filter_map(|search| search(name, source)) {
        assert!((1..=line_count).contains(&line));
    }
    if let Some(conversion) = constants::make_variable(source, name, &others) {
        let added_lines = usize::from(conversion.variable != *name);
        assert_eq!(conversion.source.split('\n').count(), line_count + added_lines);
    }
});
