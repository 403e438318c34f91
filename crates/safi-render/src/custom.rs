//! Checks users' shaders, and remembers the last good one of each name.

use std::collections::HashMap;
use std::error::Error as _;
use std::sync::Arc;

use safi_draw::model::Shader;

use crate::Problem;
use crate::cache::Cache;
use crate::error::one_line;
use crate::features::Features;
use crate::full_screen;
use crate::names::{declared, making_way};

/// The engine's shader that a user's is appended to.
pub(crate) struct Host<'a> {
    pub(crate) wgsl: &'a str,
    /// What the user's shader is, for messages.
    pub(crate) kind: &'a str,
    /// The function that it must define.
    pub(crate) signature: &'a str,
}

/// Source that compiles.
pub(crate) struct Program {
    /// Above 0, which stands for no program.
    pub(crate) id: u32,
    pub(crate) source: String,
    pub(crate) moves_vertices: bool,
}

/// What a shader is for.
#[derive(Clone, Copy)]
pub(crate) enum Purpose {
    Material,
    View,
}

struct Checked {
    name: String,
    program: Option<Arc<Program>>,
    problem: Option<Problem>,
}

#[derive(Default)]
pub(crate) struct CustomShaders {
    /// Both by [`Purpose`].
    checked: [Cache<Shader, Checked>; 2],
    last_good: [HashMap<String, Arc<Program>>; 2],
    last_id: u32,
}

impl CustomShaders {
    /// The program to draw for `shader`: its own, the last good one of its name, or none.
    pub(crate) fn program(
        &mut self,
        shader: &Arc<Shader>,
        purpose: Purpose,
    ) -> Option<Arc<Program>> {
        let last_good = &mut self.last_good[purpose as usize];
        let checked = self.checked[purpose as usize].get_or_make(shader, || {
            let known = last_good.get(&shader.name);
            let mut problem = None;
            if known.is_none_or(|program| program.source != shader.source) {
                let verdict = match purpose {
                    Purpose::Material => check_material(shader),
                    Purpose::View => check(shader, &full_screen::HOST),
                };
                problem = verdict.err().map(Problem::logged);
                if problem.is_none() {
                    self.last_id += 1;
                    let program = Program {
                        id: self.last_id,
                        source: shader.source.clone(),
                        moves_vertices: moves_vertices(&shader.source),
                    };
                    last_good.insert(shader.name.clone(), Arc::new(program));
                }
            }
            let program = last_good.get(&shader.name).cloned();
            Checked {
                name: shader.name.clone(),
                program,
                problem,
            }
        });
        checked.program.clone()
    }

    /// Records that the driver refused a program that had passed the check.
    pub(crate) fn refuse(&mut self, id: u32, message: &str) {
        for checked in self.checked.iter_mut().flat_map(Cache::values_mut) {
            if checked.problem.is_none() && checked.program.as_ref().is_some_and(|p| p.id == id) {
                let (name, message) = (checked.name.clone(), message.to_owned());
                checked.problem = Some(
                    Problem::Shader {
                        name,
                        line: 1,
                        column: 1,
                        message,
                    }
                    .logged(),
                );
            }
        }
    }

    pub(crate) fn sweep(&mut self) {
        self.checked.iter_mut().for_each(Cache::sweep);
    }

    pub(crate) fn problems(&self) -> impl Iterator<Item = &Problem> {
        self.checked
            .iter()
            .flat_map(Cache::values)
            .filter_map(|checked| checked.problem.as_ref())
    }
}

fn moves_vertices(source: &str) -> bool {
    declared(source).contains("move_vertex")
}

/// Compiles the shader after the variant that declares the most names.
fn check_material(shader: &Shader) -> Result<(), Problem> {
    let mut absent = Features::SHADOW_PASS
        | Features::OUTLINE_PASS
        | Features::LINES
        | Features::POINTS
        | Features::SKINNED
        | Features::PROBE_PASS
        | Features::PARTICLES
        | Features::PARTICLE_PASS;
    absent.set(Features::MOVED, !moves_vertices(&shader.source));
    let host = Host {
        wgsl: &making_way(&(Features::all() - absent).wgsl(), &shader.source),
        kind: "a material",
        signature: "fn surface(input: SurfaceInput, base: Surface) -> Surface",
    };
    check(shader, &host)
}

/// Compiles a user's shader after its host, and places any error in the user's source.
pub(crate) fn check(shader: &Shader, host: &Host) -> Result<(), Problem> {
    let Host {
        wgsl: engine,
        kind,
        signature,
    } = *host;
    let function = signature.split('(').next().unwrap_or(signature);
    let own_offset = |span: naga::Span| span.to_range()?.start.checked_sub(engine.len());
    let problem = |offset: Option<usize>, message: String| {
        // An error with no place in the user's source is at the engine's call to its function.
        let (offset, message) = match offset {
            Some(offset) => (offset, message),
            None => (
                shader.source.find(function).unwrap_or(0),
                format!("the shader must define `{signature}` ({message})"),
            ),
        };
        let before = shader.source.get(..offset).unwrap_or(&shader.source);
        let line_start = before.rfind('\n').map_or(0, |at| at + 1);
        Problem::Shader {
            name: shader.name.clone(),
            line: before.matches('\n').count() as u32 + 1,
            column: before[line_start..].chars().count() as u32 + 1,
            message: one_line(message),
        }
    };

    let module =
        naga::front::wgsl::parse_str(&[engine, &shader.source].concat()).map_err(|error| {
            let offset = error.labels().find_map(|(span, _)| own_offset(span));
            problem(offset, error.message().to_owned())
        })?;

    let globals = module.global_variables.iter();
    let bindings = globals.filter(|(_, global)| global.binding.is_some());
    let bindings = bindings.map(|(handle, _)| module.global_variables.get_span(handle));
    let overrides = module
        .overrides
        .iter()
        .map(|(handle, _)| module.overrides.get_span(handle));
    if let Some(offset) = bindings.chain(overrides).find_map(own_offset) {
        let message = format!("{kind} cannot declare bindings or overrides; use `input.uniforms`");
        return Err(problem(Some(offset), message));
    }

    let flags = naga::valid::ValidationFlags::all();
    let mut validator = naga::valid::Validator::new(flags, naga::valid::Capabilities::default());
    validator.validate(&module).map(drop).map_err(|error| {
        // Spans and causes both run from the function down to the expression.
        let offset = error
            .spans()
            .filter_map(|(span, _)| own_offset(*span))
            .last();
        let mut message = error.as_inner().to_string();
        let mut cause = error.as_inner().source();
        while let Some(inner) = cause {
            message = format!("{message}: {inner}");
            cause = inner.source();
        }
        problem(offset, message)
    })
}
