//! Scratch projects, and running Godot on them.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::LazyLock;

/// Returns the Godot program to test with.
pub fn godot() -> String {
    std::env::var("GODOT").unwrap_or("godot".to_owned())
}

/// A scratch copy of a project, with the addon in it.
pub struct Project(tempfile::TempDir);

impl Project {
    /// Returns a copy of the project in `engines/godot/tests`. Importing takes longer than most of
    /// the tests that use it, so they all copy one import.
    pub fn for_scripts() -> Self {
        static IMPORTED: LazyLock<PathBuf> = LazyLock::new(|| {
            let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("imported-godot-project");
            if folder.exists() {
                fs::remove_dir_all(&folder).unwrap();
            }
            Project::new("tests").run(Command::new("cp").args(["-a", "."]).arg(&folder));
            folder
        });
        let project = Self(tempfile::tempdir().unwrap());
        project.run(Command::new("cp").arg("-a").arg(IMPORTED.join(".")).arg("."));
        project
    }

    /// Copies the project in this folder of `engines/godot`, adds the addon, and imports it.
    pub fn new(name: &str) -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        let engines = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
        let sources = [engines.join("godot").join(name).join("."), engines.join("golden")];
        project.run(Command::new("cp").arg("-r").args(sources).arg("."));
        project.run(
            Command::new(env!("CARGO_BIN_EXE_lagfair-godot-package"))
                .args(["--debug", "--into", "."]),
        );
        // Headless Godot crashes on leaving if it has only just found an extension (godot#111048).
        fs::create_dir_all(project.path(".godot")).unwrap();
        project.write(".godot/extension_list.cfg", "res://addons/lagfair/lagfair.gdextension\n");
        assert_no_errors(&project.run(project.command(&godot()).args(["--headless", "--import"])));
        project
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    /// Adds lines to the `[lagfair]` section of the project's settings.
    pub fn add_settings(&self, settings: &str) {
        let project = self.read("project.godot");
        self.write("project.godot", &format!("{project}\n[lagfair]\n{settings}\n"));
    }

    /// Prepares a command that keeps its user data in the project, and is stopped after two minutes.
    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new("timeout");
        command.args(["120", program]);
        command.envs(
            ["XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"]
                .map(|name| (name, self.path(".home"))),
        );
        command
    }

    /// Runs a command in the project, asserts that it succeeds, and returns all that it printed.
    #[track_caller]
    pub fn run(&self, command: &mut Command) -> String {
        let Output { status, stdout, stderr } = command.current_dir(&self.0).output().unwrap();
        let output = String::from_utf8([stdout, stderr].concat()).unwrap();
        assert!(status.success(), "{status}\n{output}");
        output
    }

    /// Runs one of the scripts in `engines/godot/tests`, asserts that it passes, and returns its output.
    #[track_caller]
    pub fn run_script(&self, program: &str, script: &str) -> String {
        let output =
            self.run(self.command(program).args(["--headless", "--fixed-fps", "50", "--", script]));
        assert_no_errors(&output);
        assert!(output.contains("all finished"), "{output}");
        output
    }

    /// Exports the project for Linux, with a release template, as `.out/game.x86_64`.
    pub fn export(&self) {
        let template = std::env::var("GODOT_TEMPLATE").unwrap();
        self.write("export_presets.cfg", &format!(
            "[preset.0]\nname=\"Linux\"\nplatform=\"Linux\"\nexport_filter=\"all_resources\"\ninclude_filter=\"\"\n\
             exclude_filter=\"\"\n[preset.0.options]\ncustom_template/release=\"{template}\"\n"
        ));
        fs::create_dir(self.path(".out")).unwrap();
        self.run(self.command(&godot()).args([
            "--headless",
            "--export-release",
            "Linux",
            ".out/game.x86_64",
        ]));
    }

    /// Runs the addon's own `lagfair` command, and returns its result as JSON.
    pub fn lagfair(&self, args: &[&str]) -> serde_json::Value {
        let program = format!("addons/lagfair/bin/linux-{}/lagfair", std::env::consts::ARCH);
        let output = self.run(self.command(&program).args(args).arg("--json"));
        serde_json::from_str(output.lines().next().unwrap()).unwrap()
    }
}

#[track_caller]
pub fn assert_no_errors(output: &str) {
    assert!(!output.contains("ERROR") && !output.contains("leaked"), "{output}");
}
