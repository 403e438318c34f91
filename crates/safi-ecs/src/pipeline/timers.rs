//! flecs's `interval` and `rate`, counted in each pipeline's own time.
//!
//! flecs advances all timers once a frame, by the frame's time. A system in a pipeline that runs
//! three times, or not at all, would tick wrongly.

use std::collections::HashMap;
use std::iter::successors;

use flecs_ecs_sys as sys;

use super::PipelineId;
use crate::World;
use crate::raw_table::slice_or_empty;

/// An `f32` timeout is this far, at most, from the time that was meant.
const TOLERANCE: f64 = 2.0 * f32::EPSILON as f64;
/// Longer chains of rate filters than this are taken to be cycles.
const LONGEST_CHAIN: usize = 64;

#[derive(Default)]
pub(super) struct Timers {
    /// Every tick source, oldest first.
    sources: Vec<u64>,
    /// Each timer's time without `f32`'s rounding, which would add up.
    exact: HashMap<u64, f64>,
    owners: HashMap<u64, usize>,
}

impl World {
    pub(super) fn take_over_timers(&mut self) {
        // SAFETY: the timer module is imported, so these systems and constants exist.
        unsafe {
            for name in [
                c"flecs.timer.ProgressTimers",
                c"flecs.timer.ProgressRateFilters",
                c"flecs.timer.ProgressTickSource",
            ] {
                let system = sys::ecs_lookup(self.raw, name.as_ptr());
                sys::ecs_remove_id(
                    self.raw,
                    system,
                    sys::ecs_make_pair(sys::EcsDependsOn, sys::EcsWildcard),
                );
            }
            self.observe(
                sys::FLECS_IDEcsTickSourceID_,
                &[sys::EcsOnAdd, sys::EcsOnRemove],
                on_source_event,
            );
        }
    }

    /// Advances the timers of a pipeline's foreign systems. A timer that systems share belongs to
    /// the first pipeline that uses it, and one that no system uses to the first of all.
    #[inline]
    pub fn advance_foreign_timers(&mut self, pipeline: PipelineId, dt: f64) {
        if self.graph.timers.sources.is_empty() {
            return;
        }
        let mut timers = std::mem::take(&mut self.graph.timers);
        self.find_owners(&mut timers.owners);
        let own = timers
            .sources
            .iter()
            .filter(|id| timers.owners.get(id).copied().unwrap_or(0) == pipeline.0);
        // SAFETY: the sources are alive and hold the component; each pointer is used at once.
        unsafe {
            // Timers go first, because rate filters read their ticks.
            for &id in own.clone() {
                if let Some(timer) = self.part::<sys::EcsTimer>(id, sys::FLECS_IDEcsTimerID_) {
                    self.set_tick(
                        id,
                        advance_timer(timer, timers.exact.entry(id).or_default(), dt),
                    );
                } else if self.rate_filter(id).is_none() {
                    self.set_tick(id, Some(dt as f32));
                }
            }
            for &id in own {
                let Some(filter) = self.rate_filter(id) else {
                    continue;
                };
                let source =
                    self.part::<sys::EcsTickSource>(filter.src, sys::FLECS_IDEcsTickSourceID_);
                let counts = source.is_none_or(|source| source.tick);
                self.set_tick(id, advance_filter(filter, counts, dt as f32));
            }
        }
        self.graph.timers = timers;
    }

    /// The timers and rate filters that drive a living system.
    pub(crate) fn tick_sources_of(&self, system: u64) -> impl Iterator<Item = u64> {
        // SAFETY: the caller passes a living system.
        let first = unsafe { sys::ecs_system_get(self.raw, system).as_ref() };
        self.sources_from(first.map_or(0, |system| system.tick_source))
    }

    /// A tick source, and each that it filters.
    fn sources_from(&self, first: u64) -> impl Iterator<Item = u64> {
        let chain = successors(Some(first), |&source| {
            // SAFETY: each filter is read at once.
            Some(unsafe { self.rate_filter(source) }?.src)
        });
        chain.take(LONGEST_CHAIN).take_while(|&source| source != 0)
    }

    pub(crate) fn exact_timers(&self) -> &HashMap<u64, f64> {
        &self.graph.timers.exact
    }

    pub(crate) fn restore_exact_timers(&mut self, saved: &HashMap<u64, f64>) {
        self.graph.timers.exact.extend(saved);
    }

    fn find_owners(&self, owners: &mut HashMap<u64, usize>) {
        owners.clear();
        for (pipeline, members) in self
            .graph
            .pipelines
            .iter()
            .map(|pipeline| &pipeline.members)
            .enumerate()
        {
            for &(id, system) in members {
                // SAFETY: members are living systems.
                for source in self.sources_from(unsafe { (*system).tick_source }) {
                    let owner = owners.entry(source).or_insert(pipeline);
                    if source == id {
                        *owner = pipeline;
                    }
                }
            }
        }
    }

    /// # Safety
    /// `component` must be the id of `T`, and the result must not outlive the entity's row.
    unsafe fn part<'a, T>(&self, entity: u64, component: u64) -> Option<&'a mut T> {
        // SAFETY: the entity is checked to be alive.
        unsafe {
            let alive = entity != 0 && sys::ecs_is_alive(self.raw, entity);
            alive.then(|| {
                sys::ecs_get_mut_id(self.raw, entity, component)
                    .cast::<T>()
                    .as_mut()
            })?
        }
    }

    unsafe fn rate_filter<'a>(&self, entity: u64) -> Option<&'a mut sys::EcsRateFilter> {
        // SAFETY: the id is that type's.
        unsafe { self.part(entity, sys::FLECS_IDEcsRateFilterID_) }
    }

    unsafe fn set_tick(&self, entity: u64, elapsed: Option<f32>) {
        // SAFETY: the id is that type's.
        let source =
            unsafe { self.part::<sys::EcsTickSource>(entity, sys::FLECS_IDEcsTickSourceID_) };
        if let Some(source) = source {
            source.tick = elapsed.is_some();
            source.time_elapsed = elapsed.unwrap_or(source.time_elapsed);
        }
    }
}

/// Returns the time since the last tick, if the timer ticks.
fn advance_timer(timer: &mut sys::EcsTimer, exact: &mut f64, dt: f64) -> Option<f32> {
    if !timer.active {
        return None;
    }
    if *exact as f32 != timer.time {
        // Foreign code has reset or restored it.
        *exact = timer.time.into();
    }
    *exact += dt;
    let (elapsed, timeout) = (*exact, f64::from(timer.timeout));
    let ticks = elapsed >= timeout * (1.0 - TOLERANCE);
    if ticks {
        let over = elapsed - timeout;
        *exact = if over <= timeout * TOLERANCE || over > timeout {
            0.0
        } else {
            over
        };
        timer.active = !timer.single_shot;
    }
    timer.time = *exact as f32;
    ticks.then(|| elapsed as f32 - std::mem::replace(&mut timer.overshoot, timer.time))
}

fn advance_filter(filter: &mut sys::EcsRateFilter, counts: bool, dt: f32) -> Option<f32> {
    filter.time_elapsed += dt;
    filter.tick_count = filter.tick_count.wrapping_add(counts.into());
    let ticks = counts && filter.tick_count % filter.rate.max(1) == 0;
    ticks.then(|| std::mem::take(&mut filter.time_elapsed))
}

unsafe extern "C-unwind" fn on_source_event(iter: *mut sys::ecs_iter_t) {
    // SAFETY: flecs passes a valid iterator, and whoever changed the entity waits for it.
    unsafe {
        let iter = &*iter;
        let Some(world) = World::from_raw(iter.real_world.cast()) else {
            return;
        };
        let timers = &mut world.graph.timers;
        for id in slice_or_empty(iter.entities, iter.count as usize) {
            timers.sources.retain(|source| source != id);
            timers.exact.remove(id);
            if iter.event == sys::EcsOnAdd {
                timers.sources.push(*id);
            }
        }
    }
}
