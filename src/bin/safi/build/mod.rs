//! `safi build`: a game as its players get it.

mod assets;
mod cargo;
mod desktop;
mod serve;
mod web;

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum, ValueHint};
use safi::{Error, Result};

use self::cargo::Package;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Platform {
    Linux,
    Windows,
    Web,
}

#[derive(Args)]
pub(crate) struct Options {
    /// Where it is to run
    #[arg(long = "for", value_name = "PLATFORM")]
    platform: Platform,
    /// Then serve the web folder on this machine alone, at this port
    #[arg(long, value_name = "PORT", num_args = 0..=1, default_missing_value = "8000")]
    serve: Option<u16>,
    /// Build quickly, without optimising
    #[arg(long)]
    debug: bool,
    /// Cargo features to turn on; the default ones are off, so that the editor is left out
    #[arg(long, value_name = "LIST")]
    features: Option<String>,
    /// Which of the package's programs to build
    #[arg(long, value_name = "NAME", conflicts_with = "example")]
    bin: Option<String>,
    /// Build this example of the package
    #[arg(long, value_name = "NAME")]
    example: Option<String>,
    /// The folder of assets [default: `assets` in the package]
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    assets: Option<PathBuf>,
    /// Where to put the result [default: `dist` in the package]
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    out: Option<PathBuf>,
    /// The one in the working directory, which may be part of a workspace.
    #[arg(skip)]
    package: String,
}

pub(crate) fn run(mut options: Options) -> Result<()> {
    if options.serve.is_some() && options.platform != Platform::Web {
        return Err(Error::Usage("--serve needs --for web".into()));
    }
    let package = Package::find()?;
    if options.bin.is_none() && options.example.is_none() {
        options.bin = Some(package.only_program()?);
    }
    options.package.clone_from(&package.name);
    let options = &options;
    let out = (options.out.clone()).unwrap_or_else(|| package.folder.join("dist"));
    // These can fail, and the build takes minutes.
    let assets = match &options.assets {
        Some(folder) => assets::list(folder)?,
        None if package.folder.join("assets").exists() => {
            assets::list(&package.folder.join("assets"))?
        }
        None => Vec::new(),
    };
    let server = options.serve.map(serve::listen).transpose()?;
    let made = match options.platform {
        Platform::Web => web::build(&package, options, &assets, &out)?,
        _ => desktop::build(options, &assets, &out)?,
    };
    crate::print(format!("Made {}\n", made.display()))?;
    server.map_or(Ok(()), |server| serve::serve(&server, &made))
}

fn failure(message: impl Into<String>) -> Error {
    Error::Other(message.into().into())
}

fn cannot_write(path: &Path) -> impl Fn(std::io::Error) -> Error {
    |cause| Error::Write {
        path: path.to_owned(),
        cause,
    }
}

fn read(path: &Path) -> Result<Vec<u8>> {
    std::fs::read(path).map_err(|cause| failure(format!("cannot read {}: {cause}", path.display())))
}

/// Writes a file, in a folder that may be new. One that is the same keeps its time, so that Cargo
/// does not build again.
fn write(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    if std::fs::read(path).is_ok_and(|old| old == bytes.as_ref()) {
        return Ok(());
    }
    let folder = path.parent().map_or(Ok(()), std::fs::create_dir_all);
    (folder.and_then(|()| std::fs::write(path, bytes))).map_err(cannot_write(path))
}
