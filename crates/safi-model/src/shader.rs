//! Materials written in WGSL.

use std::sync::Arc;

use glam::Vec4;

/// WGSL that defines `fn surface(input: SurfaceInput, base: Surface) -> Surface`, and
/// perhaps `fn move_vertex(input: VertexInput, base: Vertex) -> Vertex`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shader {
    /// Shown in errors, so usually the file's path. If `source` has an error, the last good
    /// shader of the same name is drawn instead.
    pub name: String,
    /// The code.
    pub source: String,
}

/// A [`Shader`] and the values that one material gives it.
#[derive(Clone, Debug, PartialEq)]
pub struct CustomShader {
    /// Compiled once, however many materials share it.
    pub shader: Arc<Shader>,
    /// The shader reads these as `input.uniforms`.
    pub uniforms: [Vec4; 4],
}

impl CustomShader {
    /// A new shader, with every uniform zero.
    pub fn new(name: impl Into<String>, source: impl Into<String>) -> Self {
        Self {
            shader: Arc::new(Shader {
                name: name.into(),
                source: source.into(),
            }),
            uniforms: [Vec4::ZERO; 4],
        }
    }
}
