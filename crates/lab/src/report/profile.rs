use lagfair::spec::{Curve, GroupSpec, Mode, VERSION};
use toml::Value;
use toml_edit::DocumentMut;

use crate::Calibration;
use crate::error::{Error, Result};

const HEADING: &str = "Calibrated by Lagfair";

impl Calibration {
    /// The profile's file, with what was found in comments.
    pub fn profile_text(&self) -> String {
        format!("{}\n{}", self.comments(), self.groups_text())
    }

    /// The same, as the profile `base` with only its curves changed.
    pub fn profile_text_within(&self, base: &str) -> Result<String> {
        let mut base = base.trim_start_matches('\u{feff}');
        if base.starts_with(&format!("# {HEADING}")) {
            let earlier = base.split_inclusive('\n').take_while(|line| line.starts_with('#'));
            base = base[earlier.map(str::len).sum()..].trim_start();
        }
        let parse = |text: &str| {
            text.parse::<DocumentMut>().map_err(|fault| Error::Invalid(fault.to_string()))
        };
        let (mut merged, found) = (parse(base)?, parse(&self.groups_text())?);
        for (index, group) in self.profile.groups().iter().enumerate() {
            let name = |at: usize| merged.get("group")?.get(at)?.get("name")?.as_str();
            let place = (0..).map_while(name).position(|name| name == group.name);
            let missing = || Error::Invalid(format!("the profile has no group `{}`", group.name));
            let place = place.ok_or_else(missing)?;
            merged["group"][place]["curve"] = found["group"][index]["curve"].clone();
        }
        Ok(format!("{}\n{merged}", self.comments()))
    }

    fn comments(&self) -> String {
        let about = [format!("{HEADING} for {}.", self.subject), self.basis(), self.headline()];
        // A name with a line break in it must not end the comment.
        let comment = |line: String| format!("# {}\n", line.replace(char::is_control, " "));
        about.into_iter().chain(self.findings()).map(comment).collect()
    }

    fn groups_text(&self) -> String {
        let groups: String = self.profile.groups().iter().map(group_text).collect();
        format!("version = {VERSION}\n{groups}")
    }
}

fn group_text(group: &GroupSpec) -> String {
    let mut text = format!("\n[[group]]\nname = {}\n", Value::from(group.name.as_str()));
    if group.mode == Mode::Offset {
        text += "mode = \"offset\"\n";
    }
    if let Curve::Points(points) = &group.curve {
        let lines: Vec<String> = points
            .iter()
            .map(|[ms, value]| format!("  [{ms}, {}],\n", Value::from(*value)))
            .collect();
        text += &format!("curve = {{ points = [\n{}] }}\n", lines.concat());
    }
    for (key, limit) in [("min", group.min), ("max", group.max)] {
        text.extend(limit.map(|limit| format!("{key} = {}\n", Value::from(limit))));
    }
    match group.targets.as_ref().and_then(|targets| Value::try_from(targets).ok()) {
        Some(targets) => text + &format!("targets = {targets}\n"),
        None => {
            text + &format!("targets = [{{ attribute = {} }}]\n", Value::from(group.name.as_str()))
        }
    }
}
