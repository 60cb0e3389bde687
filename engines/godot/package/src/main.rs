//! Builds the addon's library and the `lagfair` command, and packs them with its scripts.

mod platform;

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Parser;
use platform::Platform;
use zip::write::SimpleFileOptions;

const ADDON_FOLDER: &str = "addons/lagfair";
const BIN_FOLDER: &str = "addons/lagfair/bin";
const EXECUTABLE_MODE: u32 = 0o755;
const PLAIN_FILE_MODE: u32 = 0o644;

/// Build Lagfair's Godot addon for this machine
#[derive(Parser)]
#[command(name = "cargo addon")]
struct Args {
    /// The zip to write
    #[arg(long, value_name = "FILE", default_value = "lagfair-godot.zip")]
    out: PathBuf,
    /// Put the addon in this Godot project, in place of writing a zip
    #[arg(long, value_name = "DIR", conflicts_with = "out")]
    into: Option<PathBuf>,
    /// Also take the libraries and commands of the addon in this project, built on other machines
    #[arg(long, value_name = "DIR")]
    with: Option<PathBuf>,
    /// Build for this Rust target too, such as x86_64-pc-windows-gnu. It may be given more than once
    #[arg(long, value_name = "TARGET", value_parser = Platform::of_target)]
    also: Vec<Platform>,
    /// Build without optimising, which is quicker
    #[arg(long)]
    debug: bool,
}

/// Maps each file's path in a Godot project to the file that it is copied from.
type Files = BTreeMap<PathBuf, PathBuf>;

fn main() -> Result<()> {
    let args = Args::parse();
    let godot_folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let repository = godot_folder.join("../..");

    let mut files = files_under(&godot_folder, ADDON_FOLDER)?;
    if let Some(project) = &args.with {
        files.extend(files_under(project, BIN_FOLDER)?);
    }
    for licence in ["LICENSE-APACHE", "LICENSE-MIT"] {
        files.insert(Path::new(ADDON_FOLDER).join(licence), repository.join(licence));
    }
    // These come last, so that a fresh build replaces the same platform's file from `--with`.
    let packages = [godot_folder, repository.join("crates/cli")];
    files.extend(build_binaries(&packages, &args)?);

    let destination = args.into.as_ref().unwrap_or(&args.out);
    let written = if args.into.is_some() {
        copy_into(&files, destination)
    } else {
        write_zip(&files, destination)
    };
    written.with_context(|| format!("cannot write {}", destination.display()))?;
    eprintln!("Wrote the addon to {}", destination.display());
    Ok(())
}

/// Builds each package for each platform that was asked for.
fn build_binaries(packages: &[PathBuf], args: &Args) -> Result<Files> {
    // The builds for both macOS processors share one path, so a path can have several builds.
    let mut builds: BTreeMap<PathBuf, Vec<PathBuf>> = BTreeMap::new();
    for platform in Platform::this_machine_and(&args.also) {
        for package in packages {
            let built = platform.build(package, args.debug)?;
            let name = built.file_name().context("Cargo named no file")?;
            let path_in_project = Path::new(BIN_FOLDER).join(platform.folder()).join(name);
            builds.entry(path_in_project).or_default().push(built);
        }
    }
    let mut files = Files::new();
    for (path_in_project, built) in builds {
        files.insert(path_in_project, platform::merge_builds(&built)?);
    }
    Ok(files)
}

/// Lists the files in one folder of a project, at any depth.
fn files_under(project: &Path, folder: &str) -> Result<Files> {
    let mut files = Files::new();
    for entry in walkdir::WalkDir::new(project.join(folder)) {
        let path = entry?.into_path();
        if path.is_file() {
            files.insert(path.strip_prefix(project)?.to_owned(), path);
        }
    }
    Ok(files)
}

fn copy_into(files: &Files, project: &Path) -> Result<()> {
    for (path_in_project, source) in files {
        let path = project.join(path_in_project);
        if let Some(folder) = path.parent() {
            fs::create_dir_all(folder)?;
        }
        // Writing over a library would crash a Godot that has it loaded, so it is removed first.
        let _ = fs::remove_file(&path);
        fs::copy(source, path)?;
    }
    Ok(())
}

fn write_zip(files: &Files, path: &Path) -> Result<()> {
    let mut zip = zip::ZipWriter::new(File::create(path)?);
    for (path_in_project, source) in files {
        let mode =
            if path_in_project.starts_with(BIN_FOLDER) { EXECUTABLE_MODE } else { PLAIN_FILE_MODE };
        zip.start_file_from_path(
            path_in_project,
            SimpleFileOptions::default().unix_permissions(mode),
        )?;
        io::copy(&mut File::open(source)?, &mut zip)?;
    }
    Ok(zip.finish()?.sync_all()?)
}
