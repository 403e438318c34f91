//! Looking at subjects between the systems of a frame.

use std::cell::RefCell;
use std::mem::take;
use std::rc::Rc;

use safi_core::ecs::World;
use safi_core::{Engine, Frame, GlobalTransform, Probe, tap};
use serde_json::Value;

use super::marks::{Census, Mark};
use super::subject::{Change, Reading, Subject, part_at};
use crate::timeline::steps_of;

/// Notes each change of one subject.
pub(super) struct Sampler {
    subject: Subject,
    /// The whole component, which spares parsing it while it stays the same.
    text: Option<String>,
    pub(super) value: Option<Reading>,
    census: Option<Census>,
    pub(super) changes: Vec<Change>,
    pub(super) marks: Vec<Mark>,
}

impl Sampler {
    /// To this one, the first value is a change.
    pub(super) fn unprimed(subject: Subject) -> Self {
        Self {
            subject,
            text: None,
            value: None,
            census: None,
            changes: Vec::new(),
            marks: Vec::new(),
        }
    }

    /// Takes the world as it is for the start.
    pub(super) fn new(subject: Subject, world: &World) -> Self {
        let mut sampler = Self::unprimed(subject);
        sampler.census = (sampler.subject == Subject::Marks).then(|| Census::new(world));
        sampler.value = sampler.read(world);
        sampler
    }

    fn read(&mut self, world: &World) -> Option<Reading> {
        match &self.subject {
            Subject::Field {
                owner,
                component,
                pointer,
            } => {
                let text = world.get_json(*owner, component).ok();
                if text == self.text {
                    return self.value.clone();
                }
                self.text = text;
                let text = self.text.as_deref()?;
                // JSON has `null` for `None` and for NaN, but only the first reads back.
                let is_finite = !text.contains("null")
                    || world.component_type(component)?.check_json(text).is_ok();
                let whole = serde_json::from_str(text).ok()?;
                Some(Reading::new(part_at(&whole, pointer)?, is_finite))
            }
            Subject::Lifetime(entity) => {
                let alive = || {
                    self.value
                        .clone()
                        .unwrap_or_else(|| Reading::new(&Value::Bool(true), true))
                };
                world.contains(*entity).then(alive)
            }
            Subject::Place(entity) => world.contains(*entity).then(|| {
                let place = GlobalTransform::compute(world, *entity).translation;
                Reading::new(&place.to_array().into(), place.is_finite())
            }),
            Subject::Marks => None,
        }
    }

    pub(super) fn sample(&mut self, world: &World, frame: u64, system: &str) {
        let after = self.read(world);
        if after != self.value {
            self.changes.push(Change {
                frame,
                step: steps_of(world),
                system: system.into(),
                before: std::mem::replace(&mut self.value, after.clone()),
                after,
            });
        }
    }

    fn looks_between_systems(&self) -> bool {
        matches!(self.subject, Subject::Field { .. } | Subject::Lifetime(_))
    }
}

/// Who has written whatever is new at this point.
pub(super) fn writer(probe: Probe<'_>) -> Option<&str> {
    match probe {
        Probe::AfterSystem(name) => Some(name),
        Probe::AfterEdits => Some(Change::EDIT),
        Probe::BeforePipeline => Some(Change::ENGINE),
        _ => None,
    }
}

/// Has `tick` run `frame`, which has this number, with the samplers looking on.
pub(super) fn observe<R>(
    samplers: &mut Vec<Sampler>,
    engine: &mut Engine,
    frame: &Frame,
    number: u64,
    tick: impl FnOnce(&mut Engine) -> R,
) -> R {
    let taps = samplers.iter().any(|sampler| sampler.census.is_some());
    let probes = samplers.iter().any(Sampler::looks_between_systems);
    let shared = Rc::new(RefCell::new(take(samplers)));
    let inside = Rc::clone(&shared);
    let probe = probes.then(|| {
        engine.add_probe(move |world, probe| {
            let (Some(system), mut all) = (writer(probe), inside.borrow_mut()) else {
                return;
            };
            let looking = all
                .iter_mut()
                .filter(|sampler| sampler.looks_between_systems());
            looking.for_each(|sampler| sampler.sample(world, number, system));
        })
    });
    if taps {
        tap::switch(engine.world_mut(), true);
    }
    let outcome = tick(engine);
    probe.inspect(|probe| engine.remove_probe(*probe));
    *samplers = shared.take();
    for sampler in samplers {
        sampler.sample(engine.world(), number, Change::ENGINE);
        if let Some(census) = &mut sampler.census {
            census.mark(engine.world(), frame, number, &mut sampler.marks);
        }
    }
    if taps {
        tap::switch(engine.world_mut(), false);
    }
    outcome
}
