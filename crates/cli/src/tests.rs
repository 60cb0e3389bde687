//! The commands that the help and the manual show must be ones that it takes.
#![allow(clippy::unwrap_used)]

use clap::{CommandFactory, Parser};

use crate::Cli;

/// The lines of `text` that run the command, up to any comment, pipe or redirection.
fn commands_in(text: &str) -> Vec<Vec<String>> {
    let joined = text.replace("\\\n", " ");
    let lines = joined.lines().map(str::trim).filter(|line| line.starts_with("lagfair "));
    let is_shells = |word: &String| ["|", ">", ">>", "&&", "&"].contains(&word.as_str());
    let words = |line: &str| shlex::split(line).unwrap().into_iter();
    lines.map(|line| words(line).take_while(|word| !is_shells(word)).collect()).collect()
}

fn check(place: &str, commands: &[Vec<String>]) {
    for words in commands {
        let fault = Cli::try_parse_from(words).err().filter(clap::Error::use_stderr);
        assert!(fault.is_none(), "{place}: {}\n{}", words.join(" "), fault.unwrap());
    }
}

#[test]
fn every_command_has_examples_that_it_takes() {
    let mut waiting = vec![Cli::command()];
    while let Some(command) = waiting.pop() {
        let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
        let examples = commands_in(&help);
        assert!(!examples.is_empty(), "{command} has no example");
        check(command.get_name(), &examples);
        waiting.extend(command.get_subcommands().cloned());
    }
}

#[test]
fn the_manuals_commands_are_ones_that_it_takes() {
    let root = std::path::Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."));
    let pages = root.join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let pages = pages.filter(|path| path.extension().is_some_and(|ending| ending == "md"));
    let mut count = 0;
    for page in pages.chain([root.join("README.md")]) {
        let text = std::fs::read_to_string(&page).unwrap();
        let blocks = text.split("```sh").skip(1).filter_map(|rest| rest.split("```").next());
        let commands: Vec<_> = blocks.flat_map(commands_in).collect();
        check(&page.display().to_string(), &commands);
        count += commands.len();
    }
    assert!(count > 20, "{count}");
}
