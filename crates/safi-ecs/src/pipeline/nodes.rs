//! The flecs entities that stand for phases and systems.

use std::ffi::CString;
use std::iter::successors;

use flecs_ecs_sys as sys;

use crate::World;
use crate::raw_table::slice_or_empty;

/// A phase, a system or a pipeline. Methods given a deleted one do nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Node(pub(super) u64);

impl Node {
    /// Its flecs entity id.
    pub fn to_bits(self) -> u64 {
        self.0
    }

    /// The node with this flecs entity id.
    ///
    /// # Safety
    /// While the entity lives it must be a phase, system or pipeline, or else be foreign code's own.
    pub unsafe fn from_bits(id: u64) -> Self {
        Self(id)
    }
}

/// The phases that flecs defines, under flecs's names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum BuiltinPhase {
    OnStart,
    PreFrame,
    OnLoad,
    PostLoad,
    PreUpdate,
    OnUpdate,
    OnValidate,
    PostUpdate,
    PreStore,
    OnStore,
    PostFrame,
}

impl World {
    /// One of flecs's own phases.
    pub fn builtin_phase(&self, phase: BuiltinPhase) -> Node {
        // SAFETY: these are constants.
        Node(unsafe {
            match phase {
                BuiltinPhase::OnStart => sys::EcsOnStart,
                BuiltinPhase::PreFrame => sys::EcsPreFrame,
                BuiltinPhase::OnLoad => sys::EcsOnLoad,
                BuiltinPhase::PostLoad => sys::EcsPostLoad,
                BuiltinPhase::PreUpdate => sys::EcsPreUpdate,
                BuiltinPhase::OnUpdate => sys::EcsOnUpdate,
                BuiltinPhase::OnValidate => sys::EcsOnValidate,
                BuiltinPhase::PostUpdate => sys::EcsPostUpdate,
                BuiltinPhase::PreStore => sys::EcsPreStore,
                BuiltinPhase::OnStore => sys::EcsOnStore,
                BuiltinPhase::PostFrame => sys::EcsPostFrame,
            }
        })
    }

    /// Makes an entity with this name, or a numbered form of it if the name is taken.
    pub(super) fn create_node(&mut self, name: &str) -> Node {
        // flecs reads dots and angle brackets as paths, and a leading `#` as an id.
        let plain: String = name
            .chars()
            .take(crate::limits::MAX_NAME_CHARS)
            .map(|c| if c.is_alphanumeric() { c } else { '_' })
            .collect();
        // SAFETY: the world is alive, and the name is checked to be free before it is set.
        unsafe {
            let entity = self.create_own();
            let free = [plain.clone(), format!("{plain}_{entity}")]
                .into_iter()
                .filter_map(|name| CString::new(name).ok())
                .find(|name| sys::ecs_lookup(self.raw, name.as_ptr()) == 0);
            if let Some(free) = free.filter(|_| !name.is_empty()) {
                sys::ecs_set_name(self.raw, entity, free.as_ptr());
            }
            Node(entity)
        }
    }

    fn depend(&mut self, node: Node, on: Node) {
        // SAFETY: both are alive, and `node` is new, so there is no cycle.
        unsafe {
            if self.node_exists(on) && node != on {
                sys::ecs_add_id(
                    self.raw,
                    node.0,
                    sys::ecs_make_pair(sys::EcsDependsOn, on.0),
                );
            }
        }
    }

    /// Creates a phase, chained to `parent` if there is one.
    pub fn create_phase(&mut self, name: &str, parent: Option<Node>) -> Node {
        let phase = self.create_node(name);
        // SAFETY: the entity is new.
        unsafe { sys::ecs_add_id(self.raw, phase.0, sys::EcsPhase) };
        if let Some(parent) = parent {
            self.depend(phase, parent);
        }
        phase
    }

    /// Creates the entity that stands for a Rust system. Its name gets the prefix `safi_`, to leave
    /// the plain one to foreign code.
    pub fn create_system_node(&mut self, name: &str, phase: Node) -> Node {
        let node = self.create_node(&format!("safi_{name}"));
        self.depend(node, phase);
        node
    }

    /// Whether it has not been deleted.
    pub fn node_exists(&self, node: Node) -> bool {
        // SAFETY: any id but zero may be asked about.
        node.0 != 0 && unsafe { sys::ecs_is_alive(self.raw, node.0) }
    }

    /// Its name in flecs, or its id.
    pub fn node_name(&self, node: Node) -> String {
        self.flecs_name(node.0)
    }

    /// What it depends on.
    pub fn node_dependencies(&self, node: Node) -> impl Iterator<Item = Node> {
        let count = if self.node_exists(node) { i32::MAX } else { 0 };
        (0..count)
            .map(move |nth| {
                // SAFETY: the entity is alive.
                Node(unsafe { sys::ecs_get_target(self.raw, node.0, sys::EcsDependsOn, nth) })
            })
            .take_while(|target| target.0 != 0)
    }

    /// A number that is lower for a system or phase that was created earlier.
    pub fn node_birth(&self, node: Node) -> u64 {
        self.graph.creation_order.get(&node.0).copied().unwrap_or(0)
    }

    /// Whether it exists, and neither it nor a module above it is disabled.
    pub fn is_node_enabled(&self, node: Node) -> bool {
        // SAFETY: the entity is alive, and so are its parents.
        self.node_exists(node)
            && unsafe {
                successors(Some(node.0), |&id| {
                    Some(sys::ecs_get_parent(self.raw, id)).filter(|&parent| parent != 0)
                })
                .all(|id| !sys::ecs_has_id(self.raw, id, sys::EcsDisabled))
            }
    }

    /// Enables or disables a system or a phase.
    pub fn set_node_enabled(&mut self, node: Node, enabled: bool) {
        if self.node_exists(node) && self.graph.creation_order.contains_key(&node.0) {
            // SAFETY: the entity is alive.
            unsafe { sys::ecs_enable(self.raw, node.0, enabled) };
        }
    }

    pub(super) fn system_data(&self, node: Node) -> Option<*mut sys::ecs_system_t> {
        // SAFETY: the entity is alive.
        let system = self
            .node_exists(node)
            .then(|| unsafe { sys::ecs_system_get(self.raw, node.0) })?;
        (!system.is_null()).then_some(system.cast_mut())
    }

    /// Every foreign system that depends on something, disabled or not, oldest first.
    pub fn foreign_systems(&self) -> Vec<Node> {
        let known = self.graph.creation_order.keys().map(|&id| Node(id));
        let mut systems: Vec<Node> = known
            .filter(|&node| {
                self.system_data(node).is_some() && self.node_dependencies(node).next().is_some()
            })
            .collect();
        systems.sort_unstable_by_key(|&node| self.node_birth(node));
        systems
    }

    /// Switches the timing of foreign systems.
    pub fn time_foreign_systems(&mut self, on: bool) {
        // SAFETY: the world is alive.
        unsafe { sys::ecs_measure_system_time(self.raw, on) };
    }

    /// The seconds that a foreign system has run since the last call.
    pub fn take_foreign_time(&mut self, system: Node) -> f32 {
        // SAFETY: it is a living system.
        self.system_data(system).map_or(0.0, |system| unsafe {
            std::mem::take(&mut (*system).time_spent)
        })
    }

    /// Whether a system or phase has been created, deleted, moved or switched since the last call.
    #[inline]
    pub fn take_nodes_changed(&mut self) -> bool {
        std::mem::take(&mut self.graph.changed)
    }

    pub(super) fn watch_nodes(&mut self) {
        // SAFETY: these are constants.
        let (ids, disabled, events) = unsafe {
            let depends = sys::ecs_make_pair(sys::EcsDependsOn, sys::EcsWildcard);
            (
                [sys::EcsSystem, sys::EcsPhase, depends],
                sys::EcsDisabled,
                [sys::EcsOnAdd, sys::EcsOnRemove],
            )
        };
        ids.into_iter()
            .for_each(|id| self.observe(id, &events, on_node_event));
        self.observe(disabled, &events, on_switch);
    }
}

unsafe extern "C-unwind" fn on_node_event(iter: *mut sys::ecs_iter_t) {
    // SAFETY: flecs passes a valid iterator, and whoever changed the entity waits for it.
    unsafe {
        let iter = &*iter;
        let Some(world) = World::from_raw(iter.real_world.cast()) else {
            return;
        };
        let graph = &mut world.graph;
        graph.changed = true;
        for &id in slice_or_empty(iter.entities, iter.count as usize) {
            if iter.event == sys::EcsOnAdd {
                graph.created_so_far += 1;
                graph
                    .creation_order
                    .entry(id)
                    .or_insert(graph.created_so_far);
            } else if iter.event_id == sys::EcsSystem {
                graph.creation_order.remove(&id);
                graph
                    .pipelines
                    .iter_mut()
                    .for_each(|pipeline| pipeline.members.retain(|member| member.0 != id));
            }
        }
    }
}

unsafe extern "C-unwind" fn on_switch(iter: *mut sys::ecs_iter_t) {
    // SAFETY: as in `on_node_event`.
    unsafe {
        let iter = &*iter;
        let Some(world) = World::from_raw(iter.real_world.cast()) else {
            return;
        };
        // Games disable ordinary entities all the time, which must not cost a new plan.
        world.graph.changed |= slice_or_empty(iter.entities, iter.count as usize)
            .iter()
            .any(|id| {
                world.graph.creation_order.contains_key(id)
                    || sys::ecs_has_id(world.raw, *id, sys::EcsModule)
                    || sys::ecs_has_id(world.raw, *id, sys::EcsPhase)
            });
    }
}
