//! What happened in a frame, in words.

use std::collections::HashMap;

use safi_core::ecs::{Entity, World};
use safi_core::{Edit, Frame, InputEvent, PlayerInput, display_name, tap};
use serde::{Deserialize, Serialize};

use crate::timeline::steps_of;

/// A mark lists this many things, and counts the rest.
const MAX_LISTED: usize = 6;
/// So many names are remembered for when their entities are gone.
const MAX_NAMES: usize = 2_000;

/// What a [`Mark`] stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub enum MarkKind {
    /// Keys or buttons went down, or a player came or went.
    Input,
    /// A tool changed the world or the mode.
    Edit,
    /// Colliders met or parted.
    Contact,
    /// Any other events were sent.
    Event,
    /// Entities were spawned or despawned.
    Spawn,
}

/// All of one kind that happened in one frame.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mark {
    /// The frame, counted as [`Seek::Frame`](crate::Seek::Frame) is.
    pub frame: u64,
    /// How many fixed steps had run by its end.
    pub step: u64,
    /// What kind.
    pub kind: MarkKind,
    /// A line for each of the first six, such as `Space` or `Player touches Floor`.
    pub text: String,
}

#[derive(Default)]
struct Lines(Vec<String>, usize);

impl Lines {
    fn add(&mut self, line: impl FnOnce() -> String) {
        match self.0.len() < MAX_LISTED {
            true => self.0.push(line()),
            false => self.1 += 1,
        }
    }
}

/// The entities that there were at the end of the last frame.
pub(super) struct Census {
    /// By index.
    living: Vec<Entity>,
    names: HashMap<Entity, String>,
}

impl Census {
    pub(super) fn new(world: &World) -> Self {
        let mut census = Self {
            living: Vec::new(),
            names: HashMap::new(),
        };
        census.take(world, &mut Lines::default());
        census
    }

    fn take(&mut self, world: &World, lines: &mut Lines) {
        let gone = self
            .living
            .iter_mut()
            .filter(|own| **own != Entity::NONE && !world.contains(**own));
        for entity in gone.map(|own| std::mem::replace(own, Entity::NONE)) {
            let name = self.names.remove(&entity);
            lines.add(|| {
                format!(
                    "{} is despawned",
                    name.unwrap_or_else(|| format!("entity {entity}"))
                )
            });
        }
        for entity in world.entities() {
            self.living
                .resize(self.living.len().max(entity.index() + 1), Entity::NONE);
            if std::mem::replace(&mut self.living[entity.index()], entity) != entity {
                let name =
                    || display_name(world, entity).unwrap_or_else(|| format!("entity {entity}"));
                lines.add(|| format!("{} is spawned", name()));
                if self.names.len() < MAX_NAMES {
                    self.names.insert(entity, name());
                }
            }
        }
    }

    /// Adds the marks of a frame that has just run.
    pub(super) fn mark(
        &mut self,
        world: &World,
        frame: &Frame,
        number: u64,
        marks: &mut Vec<Mark>,
    ) {
        let [mut input, mut edits, mut contacts, mut events, mut spawns] = Default::default();
        let lines = |lines: &mut Lines, all: &mut dyn Iterator<Item = String>| {
            all.for_each(|one| lines.add(|| one))
        };
        lines(
            &mut input,
            &mut frame.input.iter().filter_map(describe_input),
        );
        lines(
            &mut edits,
            &mut frame.edits.iter().filter_map(describe_edit),
        );
        // Only contacts describe themselves.
        tap::drain(world, &mut |name, description| match description {
            Some(text) => Lines::add(&mut contacts, || text),
            None => Lines::add(&mut events, || name.to_owned()),
        });
        self.take(world, &mut spawns);
        let all = [
            (MarkKind::Input, input),
            (MarkKind::Edit, edits),
            (MarkKind::Contact, contacts),
            (MarkKind::Event, events),
            (MarkKind::Spawn, spawns),
        ];
        for (kind, Lines(mut lines, more)) in all.into_iter().filter(|own| !own.1.0.is_empty()) {
            lines.extend((more > 0).then(|| format!("and {more} more")));
            marks.push(Mark {
                frame: number,
                step: steps_of(world),
                kind,
                text: lines.join("\n"),
            });
        }
    }
}

fn describe_input(event: &InputEvent) -> Option<String> {
    match event {
        InputEvent::Down(button) => Some(button.to_string()),
        InputEvent::Player(player, PlayerInput::Joined) => Some(format!("player {player} joins")),
        InputEvent::Player(player, PlayerInput::Left) => Some(format!("player {player} leaves")),
        _ => None,
    }
}

fn describe_edit(edit: &Edit) -> Option<String> {
    Some(match edit {
        Edit::SetMode(mode) => mode.to_string(),
        Edit::Step => "Step".to_owned(),
        Edit::SetScale(scale) => format!("Speed {scale}"),
        Edit::SetComponent { component, .. } => format!("Set {component}"),
        Edit::SetField {
            component, pointer, ..
        } => format!("Set {component}{}", pointer.replace('/', ".")),
        Edit::RemoveComponent { component, .. } => format!("Remove {component}"),
        Edit::Despawn(entity) => format!("Despawn entity {entity}"),
        Edit::SetParent { child, .. } => format!("Set the parent of entity {child}"),
        Edit::EnableSystem { name, on } => {
            format!("Switch {name} {}", if *on { "on" } else { "off" })
        }
        Edit::Load(save) | Edit::Restore(save) => format!("Load {}", save.name()),
        Edit::Custom { kind, .. } if kind == "safi/scene" => "A change to the scene".to_owned(),
        // The rest of Safi's own are loads and the like, which nobody did.
        Edit::Custom { kind, .. } if !kind.starts_with("safi/") => kind.clone(),
        _ => return None,
    })
}
