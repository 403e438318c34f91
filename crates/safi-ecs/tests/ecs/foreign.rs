//! A world that is also changed through flecs's C API.

#![allow(unsafe_code, clippy::undocumented_unsafe_blocks)]

use std::ffi::{CStr, CString};

use flecs_ecs_sys::*;
use proptest::prelude::*;
use safi_ecs::{Added, Changed, Entity, World};

use crate::changes::Watcher;
use crate::history::{self, Op, config, ops};
use crate::{Offset, Text, Total, assert_totals, propagate, world_with_offsets};

struct Mixed {
    world: Box<World>,
    raw: *mut ecs_world_t,
    offset: u64,
    /// A component that only C knows.
    score: u64,
    prefab: u64,
}

impl Mixed {
    fn new() -> Self {
        let mut world = world_with_offsets();
        let raw = world.raw().cast();
        world.watch_foreign_writes::<Offset>(Offset::eq);
        unsafe {
            let offset = world.export::<Offset>(c"Offset");
            let mut desc: ecs_component_desc_t = std::mem::zeroed();
            (desc.type_.size, desc.type_.alignment) = (8, 8);
            let score = ecs_component_init(raw, &desc);
            let [prefab, part] = [(); 2].map(|()| ecs_new_w_id(raw, EcsPrefab));
            let mixed = Self {
                world,
                raw,
                offset,
                score,
                prefab,
            };
            mixed.set(prefab, offset, 100);
            mixed.set(part, offset, 7);
            ecs_set_name(raw, part, c"part".as_ptr());
            mixed.child_of(part, prefab);
            mixed
        }
    }

    fn set(&self, id: u64, component: u64, value: i64) -> u64 {
        let id = if id == 0 {
            unsafe { ecs_new(self.raw) }
        } else {
            id
        };
        unsafe {
            ecs_set_id(
                self.raw,
                id,
                component,
                8,
                std::ptr::from_ref(&value).cast(),
            )
        };
        id
    }

    fn child_of(&self, child: u64, parent: u64) {
        unsafe { ecs_add_id(self.raw, child, ecs_make_pair(EcsChildOf, parent)) };
    }

    fn total(&mut self, id: u64) -> Option<i64> {
        self.world.sync_foreign();
        propagate(&mut self.world);
        Some(self.world.get::<Total>(self.world.handle_of(id)?)?.0)
    }

    /// Entities with a handle in query order, then those with only a score.
    fn ids(&self) -> Vec<u64> {
        let handles = self.world.read::<Entity>().into_iter();
        let mut ids: Vec<u64> = handles
            .map(|entity| self.world.flecs_id(entity).unwrap())
            .collect();
        let all = unsafe { ecs_get_entities(self.raw) };
        let mut rest =
            unsafe { std::slice::from_raw_parts(all.ids, all.alive_count as usize) }.to_vec();
        rest.retain(|&id| {
            id != self.score
                && unsafe { ecs_owns_id(self.raw, id, self.score) }
                && !ids.contains(&id)
        });
        rest.sort_unstable();
        ids.extend(rest);
        ids
    }

    fn apply(&mut self, (kind, x, y): Op) {
        let (raw, ids) = (self.raw, self.ids());
        let pick = |n: u8| ids.get(usize::from(n) % ids.len().max(1)).copied();
        let name = CString::new(format!("n{}", y % 3)).unwrap();
        unsafe {
            let unnamed = |id| ecs_get_name(raw, id).is_null();
            match (kind % 20, pick(x).zip(pick(y))) {
                (0, _) => _ = self.set(0, self.offset, y.into()),
                (1, _) => _ = self.set(0, self.score, y.into()),
                (2, _) => _ = self.set(self.score, self.score, y.into()),
                (3, _) => _ = ecs_new_w_id(raw, ecs_make_pair(EcsIsA, self.prefab)),
                (4, Some((id, _))) => ecs_delete(raw, id),
                (5, Some((id, _))) => _ = self.set(id, self.offset, y.into()),
                (6, Some((id, _))) => _ = self.set(id, self.score, y.into()),
                (7, Some((id, _))) => ecs_remove_id(raw, id, self.offset),
                (8, Some((id, _))) if unnamed(id) => _ = ecs_clone(raw, 0, id, true),
                (9, Some((id, _)))
                    if ecs_lookup_child(raw, ecs_get_parent(raw, id), name.as_ptr()) == 0 =>
                {
                    ecs_set_name(raw, id, name.as_ptr());
                }
                (10 | 11, Some((id, parent))) if unnamed(id) && id != parent => {
                    let (child, above) = (
                        self.world.adopt(id).unwrap(),
                        self.world.adopt(parent).unwrap(),
                    );
                    self.world.sync_foreign();
                    if !self.world.hierarchy().ancestors(above).any(|e| e == child) {
                        self.child_of(id, parent);
                    }
                }
                _ => history::apply(&mut self.world, (x, y, kind)),
            }
        }
        self.world.sync_foreign();
        propagate(&mut self.world);
        assert_totals(&self.world);
    }

    fn play(&mut self, ops: &[Op]) -> Vec<String> {
        let after = |&op: &Op| {
            self.apply(op);
            let describe = |id| unsafe {
                let name = ecs_get_name(self.raw, id)
                    .as_ref()
                    .map(|name| CStr::from_ptr(name));
                let score = ecs_get_id(self.raw, id, self.score).cast::<i64>().as_ref();
                let text = self
                    .world
                    .handle_of(id)
                    .and_then(|e| self.world.get::<Text>(e));
                (id, name, score, ecs_get_parent(self.raw, id), text)
            };
            let rows: Vec<_> = self
                .ids()
                .into_iter()
                .chain([self.score])
                .map(describe)
                .collect();
            format!("{} {rows:?}", self.world.checksum())
        };
        ops.iter().map(after).collect()
    }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn flecs_ids_and_c_components_rewind(past in ops(), abandoned in ops(), future in ops()) {
        let (mut rewound, mut fresh) = (Mixed::new(), Mixed::new());
        rewound.play(&past);
        fresh.play(&past);
        let early = rewound.world.snapshot();
        let expected = fresh.play(&future);
        rewound.play(&abandoned);
        rewound.world.restore(&early).unwrap();
        prop_assert_eq!(rewound.play(&future), expected);
        let late = rewound.world.snapshot();
        rewound.world.restore(&early).unwrap();
        rewound.world.restore(&late).unwrap();
        prop_assert_eq!(rewound.play(&past), fresh.play(&past));
    }
}

#[test]
fn child_of_and_bare_writes_reach_propagation() {
    let mut c = Mixed::new();
    let [top, middle, leaf] = [
        c.set(0, c.offset, 1),
        c.set(0, c.score, 0),
        c.set(0, c.offset, 10),
    ];
    c.child_of(middle, top);
    c.child_of(leaf, middle);
    assert_eq!(c.total(leaf), Some(11));
    c.world.begin_diff::<Offset>();
    unsafe { *ecs_get_mut_id(c.raw, top, c.offset).cast() = 5i64 };
    assert_eq!(c.total(leaf), Some(15));
    let mut moves = Vec::new();
    c.world
        .end_diff::<Offset>(|_, old, new| moves.push((old.0, new.0)));
    assert_eq!(moves, [(1, 5)]);
    unsafe { ecs_remove_id(c.raw, top, c.offset) };
    assert_eq!((c.total(leaf), c.total(top)), (Some(10), None));
}

#[test]
fn deletion_follows_parents_set_from_either_side() {
    let mut c = Mixed::new();
    let [parent, leaver] = [1, 2].map(|n| c.set(0, c.offset, n));
    c.child_of(leaver, parent);
    c.world.sync_foreign();
    let [parent_handle, leaver] = [parent, leaver].map(|id| c.world.handle_of(id).unwrap());
    let joiner = c.world.spawn(());
    c.world.set_parent(joiner, parent_handle).unwrap();
    c.world.set_parent(leaver, None).unwrap();
    unsafe { ecs_delete(c.raw, parent) };
    c.world.sync_foreign();
    assert_eq!(c.world.entities().collect::<Vec<_>>(), [leaver]);
}

#[test]
fn an_entity_whose_id_machinery_took_comes_back_under_another() {
    let mut c = Mixed::new();
    let [parent, child] = [1, 2].map(|n| c.set(0, c.offset, n));
    c.child_of(child, parent);
    c.world.sync_foreign();
    let (before, checksum) = (c.world.snapshot(), c.world.checksum());
    let handle = c.world.handle_of(parent).unwrap();
    unsafe {
        ecs_delete(c.raw, parent);
        let phase = ecs_new_w_id(c.raw, EcsPhase);
        assert_eq!(phase as u32, parent as u32);
        c.world.restore(&before).unwrap();
        assert!(ecs_is_alive(c.raw, phase));
        assert_eq!(c.world.flecs_id(handle), Some(ecs_get_parent(c.raw, child)));
    }
    assert_eq!((c.world.checksum(), c.total(child)), (checksum, Some(3)));
}

#[test]
fn filters_see_each_change_from_either_side_once() {
    let mut c = Mixed::new();
    let (entity, other) = (c.world.spawn(Text::default()), c.world.spawn(Offset(1)));
    let mut watchers = [
        Watcher::of::<Added<Offset>>(&mut c.world),
        Watcher::of::<Changed<Offset>>(&mut c.world),
        Watcher::of_removed::<Offset>(&mut c.world),
    ];
    let mut look = |c: &mut Mixed, syncs: bool| {
        if syncs {
            c.world.sync_foreign();
        }
        watchers.each_mut().map(|one| one.look(&mut c.world))
    };
    look(&mut c, true);
    c.world.insert(entity, Offset(2)).unwrap();
    assert_eq!(look(&mut c, false), [vec![entity], vec![entity], vec![]]);
    assert_eq!(look(&mut c, true), [[], [], []]);

    let id = c.world.flecs_id(other).unwrap();
    unsafe { *ecs_get_mut_id(c.raw, id, c.offset).cast() = 5i64 };
    assert_eq!(look(&mut c, true), [vec![], vec![other], vec![]]);
    unsafe { ecs_remove_id(c.raw, id, c.offset) };
    assert_eq!(look(&mut c, true), [vec![], vec![], vec![other]]);
    c.set(id, c.offset, 5);
    assert_eq!(look(&mut c, true), [vec![other], vec![other], vec![]]);
    unsafe { ecs_delete(c.raw, id) };
    assert_eq!(look(&mut c, true), [vec![], vec![], vec![other]]);
}
