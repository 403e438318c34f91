//! Save games: the whole simulation as bytes that outlast the process and the build.
//!
//! A system asks for a save or a load through [`Saves`]. A load is an [`Edit`](crate::Edit) that
//! holds the file's bytes, so it records and rewinds like any other.

mod file;
mod info;
mod requests;

pub use file::{SAVE_VERSION, SavedGame};
pub(crate) use file::{pack, pack_value};
pub use info::{SaveInfo, Thumbnail};
pub(crate) use requests::SaveRequests;
pub use requests::{SaveEvent, SaveRequest, Saves};
pub use safi_ecs::save::{OldSave, SaveAs, SaveReader, SaveWriter, SavedValues, saveable};

pub use crate::engine::{GameCapture, LoadReport};

/// Lets the usual types of `Local`s and events be saved.
pub(crate) fn allow_common_types() {
    use glam::{IVec2, IVec3, Quat, UVec2, Vec2, Vec3, Vec4};
    macro_rules! allow {
        ($($type:ty),*) => {$(
            saveable::<$type>();
            saveable::<Option<$type>>();
            saveable::<Vec<$type>>();
        )*};
    }
    static ONCE: std::sync::Once = std::sync::Once::new();
    ONCE.call_once(|| {
        allow!(
            u8, u16, u32, u64, usize, i8, i16, i32, i64, isize, f32, f64, bool, char, String
        );
        allow!(Vec2, Vec3, Vec4, Quat, IVec2, IVec3, UVec2);
        allow!(safi_ecs::Entity, crate::Span, crate::Timer);
        saveable::<()>();
        saveable::<SaveEvent>();
    });
}
