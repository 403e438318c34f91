//! Turning a snapshot into bytes.

use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use super::data::{ColumnData, Kind, WorldData};
use crate::codec::{IS_BUILT, lacks_feature};
use crate::codec::{SaveWriter, Schema, StateKey};
use crate::column::Column;
use crate::erased::Ops;
use crate::foreign::{ForeignData, SavedFlecs};
use crate::links::{Links, NONE, links_of, next_below};
use crate::snapshot::Saved;
use crate::{BoxError, Error, Snapshot, World};

/// What must be known of a component type without its world.
struct Type {
    kind: Kind,
    flecs_id: u64,
    ops: &'static Ops,
    is_derived: bool,
    is_saved: bool,
}

impl Type {
    /// One that is not saved has no name, so that a build which does save it takes it as new.
    fn kind_in_file(&self) -> Kind {
        let mut kind = self.kind.clone();
        if !self.is_saved {
            (kind.name, kind.path) = Default::default();
        }
        kind
    }
}

/// A world at one moment, which any thread can turn into bytes.
pub struct Capture {
    snapshot: Snapshot,
    /// By registry index.
    types: Vec<Type>,
    locals: Arc<Vec<StateKey>>,
    readers: Arc<Vec<StateKey>>,
    /// The error names what cannot be saved.
    foreign: Option<Result<ForeignData, Vec<String>>>,
}

impl World {
    /// The quick half of saving. Like a [snapshot](Self::snapshot), it copies only what has changed
    /// since the last one that is still kept.
    pub fn capture_for_save(&self) -> Result<Capture, Error> {
        if !IS_BUILT {
            return Err(lacks_feature());
        }
        let describe = |known: &crate::ComponentType| Type {
            kind: Kind {
                name: known.sort_key.0.clone(),
                path: known.sort_key.1.clone(),
                schema: Schema::Struct(Vec::new()),
            },
            flecs_id: known.flecs_id,
            ops: known.ops,
            is_derived: known.derived,
            is_saved: known.is_in_columns(),
        };
        let snapshot = catch_unwind(AssertUnwindSafe(|| self.take_snapshot(true)))
            .map_err(Error::from_panic)?;
        let flecs = snapshot.saved().flecs.as_ref();
        Ok(Capture {
            foreign: flecs.map(|flecs| self.foreign_data(flecs)),
            snapshot,
            types: self.registry.types.iter().map(describe).collect(),
            locals: self.locals.keys.clone(),
            readers: self.readers.keys.clone(),
        })
    }

    /// Makes the first capture as quick as later ones, at the small cost of logging every write.
    pub fn expect_saves(&self) {
        self.log_everything();
    }
}

/// One type's values in one table, or its singleton.
struct Run<'a> {
    kind: usize,
    table: Option<usize>,
    pages: Vec<&'a Column>,
}

impl Capture {
    /// The snapshot inside. While it is kept, the next capture copies only what differs from it.
    pub fn snapshot(&self) -> &Snapshot {
        &self.snapshot
    }

    /// The slow half. Its error names everything that cannot be saved.
    pub fn to_bytes(&self) -> Result<Vec<u8>, Error> {
        match self.to_bytes_leniently()? {
            (bytes, problems) if problems.is_empty() => Ok(bytes),
            (_, problems) => Err(Error::Unsaveable(problems)),
        }
    }

    /// For a reload: the bytes of what can be saved, and the names of what cannot.
    #[doc(hidden)]
    pub fn to_bytes_leniently(&self) -> Result<(Vec<u8>, Vec<String>), Error> {
        if !IS_BUILT {
            return Err(lacks_feature());
        }
        let saved = self.snapshot.saved();
        let links: Vec<Links> = saved.links.concat();
        let handles = |pages: &[Arc<crate::snapshot::RowPage>]| {
            let pages = pages.iter();
            pages
                .flat_map(|page| page.handles.iter().copied())
                .collect()
        };
        let mut data = WorldData {
            slots: saved.slots as u32,
            free: saved.free.concat(),
            tables: saved
                .tables
                .iter()
                .map(|table| handles(&table.pages))
                .collect(),
            children: children(&links),
            kinds: self.types.iter().map(Type::kind_in_file).collect(),
            ..WorldData::default()
        };
        let (mut writer, mut problems) = (SaveWriter::default(), Vec::new());
        let groups = saved.flecs.iter().flat_map(SavedFlecs::rust_rows);
        data.tables.extend(groups.map(|(handles, _)| handles));
        match self.foreign.clone().transpose() {
            Ok(foreign) => data.foreign = foreign,
            Err(causes) => problems = causes,
        }
        self.write_columns(&mut data, &mut writer, &mut problems);
        for (key, value) in self.locals.iter().zip(&saved.locals) {
            match (**value).save(&mut writer) {
                Ok(value) => data.locals.push((key.clone(), value)),
                Err(cause) => {
                    problems.push(format!("the `{}` of `{}`: {cause}", key.param, key.system))
                }
            }
        }
        let readers = self.readers.iter().zip(&saved.readers);
        let readers = readers.filter_map(|(key, memory)| Some((key.clone(), memory.to_data()?)));
        data.readers = readers.collect();
        if matches!(self.foreign, Some(Err(_))) {
            return Err(Error::Unsaveable(problems));
        }
        match rmp_serde::to_vec_named(&data) {
            Ok(bytes) => Ok((bytes, problems)),
            Err(cause) => Err(Error::Unsaveable(vec![cause.to_string()])),
        }
    }

    fn write_columns(
        &self,
        data: &mut WorldData,
        writer: &mut SaveWriter,
        problems: &mut Vec<String>,
    ) {
        let mut runs = self.runs(self.snapshot.saved());
        runs.sort_by_cached_key(|run| (self.types[run.kind].ops.save_order(), run.kind));
        for of_type in runs.chunk_by(|a, b| a.kind == b.kind) {
            let known = &self.types[of_type[0].kind];
            let start = data.columns.len();
            let written = of_type.iter().try_for_each(|run| {
                let rows = match known.is_derived {
                    true => Vec::new(),
                    false => match known.ops.save(&run.pages, run.table.is_none(), writer)? {
                        Some((schema, rows)) => {
                            data.kinds[run.kind].schema = schema;
                            rows
                        }
                        None => return Ok(()),
                    },
                };
                data.columns.push(ColumnData {
                    kind: run.kind,
                    table: run.table,
                    rows: rows.into(),
                });
                Ok::<(), BoxError>(())
            });
            if let Err(cause) = written {
                problems.push(format!("`{}`: {cause}", known.kind.name));
                // Rows with no fields tell a reload who had one.
                data.columns.truncate(start);
                data.kinds[of_type[0].kind].schema = Schema::Struct(Vec::new());
                data.columns.extend(of_type.iter().map(|run| ColumnData {
                    kind: run.kind,
                    table: run.table,
                    rows: Default::default(),
                }));
            }
        }
    }

    fn runs<'a>(&self, saved: &'a Saved) -> Vec<Run<'a>> {
        let types = self.types.iter().enumerate();
        let by_id: HashMap<_, _> = types.map(|(kind, one)| (one.flecs_id, kind)).collect();
        let mut runs = Vec::new();
        for (nth, table) in saved.tables.iter().enumerate() {
            let kinds = table
                .type_ids
                .iter()
                .filter_map(|id| by_id.get(id).copied());
            let mut kinds: Vec<_> = kinds.collect();
            kinds.sort_by_key(|&kind| {
                let Type { kind, ops, .. } = &self.types[kind];
                (&kind.name, &kind.path, ops.type_id)
            });
            runs.extend(kinds.into_iter().enumerate().map(|(member, kind)| {
                Run {
                    kind,
                    table: Some(nth),
                    pages: table
                        .pages
                        .iter()
                        .map(|page| &*page.columns[member])
                        .collect(),
                }
            }));
        }
        let groups = saved.flecs.iter().flat_map(SavedFlecs::rust_rows);
        for (nth, (_, columns)) in groups.enumerate() {
            runs.extend(columns.iter().map(|(kind, column)| Run {
                kind: *kind,
                table: Some(nth),
                pages: vec![&**column],
            }));
        }
        let singletons = saved.singletons.iter().enumerate();
        runs.extend(singletons.filter_map(|(kind, value)| {
            Some(Run {
                kind,
                table: None,
                pages: vec![value.as_deref()?],
            })
        }));
        runs.retain(|run| self.types[run.kind].is_saved);
        runs
    }
}

fn children(links: &[Links]) -> Vec<(u32, u32)> {
    let roots = (0..links.len() as u32).filter(|&index| links_of(links, index).parent == NONE);
    let below = |root| {
        let next = move |&index: &u32| next_below(links, root, index);
        std::iter::successors(next(&root), next)
    };
    let pair = |child| (links_of(links, child).parent, child);
    roots.flat_map(below).map(pair).collect()
}
