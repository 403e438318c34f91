//! What can go wrong.

/// Why there is no picture. Each message is one line.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// No usable GPU could be opened.
    #[error("no usable GPU ({0}); {advice}", advice = NO_GPU_ADVICE)]
    NoGpu(String),
    /// The GPU was reset or removed. Every later call fails the same way.
    #[error("the GPU was lost ({0}); start the program again")]
    DeviceLost(String),
    /// The GPU has no room for the scene.
    #[error("the GPU is out of memory; use smaller textures or a smaller picture")]
    OutOfMemory,
    /// Something is past one of this GPU's limits.
    #[error("{what} is {asked}, but this GPU's limit is {limit}")]
    Limit {
        /// What was counted.
        what: &'static str,
        /// How many there were.
        asked: u64,
        /// How many there may be.
        limit: u64,
    },
    /// The picture asked for has no pixels, or none has been drawn offscreen yet.
    #[error("there is no picture to read: draw offscreen at a size of at least 1x1 first")]
    NoPicture,
    /// wgpu refused a command, such as drawing into a target that is not as described.
    #[error("the GPU refused a command: {0}")]
    Refused(String),
}

const NO_GPU_ADVICE: &str = if cfg!(target_os = "linux") {
    "install your card's Vulkan driver, or libvulkan1 and mesa-vulkan-drivers to draw in software"
} else if safi_host::IS_WEB {
    "try a recent Chrome, Edge, Firefox or Safari"
} else {
    "update the graphics driver"
};

impl Error {
    pub(crate) fn check_limit(what: &'static str, asked: u64, limit: u64) -> Result<(), Self> {
        if asked > limit {
            return Err(Self::Limit { what, asked, limit });
        }
        Ok(())
    }
}

/// A fault in a render pass or in something that the list holds. The rest of the picture is drawn
/// all the same.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Problem {
    /// A custom shader does not compile. The last good one of its name is drawn, or else the
    /// material without it.
    #[error("{name}:{line}:{column}: {message}")]
    Shader {
        /// The shader's name.
        name: String,
        /// The line in its source, from 1.
        line: u32,
        /// The character in that line, from 1.
        column: u32,
        /// What is wrong there.
        message: String,
    },
    /// A mesh is left out, for this reason.
    #[error("a mesh is not drawn: {0}")]
    Mesh(String),
    /// An image is replaced, by magenta or by the built-in sky, for this reason.
    #[error("an image is not drawn: {0}")]
    Image(String),
    /// A [`RenderPass`](crate::RenderPass) failed, and this renderer no longer runs it.
    #[error("the render pass `{name}` is switched off: {message}")]
    Pass {
        /// The name under which it was added.
        name: String,
        /// What went wrong.
        message: String,
    },
}

impl Problem {
    /// Logs the problem, for the one time that it is found.
    pub(crate) fn logged(self) -> Self {
        tracing::warn!("{self}");
        self
    }
}

/// wgpu's messages are trees of causes, a line each.
pub(crate) fn one_line(message: impl ToString) -> String {
    let message = message.to_string();
    message.split_whitespace().collect::<Vec<_>>().join(" ")
}
