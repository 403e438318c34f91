//! Where a replay left its recording.

use std::collections::BTreeSet;
use std::fmt;
use std::path::PathBuf;

use safi_core::ecs::{Checksum, Entity, Owner};
use serde_json::Value;

use super::check::{Check, Part};

const MAX_DIFFERENCES: usize = 10;
const MAX_VALUE_CHARS: usize = 200;

/// The first moment at which a replay differs from its recording.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Divergence {
    /// The recording.
    pub path: PathBuf,
    /// The frame, counted from the recording's first.
    pub frame: u64,
    /// How many fixed steps the recorded run had made by then.
    pub step: u64,
    /// The components that differ. `(entities)` stands for entities' handles, order and parents.
    pub components: Vec<String>,
    /// The first ten values that differ, if the recording holds state.
    pub differences: Vec<Difference>,
    /// Likely causes: a system's failure, another build, a changed asset.
    pub notes: Vec<String>,
    pub(super) has_state: bool,
}

/// One value that a replay got wrong.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Difference {
    /// The entity, or the world for a singleton.
    pub owner: Owner,
    /// The entity's `Name`.
    pub name: Option<String>,
    /// The component.
    pub component: String,
    /// The way to the field, such as `.position[1]`. Empty for the whole component.
    pub field: String,
    /// The recorded value as JSON, or `None` if there was none.
    pub recorded: Option<String>,
    /// The replayed value as JSON, or `None` if there is none.
    pub replayed: Option<String>,
}

impl Divergence {
    pub(crate) fn between(recorded: &Check, replayed: &Check, has_state: bool) -> Self {
        let mut found = Self {
            step: recorded.steps,
            has_state,
            ..Self::default()
        };
        let absent = Part::default();
        let names: BTreeSet<_> = (recorded.parts.iter().chain(&replayed.parts))
            .map(|part| &part.name)
            .collect();
        for name in names {
            let [old, new] = [recorded, replayed].map(|check| check.part(name).unwrap_or(&absent));
            let before = found.differences.len();
            let owners: BTreeSet<_> = old.values.keys().chain(new.values.keys()).collect();
            for &entity in owners.into_iter().filter(|_| has_state) {
                let [old, new] = [old, new].map(|part| part.values.get(&entity));
                if old != new && found.differences.len() < MAX_DIFFERENCES {
                    let whole = Difference {
                        owner: if entity == Entity::NONE {
                            Owner::World
                        } else {
                            entity.into()
                        },
                        name: name_of(recorded, entity).or_else(|| name_of(replayed, entity)),
                        component: name.clone(),
                        field: String::new(),
                        recorded: None,
                        replayed: None,
                    };
                    let parse = |json: &String| {
                        serde_json::from_str(json).unwrap_or_else(|_| Value::String(json.clone()))
                    };
                    found.compare(whole, old.map(parse).as_ref(), new.map(parse).as_ref());
                }
            }
            if (&old.name, old.hash) == (&new.name, new.hash) {
                // The component has gained a field since, and that is at its default.
                let later = found.differences.split_off(before).into_iter();
                found
                    .differences
                    .extend(later.filter(|one| one.recorded.is_some()));
            }
            if (&old.name, old.hash) != (&new.name, new.hash) || found.differences.len() > before {
                found.components.push(name.clone());
            }
        }
        found
    }

    /// A line for each difference, with these names for the two sides. With none, the components.
    pub(crate) fn lines(&self, sides: [&str; 2]) -> Vec<String> {
        let line = |one: &Difference| fmt::from_fn(|f| one.write(f, sides)).to_string();
        match self.differences.is_empty() {
            true => self.components.iter().map(|name| brief(name)).collect(),
            false => self.differences.iter().map(line).collect(),
        }
    }

    /// The file, the moment and the components, on one line.
    pub(super) fn headline(&self) -> String {
        let (path, Self { frame, step, .. }) = (self.path.display(), self);
        let moment = format!("{path}: the replay differs at frame {frame}, step {step}");
        let names: Vec<_> = self.components.iter().map(|name| brief(name)).collect();
        match names.is_empty() {
            true => moment,
            false => format!("{moment} in {}", names.join(", ")),
        }
    }

    /// Recurses no deeper than the 128 levels that the JSON parser allows.
    fn compare(&mut self, at: Difference, old: Option<&Value>, new: Option<&Value>) {
        if self.differences.len() == MAX_DIFFERENCES {
            return;
        }
        let within = |step: String| Difference {
            field: format!("{}{step}", at.field),
            ..at.clone()
        };
        match (old, new) {
            (Some(Value::Object(old)), Some(Value::Object(new))) => {
                for key in old
                    .keys()
                    .chain(new.keys().filter(|key| !old.contains_key(*key)))
                {
                    self.compare(within(format!(".{key}")), old.get(key), new.get(key));
                }
            }
            (Some(Value::Array(old)), Some(Value::Array(new))) => {
                for index in 0..old.len().max(new.len()) {
                    self.compare(within(format!("[{index}]")), old.get(index), new.get(index));
                }
            }
            _ => {
                // As text, so that 0.0 and -0.0 differ.
                let (recorded, replayed) = (old.map(Value::to_string), new.map(Value::to_string));
                if recorded != replayed {
                    self.differences.push(Difference {
                        recorded,
                        replayed,
                        ..at
                    });
                }
            }
        }
    }
}

fn name_of(check: &Check, entity: Entity) -> Option<String> {
    serde_json::from_str(check.part("Name")?.values.get(&entity)?).ok()
}

impl fmt::Display for Divergence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.headline())?;
        for difference in &self.differences {
            write!(f, "\n  {difference}")?;
        }
        if self
            .components
            .iter()
            .any(|name| name == Checksum::ENTITIES)
        {
            write!(
                f,
                "\n  note: (entities) is which entities exist, their order and their parents"
            )?;
        }
        for note in &self.notes {
            write!(f, "\n  note: {note}")?;
        }
        if !self.has_state {
            write!(
                f,
                "\n  note: record with --record-state to see the entity and the field"
            )?;
        }
        Ok(())
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(f, ["recorded", "replayed"])
    }
}

impl Difference {
    fn write(&self, f: &mut fmt::Formatter<'_>, [first, second]: [&str; 2]) -> fmt::Result {
        match (self.owner, &self.name) {
            (Owner::Entity(entity), Some(name)) => {
                write!(f, "entity {entity} \"{}\"", brief(name))?
            }
            (Owner::Entity(entity), None) => write!(f, "entity {entity}")?,
            (Owner::World, _) => write!(f, "singleton")?,
        }
        let [recorded, replayed] = [&self.recorded, &self.replayed]
            .map(|value| brief(value.as_deref().unwrap_or("nothing")));
        let (component, field) = (brief(&self.component), brief(&self.field));
        write!(
            f,
            ", {component}{field}: {first} {recorded}, {second} {replayed}"
        )
    }
}

/// Text from a file, fit for one line of a terminal.
fn brief(text: &str) -> String {
    let shown = text.chars().take(MAX_VALUE_CHARS);
    let mut line: String = shown
        .map(|c| {
            if c.is_control() {
                char::REPLACEMENT_CHARACTER
            } else {
                c
            }
        })
        .collect();
    line.extend(text.chars().nth(MAX_VALUE_CHARS).map(|_| '…'));
    line
}
