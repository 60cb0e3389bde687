use lagfair::spec::{Curve, GroupSpec, Mode, VERSION};
use toml::Value;

use crate::Calibration;

impl Calibration {
    /// The profile's file, with what was found in comments.
    pub fn profile_text(&self) -> String {
        let about =
            [format!("Calibrated by Lagfair for {}.", self.subject), self.basis(), self.headline()];
        // A name with a line break in it must not end the comment.
        let comments = about
            .into_iter()
            .chain(self.findings())
            .map(|line| format!("# {}\n", line.replace(char::is_control, " ")));
        let groups = self.profile.groups().iter().map(group_text);
        comments.chain([format!("\nversion = {VERSION}\n")]).chain(groups).collect()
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
