//! Changes to a profile, as plain data. Whether the result is valid is for the runtime to say.

use lagfair::spec::{Curve, GroupSpec, Mode, ProfileSpec, TargetSpec};
use serde_json::{Value, json};

use super::action::{Change, Field, Place};
use super::curves;

const GONE: &str = "that part of the profile is no longer there";

impl Change {
    pub(super) fn apply(self, spec: &mut ProfileSpec) -> Result<(), String> {
        match self {
            Self::Set { path, kind, text } => {
                let value = kind.read(text.trim())?;
                return set(spec, &path, |_| value);
            }
            Self::ToggleTable { path } => {
                return set(spec, &path, |was| was.is_none().then(|| json!({})));
            }
            Self::AddGroup => add_group(spec, "group", Vec::new()),
            Self::RemoveGroup { group } => {
                let name = group_at(spec, group)?.name.clone();
                spec.groups.remove(group);
                spec.levels.iter_mut().for_each(|level| _ = level.values.remove(&name));
            }
            Self::Rename { group, text } => rename(spec, group, text.trim())?,
            Self::SetMode { group, text } => {
                curves::set_mode(
                    group_at(spec, group)?,
                    if text == "offset" { Mode::Offset } else { Mode::Factor },
                );
            }
            Self::AddTarget { group } => {
                let name = unused("attribute", |name| drives(spec, name));
                targets_of(group_at(spec, group)?).push(attribute(name));
            }
            Self::RemoveTarget { group, target } => {
                let targets = targets_of(group_at(spec, group)?);
                targets.get(target).ok_or(GONE)?;
                targets.remove(target);
            }
            Self::Retarget { group, target, text } => {
                retarget(targets_of(group_at(spec, group)?).get_mut(target).ok_or(GONE)?, &text);
            }
            Self::Reshape { curve, text } => {
                curves::reshape(group_at(spec, curve.group)?, curve.stop, &text).ok_or(GONE)?
            }
            Self::AddPoint { curve, to } => curves::add_point(curve_at(spec, curve)?, to),
            Self::RemovePoint { curve, index } => {
                curves::remove_point(curve_at(spec, curve)?, index)
            }
            Self::Drag { curve, index, to } => {
                let mode = group_at(spec, curve.group)?.mode;
                curves::drag(curve_at(spec, curve)?, mode, index, to).ok_or(GONE)?;
            }
        }
        Ok(())
    }
}

impl Field {
    fn read(self, text: &str) -> Result<Option<Value>, String> {
        let names = || text.split(',').map(str::trim).filter(|name| !name.is_empty()).collect();
        Ok(Some(match self {
            _ if text.is_empty() => return Ok(None),
            Self::Number => {
                let number = text.parse().ok().filter(|number: &f64| number.is_finite());
                number.ok_or_else(|| format!("`{text}` is not a number"))?.into()
            }
            Self::Children if text.eq_ignore_ascii_case("all") => "all".into(),
            Self::List | Self::Children => names(),
            Self::Text => text.into(),
        }))
    }
}

fn set(
    spec: &mut ProfileSpec,
    path: &str,
    value: impl FnOnce(Option<Value>) -> Option<Value>,
) -> Result<(), String> {
    let (parent, key) = path.rsplit_once('/').ok_or(GONE)?;
    let mut edited = spec.clone();
    // A group's own name stands in for its targets, until one of them is changed.
    if let ["", "group", group, "targets", ..] = path.split('/').collect::<Vec<_>>()[..] {
        targets_of(group_at(&mut edited, group.parse().map_err(|_| GONE)?)?);
    }
    let mut tree = serde_json::to_value(edited).map_err(|error| error.to_string())?;
    match tree.pointer_mut(parent).ok_or(GONE)? {
        Value::Object(table) => {
            let value = value(table.remove(key));
            table.extend(value.map(|value| (key.to_owned(), value)));
        }
        Value::Array(list) => {
            let slot = key.parse().ok().and_then(|index: usize| list.get_mut(index)).ok_or(GONE)?;
            *slot = value(None).ok_or("a number is needed here")?;
        }
        _ => return Err(GONE.to_owned()),
    }
    *spec = serde_json::from_value(tree).map_err(|error| error.to_string())?;
    Ok(())
}

pub(super) fn group_at(
    spec: &mut ProfileSpec,
    index: usize,
) -> Result<&mut GroupSpec, &'static str> {
    spec.groups.get_mut(index).ok_or(GONE)
}

fn curve_at(spec: &mut ProfileSpec, place: Place) -> Result<&mut Curve, &'static str> {
    curves::at_stop(&mut group_at(spec, place.group)?.curve, place.stop).ok_or(GONE)
}

fn attribute(name: String) -> TargetSpec {
    TargetSpec { attribute: Some(name), ..Default::default() }
}

/// A group's targets, written out if they were left to its name.
pub(super) fn targets_of(group: &mut GroupSpec) -> &mut Vec<TargetSpec> {
    group.targets.get_or_insert_with(|| vec![attribute(group.name.clone())])
}

fn drives(spec: &ProfileSpec, name: &str) -> bool {
    spec.groups.iter().any(|group| match &group.targets {
        Some(targets) => targets.iter().any(|target| target.attribute.as_deref() == Some(name)),
        None => group.name == name,
    })
}

fn unused(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let names =
        [name.to_owned()].into_iter().chain((2..).map(|number: u32| format!("{name}_{number}")));
    names.into_iter().find(|name| !is_taken(name)).unwrap_or_default()
}

pub(super) fn add_group(spec: &mut ProfileSpec, name: &str, targets: Vec<TargetSpec>) {
    let name = unused(name, |name| spec.groups.iter().any(|group| group.name == name));
    let curve = Curve::Points(vec![[60.0, 1.25], [120.0, 1.5], [250.0, 2.0]]);
    spec.groups.push(GroupSpec { targets: Some(targets), ..GroupSpec::new(name, curve) });
}

fn rename(spec: &mut ProfileSpec, index: usize, name: &str) -> Result<(), String> {
    let group = group_at(spec, index)?;
    targets_of(group);
    let was = std::mem::replace(&mut group.name, name.to_owned());
    for level in &mut spec.levels {
        let value = level.values.remove(&was);
        level.values.extend(value.map(|value| (name.to_owned(), value)));
    }
    Ok(())
}

fn retarget(target: &mut TargetSpec, kind: &str) {
    let TargetSpec { attribute, object, class, axes, min, max, writes, .. } = target.clone();
    let (name, kept) = (
        attribute.or(object).or(class),
        TargetSpec { axes, min, max, writes, ..Default::default() },
    );
    *target = match kind {
        "attribute" => TargetSpec { attribute: name, ..kept },
        "class" => TargetSpec { class: name, object: None, attribute: None, ..target.clone() },
        _ => TargetSpec { object: name, class: None, attribute: None, ..target.clone() },
    };
}
