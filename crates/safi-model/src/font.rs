//! Font files.

use std::fmt;
use std::path::Path;

use crate::LoadError;
use crate::error::Problem;

/// A TrueType or OpenType font. Of a collection, the first is used.
pub struct Font(Vec<u8>);

impl Font {
    /// Checks a font file that is in memory. `name` stands for the path in an error.
    pub fn from_bytes(name: impl AsRef<Path>, bytes: Vec<u8>) -> Result<Self, LoadError> {
        let problem = match ttf_parser::Face::parse(&bytes, 0).map(|face| has_outlines(&face)) {
            Ok(true) => return Ok(Self(bytes)),
            Ok(false) => Problem::unsupported(
                "the font is cut short, or has only bitmaps or variable CFF2 outlines",
            ),
            Err(error) => {
                Problem::malformed(format!("this is not a TrueType or OpenType font ({error})"))
            }
        };
        Err(problem
            .advise("use a .ttf or a static .otf file")
            .in_file(name.as_ref()))
    }
}

fn has_outlines(face: &ttf_parser::Face) -> bool {
    let tables = face.tables();
    tables.cmap.is_some() && (tables.glyf.is_some() || tables.cff.is_some())
}

/// The file's contents.
impl AsRef<[u8]> for Font {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl fmt::Debug for Font {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Font({} bytes)", self.0.len())
    }
}
