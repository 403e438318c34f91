//! Runs plugins' passes, so that a fault in one costs the picture only that pass.
//!
//! Each pass has an encoder and a submission of its own, because wgpu drops a whole command buffer,
//! or a whole submission, for one invalid command.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use wgpu::ErrorFilter;

use crate::error::one_line;
use crate::pass::PassFactory;
use crate::pass_context::PassInputs;
use crate::{Gpu, PassContext, PassError, PassStage, Problem, RenderPass, RenderPasses};

#[derive(Default)]
pub(crate) struct PassRunner {
    slots: Vec<Slot>,
}

struct Slot {
    factory: Arc<PassFactory>,
    /// `None` until it is first needed, and after it has failed.
    pass: Option<Box<dyn RenderPass>>,
    problem: Option<Problem>,
}

/// A pass's commands for one view, and what they need the renderer to prepare.
pub(crate) struct RecordedPass {
    slot: usize,
    commands: wgpu::CommandBuffer,
    pub(crate) stage: PassStage,
    pub(crate) reads_source: bool,
    pub(crate) reads_depth: bool,
}

impl PassRunner {
    pub(crate) fn set(&mut self, RenderPasses(factories): &RenderPasses) {
        let current = self.slots.iter().map(|slot| Arc::as_ptr(&slot.factory));
        if current.eq(factories.iter().map(Arc::as_ptr)) {
            return;
        }
        let mut old = std::mem::take(&mut self.slots);
        for factory in factories {
            let kept = old
                .iter()
                .position(|slot| Arc::ptr_eq(&slot.factory, factory));
            self.slots.push(match kept {
                Some(index) => old.swap_remove(index),
                None => Slot {
                    factory: factory.clone(),
                    pass: None,
                    problem: None,
                },
            });
        }
    }

    /// Drops every pass, to be made again unless it has failed.
    pub(crate) fn remake(&mut self) {
        self.slots.iter_mut().for_each(|slot| slot.pass = None);
    }

    pub(crate) fn problems(&self) -> impl Iterator<Item = &Problem> {
        self.slots.iter().filter_map(|slot| slot.problem.as_ref())
    }

    /// Has each active pass record its commands.
    pub(crate) fn record(&mut self, inputs: PassInputs) -> Vec<RecordedPass> {
        let mut recorded = Vec::new();
        for (index, slot) in self.slots.iter_mut().enumerate() {
            if slot.problem.is_none() {
                match guarded(inputs.gpu, || slot.record(index, inputs)) {
                    Ok(pass) => recorded.extend(pass),
                    Err(failure) => slot.fail(failure),
                }
            }
        }
        recorded
    }

    pub(crate) fn name_of(&self, pass: &RecordedPass) -> &str {
        &self.slots[pass.slot].factory.name
    }

    pub(crate) fn submit(&mut self, gpu: &Gpu, pass: RecordedPass) {
        if let Err(failure) = guarded(gpu, || Ok(gpu.queue.submit([pass.commands]))) {
            self.slots[pass.slot].fail(failure);
        }
    }
}

impl Slot {
    fn record(
        &mut self,
        slot: usize,
        inputs: PassInputs,
    ) -> Result<Option<RecordedPass>, PassError> {
        let PassFactory { name, stage, make } = &*self.factory;
        let pass = match &mut self.pass {
            Some(pass) => pass,
            empty => empty.insert(make(inputs.gpu)?),
        };
        if !pass.is_active(inputs.job.list, inputs.job.view) {
            return Ok(None);
        }
        let descriptor = wgpu::CommandEncoderDescriptor { label: Some(name) };
        let mut context = PassContext {
            inputs,
            name,
            hdr: *stage == PassStage::Hdr,
            encoder: inputs.gpu.device.create_command_encoder(&descriptor),
            reads_source: false,
            reads_depth: false,
        };
        pass.draw(&mut context)?;
        Ok(Some(RecordedPass {
            slot,
            commands: context.encoder.finish(),
            stage: *stage,
            reads_source: context.reads_source,
            reads_depth: context.reads_depth,
        }))
    }

    fn fail(&mut self, failure: Failure) {
        self.pass = None;
        let Failure::Fault(message) = failure else {
            return;
        };
        let name = self.factory.name.clone();
        let problem = Problem::Pass { name, message };
        tracing::error!("{problem}");
        self.problem = Some(problem);
    }
}

enum Failure {
    /// It may pass, so the pass is made again in the next frame.
    OutOfMemory,
    /// The pass is switched off.
    Fault(String),
}

/// Catches an error, a panic or a fault that wgpu finds in `work`.
fn guarded<T>(gpu: &Gpu, work: impl FnOnce() -> Result<T, PassError>) -> Result<T, Failure> {
    let filters = [
        ErrorFilter::Internal,
        ErrorFilter::OutOfMemory,
        ErrorFilter::Validation,
    ];
    let [internal, memory, validation] = filters.map(|filter| gpu.device.push_error_scope(filter));
    let outcome = catch_unwind(AssertUnwindSafe(work));
    // Scopes are popped innermost first. Invalid commands follow from the other two faults.
    let [validation, memory, internal] = [validation, memory, internal].map(crate::gpu::caught);
    if memory.is_some() {
        return Err(Failure::OutOfMemory);
    }
    let fault = match (internal.or(validation), outcome) {
        (Some(error), _) => one_line(error),
        (None, Ok(Ok(value))) => return Ok(value),
        (None, Ok(Err(error))) => one_line(error),
        (None, Err(panic)) => {
            let text = panic.downcast_ref::<String>().map(String::as_str);
            let text = text.or_else(|| panic.downcast_ref::<&str>().copied());
            one_line(format!("it panicked: {}", text.unwrap_or("no message")))
        }
    };
    Err(Failure::Fault(fault))
}
