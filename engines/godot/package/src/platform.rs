//! Builds a package for one of the systems that the addon runs on.

use std::env::consts::{ARCH, OS};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use cargo_metadata::{Artifact, Message};

/// An operating system and a processor that the addon can be built for.
#[derive(Debug, Clone)]
pub struct Platform {
    system: &'static str,
    processor: String,
    /// The Rust target, unless it is this machine's.
    target: Option<String>,
}

impl Platform {
    /// Returns the platform of a Rust target, or an error if the addon does not support it.
    pub fn of_target(target: &str) -> Result<Self> {
        let (processor, rest) = target.split_once('-').unwrap_or_default();
        let system = match (processor, rest) {
            ("x86_64" | "aarch64", "unknown-linux-gnu") => "linux",
            ("x86_64" | "aarch64", "apple-darwin") => "macos",
            ("x86_64", "pc-windows-gnu" | "pc-windows-msvc") => "windows",
            _ => anyhow::bail!(
                "the addon can be built for x86_64-pc-windows-gnu or -msvc, and for x86_64 or aarch64 \
                 with -unknown-linux-gnu or -apple-darwin"
            ),
        };
        Ok(Self { system, processor: processor.to_owned(), target: Some(target.to_owned()) })
    }

    /// Returns this machine's platform and the others, each once.
    pub fn this_machine_and(others: &[Self]) -> Vec<Self> {
        let mut all = vec![Self { system: OS, processor: ARCH.to_owned(), target: None }];
        for other in others {
            let is_listed = all
                .iter()
                .any(|known| known.system == other.system && known.processor == other.processor);
            if !is_listed {
                all.push(other.clone());
            }
        }
        all
    }

    /// Returns the platform's folder in `bin`. Godot exports one macOS library for both processors.
    pub fn folder(&self) -> String {
        match self.system {
            "macos" => self.system.to_owned(),
            system => format!("{system}-{}", self.processor),
        }
    }

    /// Builds a package, and returns the path of its program or shared library.
    pub fn build(&self, package: &Path, debug: bool) -> Result<PathBuf> {
        let output = Command::new(env!("CARGO"))
            .args(["build", "--locked", "--message-format=json-render-diagnostics"])
            .args((!debug).then_some("--release"))
            .args(self.target.iter().flat_map(|target| ["--target", target]))
            .arg("--manifest-path")
            .arg(package.join("Cargo.toml"))
            .stderr(Stdio::inherit())
            .output()?;
        ensure!(
            output.status.success(),
            "the build of {} for {} failed",
            package.display(),
            self.folder()
        );
        let library_extension = match self.system {
            "windows" => "dll",
            "macos" => "dylib",
            _ => "so",
        };
        let built_file = |message| match message {
            Ok(Message::CompilerArtifact(Artifact { executable, filenames, .. })) => executable
                .or(filenames.into_iter().find(|file| file.extension() == Some(library_extension))),
            _ => None,
        };
        // Cargo reports dependencies first, so the last file is the package's own.
        let last = Message::parse_stream(&output.stdout[..]).filter_map(built_file).last();
        Ok(last.context("Cargo built nothing")?.into())
    }
}

/// Returns one file for these builds. Only macOS can have several, which its `lipo` joins.
pub fn merge_builds(builds: &[PathBuf]) -> Result<PathBuf> {
    let first = builds.first().context("nothing was built")?;
    if builds.len() == 1 {
        return Ok(first.clone());
    }
    let joined = first.with_added_extension("universal");
    let status =
        Command::new("lipo").arg("-create").args(builds).arg("-output").arg(&joined).status();
    ensure!(status.context("cannot run lipo")?.success(), "lipo could not join the macOS builds");
    Ok(joined)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_target_has_the_folder_that_godot_looks_in() {
        let extension = include_str!("../../addons/lagfair/lagfair.gdextension");
        for target in [
            "x86_64-pc-windows-gnu",
            "x86_64-apple-darwin",
            "aarch64-apple-darwin",
            "aarch64-unknown-linux-gnu",
        ] {
            let folder = Platform::of_target(target).expect(target).folder();
            assert!(extension.contains(&format!("\"bin/{folder}/")), "{folder}");
        }
        assert!(Platform::of_target("wasm32-unknown-unknown").is_err());
    }
}
