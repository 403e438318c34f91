//! Apps whose assets are files in memory, and frames as a window runs them.

use std::io;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::thread::ThreadId;

use safi::engine::Frame;
use safi::prelude::*;
use safi::store::{AssetLoader, AssetStore, FileSource, LoadContext, MemoryFiles, poll_loads};

pub(crate) struct Number(pub(crate) u64);
pub(crate) struct NumberLoader;

impl AssetLoader for NumberLoader {
    type Asset = Number;
    const NAME: &str = "number";
    const EXTENSIONS: &[&str] = &["num"];

    fn load(&self, file: &LoadContext) -> Result<Number, BoxError> {
        match file.text()?.as_str() {
            "panic" => panic!("on purpose"),
            other if other.ends_with(".num") => {
                let path = file.relative(other);
                let number = String::from_utf8(file.bytes_of(&path)?)?.parse();
                Ok(Number(number.map_err(|cause| file.error_in(&path, cause))?))
            }
            digits => Ok(Number(digits.parse()?)),
        }
    }
}

/// Files in memory that note each thread that reads one.
#[derive(Clone, Default)]
pub(crate) struct Files {
    memory: MemoryFiles,
    pub(crate) readers: Arc<Mutex<Vec<ThreadId>>>,
}

impl FileSource for Files {
    fn size(&self, path: &Path) -> io::Result<u64> {
        self.memory.size(path)
    }

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let reader = std::thread::current().id();
        self.readers.lock().unwrap().push(reader);
        self.memory.read(path)
    }
}

impl Files {
    pub(crate) fn write(&self, name: &str, bytes: impl Into<Vec<u8>>) {
        self.memory.insert(format!("memory/{name}"), bytes);
    }

    pub(crate) fn change(&self, game: &Runner, name: &str, bytes: impl Into<Vec<u8>>) {
        self.write(name, bytes);
        store(game).reload(name);
        store(game).wait_until_idle();
    }

    pub(crate) fn app(&self) -> App {
        App::new().assets("memory").add_plugin(|engine| {
            AssetStore::of(engine.world()).set_file_source(self.clone());
            Ok(engine.add_asset_loader(NumberLoader)?)
        })
    }
}

pub(crate) fn store(game: &Runner) -> AssetStore {
    AssetStore::of(game.world())
}

pub(crate) fn scene(entities: &[(&str, &str)]) -> String {
    let entity = |(name, components): &(&str, &str)| {
        format!(r#"{{"id": "{name}", "name": "{name}", "components": {{{components}}}}}"#)
    };
    let entities: Vec<_> = entities.iter().map(entity).collect();
    format!(r#"{{"version": 1, "entities": [{}]}}"#, entities.join(","))
}

pub(crate) fn names(game: &Runner) -> Vec<String> {
    let names = game.world().read::<&Name>().into_iter();
    let mut names: Vec<_> = names.map(|name| name.as_str().to_owned()).collect();
    names.sort();
    names
}

/// One frame as a window runs it, after its loads have had time to end.
pub(crate) fn live(game: &mut Runner) -> Frame {
    let mut frame = Frame::at_fps(60).with_edit(Edit::SetMode(Mode::Play));
    store(game).wait_until_idle();
    poll_loads(game.world(), &mut frame.edits);
    game.engine_mut().tick(&frame).unwrap();
    assert!(game.engine_mut().take_refused_edits().is_empty());
    frame
}
