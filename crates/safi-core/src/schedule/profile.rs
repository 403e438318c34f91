//! Timing systems. Nothing here runs, and no clock is read, while it is off.

use std::io::{self, Write};
use std::rc::Rc;
use std::time::Duration;

use safi_ecs::World;
use safi_host::time::Instant;

use super::{Entry, Pipeline, Scheduler};

/// About 200 MB of memory. A longer trace keeps its beginning.
const MAX_SLICES: usize = 4_000_000;

enum Subject {
    System(Rc<Entry>),
    Pipeline(Pipeline),
    GpuPass(Box<str>),
    Host(&'static str),
}

struct Slice {
    subject: Subject,
    start: Duration,
    length: Duration,
}

pub(super) struct Profile {
    origin: Instant,
    trace: Option<Vec<Slice>>,
    /// The passes of the newest frame that the GPU has finished.
    gpu: Vec<(String, Duration)>,
    /// The latest time of each part of the program's frame.
    host: Vec<(&'static str, Duration)>,
}

impl Scheduler {
    /// A trace keeps the profiler on.
    pub(crate) fn set_profiling(&self, world: &mut World, on: bool) {
        let kept = self
            .profile
            .take()
            .filter(|profile| on || profile.trace.is_some());
        let profile = kept.or_else(|| {
            on.then(|| Profile {
                origin: Instant::now(),
                trace: None,
                gpu: Vec::new(),
                host: Vec::new(),
            })
        });
        world.time_foreign_systems(profile.is_some());
        self.profile.replace(profile);
        self.update_watched();
    }

    pub(crate) fn start_trace(&self, world: &mut World) {
        self.profile.replace(Some(Profile {
            origin: Instant::now(),
            trace: Some(Vec::new()),
            gpu: Vec::new(),
            host: Vec::new(),
        }));
        self.set_profiling(world, true);
    }

    pub(crate) fn is_profiling(&self) -> bool {
        self.profile.borrow().is_some()
    }

    /// The GPU has a clock of its own, so its passes are laid end to end from `submitted`.
    pub(crate) fn note_gpu_times(&self, submitted: Instant, passes: Vec<(String, Duration)>) {
        let mut start = submitted;
        for (name, length) in &passes {
            self.trace(Subject::GpuPass(name.as_str().into()), start, *length);
            start = start.checked_add(*length).unwrap_or(start);
        }
        if let Some(profile) = &mut *self.profile.borrow_mut() {
            profile.gpu = passes;
        }
    }

    pub(crate) fn note_host_time(&self, name: &'static str, started: Instant) {
        let length = started.elapsed();
        self.trace(Subject::Host(name), started, length);
        if let Some(Profile { host, .. }) = &mut *self.profile.borrow_mut() {
            match host.iter_mut().find(|part| part.0 == name) {
                Some(part) => part.1 = length,
                None => host.push((name, length)),
            }
        }
    }

    pub(super) fn host_times(&self) -> Vec<(&'static str, Duration)> {
        let profile = self.profile.borrow();
        profile.as_ref().map_or_else(Vec::new, |on| on.host.clone())
    }

    pub(super) fn gpu_times(&self) -> Vec<(String, Duration)> {
        let profile = self.profile.borrow();
        profile.as_ref().map_or_else(Vec::new, |on| on.gpu.clone())
    }

    pub(super) fn start_timing(&self) -> Option<Instant> {
        self.profile.borrow().is_some().then(Instant::now)
    }

    pub(super) fn end_timing(&self, started: Option<Instant>, pipeline: Pipeline) {
        if let Some(started) = started {
            self.trace(Subject::Pipeline(pipeline), started, started.elapsed());
        }
    }

    pub(super) fn note_time(&self, entry: &Rc<Entry>, started: Instant, length: Duration) {
        entry
            .time
            .set((self.tick.get(), self.time_of(entry) + length));
        self.trace(Subject::System(entry.clone()), started, length);
    }

    pub(super) fn time_of(&self, entry: &Entry) -> Duration {
        let (tick, time) = entry.time.get();
        if tick == self.tick.get() {
            time
        } else {
            Duration::ZERO
        }
    }

    /// flecs measures only lengths, so they are laid end to end, back from now.
    pub(super) fn note_foreign_times(&self, world: &mut World, entries: &[Rc<Entry>]) {
        let Some(mut end) = self.start_timing() else {
            return;
        };
        for entry in entries.iter().rev() {
            let length = Duration::try_from_secs_f32(world.take_foreign_time(entry.node))
                .unwrap_or_default();
            end = end.checked_sub(length).unwrap_or(end);
            if !length.is_zero() {
                self.note_time(entry, end, length);
            }
        }
    }

    fn trace(&self, subject: Subject, started: Instant, length: Duration) {
        if let Some(Profile {
            origin,
            trace: Some(slices),
            ..
        }) = &mut *self.profile.borrow_mut()
            && slices.len() < MAX_SLICES
        {
            slices.push(Slice {
                subject,
                start: started.saturating_duration_since(*origin),
                length,
            });
            if slices.len() == MAX_SLICES {
                tracing::warn!("the trace is full at {MAX_SLICES} timings, and takes no more");
            }
        }
    }

    pub(crate) fn write_trace(&self, out: impl Write) -> io::Result<()> {
        let (mut out, profile) = (io::BufWriter::new(out), self.profile.borrow());
        write!(out, r#"{{"traceEvents":["#)?;
        let slices = profile
            .iter()
            .flat_map(|profile| profile.trace.iter().flatten());
        for (nth, slice) in slices.enumerate() {
            let (category, name, track) = match &slice.subject {
                Subject::System(entry) => ("system", entry.name.as_str(), 1),
                Subject::Pipeline(pipeline) => ("pipeline", pipeline.name(), 1),
                Subject::Host(name) => ("host", *name, 1),
                Subject::GpuPass(name) => ("gpu", &**name, 2),
            };
            let [start, length] = [slice.start, slice.length].map(|time| time.as_secs_f64() * 1e6);
            let (comma, name) = (
                if nth > 0 { "," } else { "" },
                serde_json::Value::from(name),
            );
            write!(
                out,
                "{comma}\n{{\"name\":{name},\"cat\":\"{category}\",\"ph\":\"X\","
            )?;
            write!(
                out,
                r#""ts":{start:.3},"dur":{length:.3},"pid":1,"tid":{track}}}"#
            )?;
        }
        writeln!(out, "\n]}}")?;
        out.flush()
    }
}
