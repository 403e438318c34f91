//! The files that a game uses, as typed assets: loaded once on worker threads, shared, reloaded when
//! they change, and freed when unused.
//!
//! The store knows no format. Each kind of asset comes with an [`AssetLoader`], and every loader
//! gets its bytes from one [`FileSource`].
//!
//! ```
//! use safi_store::{AssetLoader, AssetStore, BoxError, LoadContext, MemoryFiles};
//!
//! struct Words(Vec<String>);
//! struct WordsLoader;
//!
//! impl AssetLoader for WordsLoader {
//!     type Asset = Words;
//!     const NAME: &str = "words";
//!     const EXTENSIONS: &[&str] = &["txt"];
//!
//!     fn load(&self, file: &LoadContext) -> Result<Words, BoxError> {
//!         Ok(Words(file.text()?.split_whitespace().map(String::from).collect()))
//!     }
//! }
//!
//! let (store, files) = (AssetStore::default(), MemoryFiles::default());
//! files.insert("names.txt", "Ash Birch Cedar");
//! store.set_file_source(files);
//! store.add_loader(WordsLoader)?;
//! assert_eq!(store.load::<Words>("names.txt")?.0.len(), 3);
//! # Ok::<(), BoxError>(())
//! ```

mod context;
pub mod driver;
mod entry;
mod error;
mod files;
mod history;
pub mod jobs;
pub mod journal;
mod loader;
mod path;
mod progress;
mod replace;
mod state;
mod store;
#[cfg(feature = "hot-reload")]
mod watch;
#[cfg(feature = "ecs")]
mod world;

pub use context::LoadContext;
pub use error::{BoxError, LoadError, LoadErrorKind, excerpt, one_line};
pub use files::{Disk, FileSource, MemoryFiles, SourceFile};
pub use loader::{Asset, AssetKind, AssetLoader};
pub use path::{AssetPath, with_asset_paths};
pub use progress::LoadProgress;
pub use replace::replace_file;
pub use store::AssetStore;
#[cfg(feature = "ecs")]
pub use world::AssetRoot;
