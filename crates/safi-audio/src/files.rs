//! Sound files as assets.

use std::task::Poll;

use safi_core::AssetPath;
use safi_core::ecs::{BoxError, World};
use safi_core::store::{AssetLoader, AssetStore, LoadContext, LoadError};

use crate::shots::Shots;
use crate::{Clip, Clips, Sound};

pub(crate) const LONGEST_FILE: u64 = 2 << 30;

pub(crate) struct ClipLoader;

impl AssetLoader for ClipLoader {
    type Asset = Clip;
    const NAME: &str = "sound";
    const EXTENSIONS: &[&str] = &["wav", "ogg", "mp3", "flac"];
    const MAX_BYTES: u64 = LONGEST_FILE;

    fn load(&self, file: &LoadContext) -> Result<Clip, BoxError> {
        #[cfg(feature = "playback")]
        return Ok(Clip::decode(&file.bytes()?)?);
        #[cfg(not(feature = "playback"))]
        Err(file
            .error("reading sounds needs Safi's `audio` feature")
            .into())
    }

    fn warning(&self, name: &AssetPath, error: &LoadError) -> Option<String> {
        // The check below reports a missing file, with or without speakers.
        (!error.is_missing()).then(|| format!("the sound `{name}` stays silent: {error}"))
    }
}

/// A sound's file, read but not decoded. It tells a run that nobody hears that the file is there,
/// and gives its hash to a recording.
pub(crate) struct SoundFile;

impl AssetLoader for SoundFile {
    type Asset = Self;
    const NAME: &str = "sound file";
    const EXTENSIONS: &[&str] = &[];
    const MAX_BYTES: u64 = LONGEST_FILE;

    fn load(&self, file: &LoadContext) -> Result<Self, BoxError> {
        file.bytes()?;
        Ok(Self)
    }

    fn warning(&self, name: &AssetPath, error: &LoadError) -> Option<String> {
        let path = error.path().display();
        (error.is_missing())
            .then(|| format!("the sound `{name}` stays silent: there is no file {path}"))
    }
}

/// Finds out, for each name that is not a clip, whether it is a file.
pub(crate) fn look_for_files(world: &mut World) {
    let (Some(clips), Some(shots)) = (world.singleton::<Clips>(), world.singleton::<Shots>())
    else {
        return;
    };
    let components = world.read::<&Sound>();
    let sounds = components
        .iter()
        .chain(shots.recent.iter().map(|shot| &shot.sound));
    let new = sounds
        .map(|sound| &sound.clip)
        .filter(|name| !name.is_empty() && !clips.ready.contains_key(name))
        .filter(|name| !clips.has_file.contains_key(name));
    let mut unknown: Vec<_> = new.cloned().collect();
    let unanswered = clips.has_file.iter().filter(|(_, answer)| answer.is_none());
    unknown.extend(unanswered.map(|(name, _)| name.clone()));
    if !unknown.is_empty() {
        look_for(world, unknown);
    }
}

fn look_for(world: &mut World, names: Vec<AssetPath>) {
    let store = AssetStore::of(world);
    for name in names {
        let answer = match store.is_in_background() {
            true => store.request::<SoundFile>(&name),
            false => Poll::Ready(store.load(&name)),
        };
        let exists = match answer {
            Poll::Ready(result) => Some(!result.is_err_and(|error| error.is_missing())),
            Poll::Pending => None,
        };
        (world.init_singleton::<Clips>().has_file).insert(name, exists);
    }
}

/// A sound that has played once stays loaded until it is [removed](Clips::remove). This also looks
/// again at the files that were missing, which a reload may have found.
pub(crate) fn sweep(world: &mut World) {
    let (Some(clips), Some(store)) = (world.singleton::<Clips>(), world.singleton::<AssetStore>())
    else {
        return;
    };
    store.keep::<Clip>(&clips.requested);
    store.keep::<SoundFile>(clips.has_file.keys());
    let missing: Vec<_> = clips.missing().cloned().collect();
    look_for(world, missing);
}
