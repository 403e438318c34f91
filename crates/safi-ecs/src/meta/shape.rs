//! Where a foreign type's fields are, read from flecs's reflection.

use std::collections::BTreeSet;
use std::ffi::{CStr, c_char};
use std::mem::offset_of;
use std::sync::{Mutex, PoisonError};

use flecs_ecs_sys as sys;

use super::scalar::{Integer, Kind, Scalar};
use crate::json::pointer_to;
use crate::raw_table::slice_or_empty;

/// How a type's fields nest.
pub(super) enum Node {
    /// An index into [`Shape::leaves`].
    Leaf(usize),
    List(Vec<Node>),
    Struct(Vec<(&'static str, Node)>),
}

pub(super) struct Leaf {
    /// Its JSON pointer in the whole, by which a later build finds it in a save.
    pub(super) pointer: String,
    offset: usize,
    pub(super) kind: Kind,
}

/// A foreign type. Its values are lists of one [`Scalar`] for each leaf.
pub(crate) struct Shape {
    pub(super) root: Node,
    pub(super) leaves: Vec<Leaf>,
    /// Why the leaves are not all of a value.
    pub(crate) obstacle: Option<String>,
}

struct Builder {
    world: *mut sys::ecs_world_t,
    leaves: Vec<Leaf>,
    obstacle: Option<String>,
}

impl Shape {
    /// `None` if the type has no description.
    ///
    /// # Safety
    /// The world and `component` must be alive, and a description must be true of its type.
    pub(crate) unsafe fn of(world: *mut sys::ecs_world_t, component: u64) -> Option<Self> {
        let mut builder = Builder {
            world,
            leaves: Vec::new(),
            obstacle: None,
        };
        // SAFETY: the caller vouches for both.
        let (root, info) = unsafe {
            if let Some(fields) = timer_fields(component) {
                let field = |(name, offset, kind)| {
                    (name, builder.leaf(&pointer_to("", name), offset, kind))
                };
                let root = Node::Struct(fields.into_iter().map(field).collect());
                return Some(builder.finish(root));
            }
            builder.get::<sys::EcsType>(component, sys::FLECS_IDEcsTypeID_)?;
            let info = sys::ecs_get_type_info(world, component).as_ref()?;
            (builder.node(component, "", 0), info)
        };
        // Only padding may lie between fields, and that is always less than the alignment.
        let mut spans: Vec<_> = (builder.leaves.iter())
            .map(|leaf| (leaf.offset, leaf.offset + leaf.kind.size()))
            .collect();
        spans.sort_unstable();
        let (size, mut end) = (info.size as usize, 0);
        for (start, next_end) in spans.into_iter().chain([(size, size)]) {
            if start < end {
                return None;
            } else if start - end >= info.alignment as usize {
                builder.note("its description leaves out some of its fields".to_owned());
            }
            end = next_end;
        }
        Some(builder.finish(root.unwrap_or(Node::Struct(Vec::new()))))
    }

    /// The JSON pointer of each leaf.
    pub(crate) fn pointers(&self) -> impl Iterator<Item = &str> {
        self.leaves.iter().map(|leaf| leaf.pointer.as_str())
    }

    /// A value as the leaf with this index has it.
    pub(crate) fn fit(&self, leaf: usize, value: Scalar) -> Result<Scalar, String> {
        let Leaf { pointer, kind, .. } = &self.leaves[leaf];
        kind.fit(value).map_err(|cause| in_field(pointer, &cause))
    }

    /// # Safety
    /// `value` must be one of this type, until the iterator ends.
    pub(crate) unsafe fn read(&self, value: *const u8) -> impl Iterator<Item = Scalar> {
        // SAFETY: each leaf lies inside the value.
        (self.leaves.iter()).map(move |leaf| unsafe { leaf.kind.read(value.add(leaf.offset)) })
    }

    /// Stores a scalar that [fits](Self::fit) the leaf with this index.
    ///
    /// # Safety
    /// `value` must be a constructed one of this type, and `owns_text` true of that type.
    pub(crate) unsafe fn write(&self, value: *mut u8, leaf: usize, new: &Scalar, owns_text: bool) {
        let leaf = &self.leaves[leaf];
        // SAFETY: the leaf lies inside the value.
        unsafe { leaf.kind.write(value.add(leaf.offset), new, owns_text) };
    }
}

pub(super) fn in_field(pointer: &str, cause: &str) -> String {
    match pointer.strip_prefix('/') {
        Some(name) => format!("its field `{name}`: {cause}"),
        None => cause.to_owned(),
    }
}

impl Builder {
    fn finish(self, root: Node) -> Shape {
        Shape {
            root,
            leaves: self.leaves,
            obstacle: self.obstacle,
        }
    }

    fn note(&mut self, obstacle: String) {
        self.obstacle.get_or_insert(obstacle);
    }

    fn leaf(&mut self, pointer: &str, offset: usize, kind: Kind) -> Node {
        let pointer = pointer.to_owned();
        self.leaves.push(Leaf {
            pointer,
            offset,
            kind,
        });
        Node::Leaf(self.leaves.len() - 1)
    }

    /// # Safety
    /// `component` must be the id of `T`, and the world must not change while the result is in use.
    unsafe fn get<'a, T>(&self, entity: u64, component: u64) -> Option<&'a T> {
        // SAFETY: the entity is checked to be alive.
        unsafe {
            let is_alive = entity != 0 && sys::ecs_is_alive(self.world, entity);
            is_alive.then(|| {
                sys::ecs_get_id(self.world, entity, component)
                    .cast::<T>()
                    .as_ref()
            })?
        }
    }

    /// `None` for what Safi cannot read.
    fn node(&mut self, of: u64, pointer: &str, offset: usize) -> Option<Node> {
        // SAFETY: each id is that of the type beside it, and nothing here changes the world.
        unsafe {
            if let Some(kind) = self.kind(of) {
                return Some(self.leaf(pointer, offset, kind));
            } else if let Some(array) = self.get::<sys::EcsArray>(of, sys::FLECS_IDEcsArrayID_) {
                return self.list(array.type_, array.count, pointer, offset);
            }
            let Some(all) = self.get::<sys::EcsStruct>(of, sys::FLECS_IDEcsStructID_) else {
                self.note(in_field(
                    pointer,
                    "it is a pointer, an id, a vector or opaque",
                ));
                return None;
            };
            let member = |member: &sys::ecs_member_t| {
                let name = lasting_names(&[member.name])[0];
                let (pointer, offset) =
                    (pointer_to(pointer, name), offset + member.offset as usize);
                let node = match member.count {
                    ..=1 => self.node(member.type_, &pointer, offset),
                    count => self.list(member.type_, count, &pointer, offset),
                };
                Some((name, node?))
            };
            Some(Node::Struct(
                items(&all.members).iter().filter_map(member).collect(),
            ))
        }
    }

    fn list(&mut self, of: u64, count: i32, pointer: &str, offset: usize) -> Option<Node> {
        if self.primitive(of) == Some(sys::ecs_primitive_kind_t_EcsChar) {
            return Some(self.leaf(pointer, offset, Kind::Chars(count as usize)));
        }
        // SAFETY: the id is that of the type.
        let item = unsafe { self.get::<sys::EcsComponent>(of, sys::FLECS_IDEcsComponentID_) }?;
        let node = |nth| {
            self.node(
                of,
                &format!("{pointer}/{nth}"),
                offset + nth * item.size as usize,
            )
        };
        (0..count as usize)
            .map(node)
            .collect::<Option<_>>()
            .map(Node::List)
    }

    fn primitive(&self, of: u64) -> Option<sys::ecs_primitive_kind_t> {
        // SAFETY: the id is that of the type.
        unsafe { self.get::<sys::EcsPrimitive>(of, sys::FLECS_IDEcsPrimitiveID_) }.map(|it| it.kind)
    }

    fn kind(&self, of: u64) -> Option<Kind> {
        // SAFETY: each id is that of the type beside it, and the constants have names.
        unsafe {
            if let Some(base) = self.get::<sys::EcsEnum>(of, sys::FLECS_IDEcsEnumID_) {
                let Some(Kind::Integer(integer)) = self.kind(base.underlying_type) else {
                    return None;
                };
                let all = self.get::<sys::EcsConstants>(of, sys::FLECS_IDEcsConstantsID_);
                let all: &[sys::ecs_enum_constant_t] =
                    all.map_or(&[], |all| items(&all.ordered_constants));
                let names: Vec<_> = all.iter().map(|one| one.name).collect();
                let values = all.iter().map(|one| match integer.signed {
                    true => one.value.into(),
                    false => one.value_unsigned.into(),
                });
                return Some(Kind::Enum(integer, lasting_names(&names), values.collect()));
            } else if self
                .get::<sys::EcsBitmask>(of, sys::FLECS_IDEcsBitmaskID_)
                .is_some()
            {
                return Some(integer(4, false));
            }
        }
        Some(match self.primitive(of)? {
            sys::ecs_primitive_kind_t_EcsBool => Kind::Bool,
            sys::ecs_primitive_kind_t_EcsByte | sys::ecs_primitive_kind_t_EcsU8 => {
                integer(1, false)
            }
            sys::ecs_primitive_kind_t_EcsU16 => integer(2, false),
            sys::ecs_primitive_kind_t_EcsU32 => integer(4, false),
            sys::ecs_primitive_kind_t_EcsU64 => integer(8, false),
            sys::ecs_primitive_kind_t_EcsChar | sys::ecs_primitive_kind_t_EcsI8 => integer(1, true),
            sys::ecs_primitive_kind_t_EcsI16 => integer(2, true),
            sys::ecs_primitive_kind_t_EcsI32 => integer(4, true),
            sys::ecs_primitive_kind_t_EcsI64 => integer(8, true),
            sys::ecs_primitive_kind_t_EcsIPtr => integer(size_of::<isize>(), true),
            sys::ecs_primitive_kind_t_EcsF32 => Kind::Float,
            sys::ecs_primitive_kind_t_EcsF64 => Kind::Double,
            sys::ecs_primitive_kind_t_EcsString => Kind::Text,
            sys::ecs_primitive_kind_t_EcsEntity => Kind::Entity,
            _ => return None,
        })
    }
}

fn integer(size: usize, signed: bool) -> Kind {
    Kind::Integer(Integer { size, signed })
}

/// # Safety
/// The vector must hold `T`s.
unsafe fn items<T>(vector: &sys::ecs_vec_t) -> &[T] {
    // SAFETY: it holds that many.
    unsafe { slice_or_empty(vector.array.cast(), vector.count as usize) }
}

/// The names as [`Field`](crate::Field) needs them. Equal lists are kept once, for ever.
///
/// # Safety
/// They must be C strings.
unsafe fn lasting_names(names: &[*const c_char]) -> &'static [&'static str] {
    static KEPT: Mutex<BTreeSet<&[&str]>> = Mutex::new(BTreeSet::new());
    // SAFETY: the caller vouches for each.
    let names = names
        .iter()
        .map(|&name| unsafe { CStr::from_ptr(name) }.to_string_lossy());
    let names: Vec<String> = names.map(Into::into).collect();
    let mut kept = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
    let known = kept.iter().copied().find(|&known| *known == *names);
    known.unwrap_or_else(|| {
        let new: &[&str] = Box::leak(
            names
                .into_iter()
                .map(|name| &*Box::leak(name.into_boxed_str()))
                .collect(),
        );
        kept.insert(new);
        new
    })
}

/// flecs does not describe the components of its timers.
fn timer_fields(component: u64) -> Option<Vec<(&'static str, usize, Kind)>> {
    macro_rules! fields {
        ($type:ident: $($name:ident $kind:expr),*) => {
            Some(vec![$((stringify!($name), offset_of!(sys::$type, $name), $kind)),*])
        };
    }
    let count = || integer(4, true);
    // SAFETY: these are constants.
    let [timer, filter, source] = unsafe {
        [
            sys::FLECS_IDEcsTimerID_,
            sys::FLECS_IDEcsRateFilterID_,
            sys::FLECS_IDEcsTickSourceID_,
        ]
    };
    if component == timer {
        fields!(EcsTimer: timeout Kind::Float, time Kind::Float, overshoot Kind::Float,
            fired_count count(), active Kind::Bool, single_shot Kind::Bool)
    } else if component == filter {
        fields!(EcsRateFilter: src Kind::Entity, rate count(), tick_count count(),
            time_elapsed Kind::Float)
    } else if component == source {
        fields!(EcsTickSource: tick Kind::Bool, time_elapsed Kind::Float)
    } else {
        None
    }
}
