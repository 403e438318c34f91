//! Parents and children.
//!
//! These are links beside the tables, not flecs's `ChildOf`, which makes a table for each parent.

use std::iter::successors;

use crate::entities::Entities;
use crate::links::{Links, MAX_DEPTH, NONE, UNLINKED, links_of, next_below};
use crate::{Entity, Error, World};

/// Who is whose parent. It is also a system parameter.
#[derive(Clone, Copy)]
pub struct Hierarchy<'w> {
    links: &'w [Links],
    entities: &'w Entities,
}

// SAFETY: it reads only links and slots, which change only through `&mut World`.
unsafe impl Send for Hierarchy<'_> {}
// SAFETY: as above.
unsafe impl Sync for Hierarchy<'_> {}

impl<'w> Hierarchy<'w> {
    #[inline]
    fn links(self, entity: Entity) -> &'w Links {
        match self.links.get(entity.index()) {
            Some(links) if self.entities.at(entity.index) == Some(entity) => links,
            _ => &UNLINKED,
        }
    }

    /// The entity's parent.
    #[inline]
    pub fn parent(self, entity: Entity) -> Option<Entity> {
        self.entities.at(self.links(entity).parent)
    }

    /// Its parent, grandparent and so on.
    pub fn ancestors(self, entity: Entity) -> impl Iterator<Item = Entity> + use<'w> {
        successors(self.parent(entity), move |&below| self.parent(below))
    }

    /// Its children, in the order in which they were attached.
    pub fn children(self, entity: Entity) -> impl Iterator<Item = Entity> + use<'w> {
        let first = self.entities.at(self.links(entity).first_child);
        successors(first, move |child| {
            self.entities.at(self.links[child.index()].next)
        })
    }

    /// Everything below it, each parent before its children.
    pub fn descendants(self, entity: Entity) -> impl Iterator<Item = Entity> + use<'w> {
        let first = self.entities.at(self.links(entity).first_child);
        successors(first, move |last| {
            self.entities
                .at(next_below(self.links, entity.index, last.index)?)
        })
    }

    /// How many ancestors it has.
    pub fn depth(self, entity: Entity) -> usize {
        self.links(entity).depth as usize
    }
}

impl World {
    /// Who is whose parent.
    #[inline]
    pub fn hierarchy(&self) -> Hierarchy<'_> {
        Hierarchy {
            links: &self.links,
            entities: &self.entities,
        }
    }

    /// Makes `child` the last child of `parent`, or a root. Its components stay as they are, so its
    /// transform now counts from the new parent.
    pub fn set_parent(
        &mut self,
        child: Entity,
        parent: impl Into<Option<Entity>>,
    ) -> Result<(), Error> {
        let parent = parent.into();
        self.relink(child, parent)?;
        if self.foreign {
            self.move_child_of(child, parent);
        }
        Ok(())
    }

    pub(crate) fn relink(&mut self, child: Entity, parent: Option<Entity>) -> Result<(), Error> {
        if let Some(dead) = [Some(child), parent]
            .into_iter()
            .flatten()
            .find(|&e| !self.contains(e))
        {
            return Err(Error::NoEntity(dead));
        }
        let hierarchy = self.hierarchy();
        let depth = parent.map_or(0, |parent| hierarchy.depth(parent) + 1);
        let mut deepest = 0;
        for below in [child].into_iter().chain(hierarchy.descendants(child)) {
            if Some(below) == parent {
                return Err(Error::ParentCycle {
                    child,
                    parent: below,
                });
            }
            deepest = deepest.max(hierarchy.depth(below));
        }
        if depth + deepest - hierarchy.depth(child) >= MAX_DEPTH {
            return Err(Error::TooDeep(child));
        }

        self.unlink(child.index);
        if let Some(parent) = parent {
            self.link(child.index, parent.index);
        }
        let mut next = Some(child.index).filter(|_| child.index() < self.links.len());
        while let Some(index) = next {
            let above = self.links.get(self.links[index as usize].parent as usize);
            self.links[index as usize].depth = above.map_or(0, |above| above.depth + 1);
            self.mark_links([index]);
            next = next_below(&self.links, child.index, index);
        }
        self.mark(&self.logs.parents, child.index());
        self.registry
            .logs()
            .for_each(|log| log.note_new(child.index()));
        self.structure_revision += 1;
        Ok(())
    }

    fn link(&mut self, child: u32, parent: u32) {
        let needed = child.max(parent) as usize + 1;
        if self.links.len() < needed {
            self.links.resize(needed, UNLINKED);
        }
        let previous = std::mem::replace(&mut self.links[parent as usize].last_child, child);
        match previous {
            NONE => self.links[parent as usize].first_child = child,
            _ => self.links[previous as usize].next = child,
        }
        self.links[child as usize] = Links {
            parent,
            previous,
            ..self.links[child as usize]
        };
        self.mark_links([child, parent, previous]);
    }

    fn mark_links<const N: usize>(&self, indices: [u32; N]) {
        for index in indices.into_iter().filter(|&index| index != NONE) {
            self.mark(&self.logs.links, index as usize);
        }
    }

    /// Takes an entity from its parent. Its descendants' depths are the caller's to mend.
    pub(crate) fn unlink(&mut self, index: u32) {
        let links @ Links {
            parent,
            previous,
            next,
            ..
        } = *links_of(&self.links, index);
        if parent == NONE {
            return;
        }
        match previous {
            NONE => self.links[parent as usize].first_child = next,
            _ => self.links[previous as usize].next = next,
        }
        match next {
            NONE => self.links[parent as usize].last_child = previous,
            _ => self.links[next as usize].previous = previous,
        }
        self.links[index as usize] = Links {
            parent: NONE,
            previous: NONE,
            next: NONE,
            depth: 0,
            ..links
        };
        self.mark_links([index, parent, previous, next]);
        self.mark(&self.logs.parents, index as usize);
    }
}
