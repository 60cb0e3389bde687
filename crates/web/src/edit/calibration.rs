//! The calibration that the open profile is held against, and making one.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use lagfair::Profile;
use lagfair::spec::{GroupSpec, ProfileSpec};
use lagfair::trial::{Game, Greeting, Outcome, Trial};
use lagfair_lab::{InProcess, Options, PathChoice, TOLERANCE, calibrate};

use super::Editor;

const HIGHEST_MS: u16 = 1000;

#[derive(Debug, Clone)]
pub(super) struct Reference {
    pub(super) name: String,
    pub(super) profile: Profile,
    pub(super) summary: String,
}

/// Where a curve is most generous: the latency, its value, and the calibrated one.
pub(super) type Excess = [f64; 3];

impl Reference {
    /// The calibrated group that drives what this one does, or else has its name.
    pub(super) fn counterpart(&self, profile: &Profile, group: usize) -> Option<&GroupSpec> {
        let own = profile.groups().get(group)?;
        let subject = |target: &lagfair::spec::TargetSpec| {
            [&target.attribute, &target.object, &target.class, &target.property].map(Clone::clone)
        };
        let mut targets = profile.targets().filter(|(owner, _)| *owner == group);
        let by_target = targets.find_map(|(_, own)| {
            self.profile.targets().find(|(_, other)| subject(own) == subject(other))
        });
        let by_name = || self.profile.groups().iter().find(|other| other.name == own.name);
        by_target
            .map(|(index, _)| &self.profile.groups()[index])
            .or_else(by_name)
            .filter(|other| other.mode == own.mode)
    }

    pub(super) fn excess(&self, profile: &Profile, group: usize) -> Option<Excess> {
        let (own, other) = (profile.groups().get(group)?, self.counterpart(profile, group)?);
        let at = |ms: u16| {
            [ms.into(), own.value_at(ms.into(), &|_| None), other.value_at(ms.into(), &|_| None)]
        };
        let easier = (at(HIGHEST_MS)[2] - other.mode.neutral()).signum();
        let beyond =
            |[_, own, other]: &Excess| easier * (own - other) - TOLERANCE * other.abs().max(0.1);
        // The first of several equal ones is where it starts.
        (10..=HIGHEST_MS)
            .step_by(10)
            .map(at)
            .rev()
            .max_by(|a, b| beyond(a).total_cmp(&beyond(b)))
            .filter(|worst| beyond(worst) > 0.0)
    }

    /// Puts the calibrated curves in place of their counterparts, whose targets stay.
    pub(super) fn adopt(&self, profile: &Profile, spec: &mut ProfileSpec) {
        for calibrated in self.profile.groups() {
            let mut replaced = false;
            for (index, group) in spec.groups.iter_mut().enumerate() {
                if self.counterpart(profile, index) == Some(calibrated) {
                    (group.curve, group.min, group.max) =
                        (calibrated.curve.clone(), calibrated.min, calibrated.max);
                    replaced = true;
                }
            }
            spec.groups.extend((!replaced).then(|| calibrated.clone()));
        }
    }
}

/// A calibration in progress. Dropping this stops it.
#[derive(Debug)]
pub(super) struct Run {
    pub(super) trials: usize,
    shared: Arc<Shared>,
}

#[derive(Debug, Default)]
struct Shared {
    played: AtomicUsize,
    stopped: AtomicBool,
}

impl Drop for Run {
    fn drop(&mut self) {
        self.shared.stopped.store(true, Relaxed);
    }
}

struct Stoppable<'a>(&'a (dyn Game + Sync), &'a Shared);

impl Game for Stoppable<'_> {
    fn greeting(&self) -> &Greeting {
        self.0.greeting()
    }

    fn play(&self, trial: &Trial) -> Result<Outcome, String> {
        if self.1.stopped.load(Relaxed) { Err("stopped".to_owned()) } else { self.0.play(trial) }
    }
}

impl Run {
    /// Calibrates `choice`: a game's name, and after a space perhaps a technique's.
    pub(super) fn start(choice: &str, editor: &Editor) -> Result<Self, String> {
        let (name, technique) = choice
            .split_once(' ')
            .map_or((choice, None), |(name, rest)| (name, Some(rest.to_owned())));
        let game = lagfair_games::by_name(name).map_err(|unknown| unknown.to_string())?;
        let options =
            Options { path: PathChoice { technique, ..Default::default() }, ..Default::default() };
        let effort = options.effort(game.greeting());
        let run = Self { trials: effort.budget + effort.check, shared: Arc::default() };
        let (shared, editor, name) = (Arc::clone(&run.shared), editor.clone(), choice.to_owned());
        let work = move || {
            let count = || _ = shared.played.fetch_add(1, Relaxed);
            let (profile, summary) =
                match calibrate(&mut InProcess(&Stoppable(&*game, &shared)), &options, &count) {
                    Ok(found) => (
                        found.profile.clone(),
                        [found.basis(), found.headline(), found.findings().remove(0)].join(" "),
                    ),
                    Err(fault) => (Profile::default(), format!("No curve: {fault}.")),
                };
            let mut bench = editor.0.lock();
            if !shared.stopped.load(Relaxed) {
                (bench.reference, bench.run) = (Some(Reference { name, profile, summary }), None);
            }
        };
        std::thread::Builder::new().spawn(work).map_err(|fault| fault.to_string())?;
        Ok(run)
    }

    pub(super) fn played(&self) -> usize {
        self.shared.played.load(Relaxed)
    }
}
