//! A virtual screen, with keys to press and pixels to read.

use std::collections::HashSet;
use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use crate::{Result, shell};

pub(super) const SIZE: [usize; 2] = [1280, 720];
/// Shaders take long to compile without a graphics card.
const PATIENCE: Duration = Duration::from_secs(180);

/// A process that is asked to end when this is dropped.
pub(super) struct Running(pub(super) Child);

impl Running {
    pub(super) fn first_line(&mut self, start: &str) -> Result<String> {
        let lines =
            BufReader::new(self.0.stdout.as_mut().ok_or("its output is not piped")?).lines();
        let found = lines
            .map_while(std::result::Result::ok)
            .find(|line| line.starts_with(start));
        Ok(found.ok_or("it has ended early")?)
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        if matches!(self.0.try_wait(), Ok(None)) {
            // Unlike `Child::kill`, this lets it end its own children.
            _ = Command::new("kill").arg(self.0.id().to_string()).status();
            _ = self.0.wait();
        }
    }
}

pub(super) struct Screen {
    pub(super) display: String,
    folder: PathBuf,
    _server: Running,
}

pub(super) struct Picture(Vec<[u8; 3]>);

impl Picture {
    pub(super) fn colours(&self) -> usize {
        self.0.iter().collect::<HashSet<_>>().len()
    }

    /// The share of pixels that plainly differ.
    pub(super) fn change_from(&self, other: &Self) -> f32 {
        let differs =
            |(a, b): &(&[u8; 3], &[u8; 3])| a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) > 16);
        self.0.iter().zip(&other.0).filter(differs).count() as f32 / self.0.len() as f32
    }
}

/// Asks until there is an answer.
pub(super) fn wait_for<T>(what: &str, mut ask: impl FnMut() -> Result<Option<T>>) -> Result<T> {
    let start = Instant::now();
    while start.elapsed() < PATIENCE {
        std::thread::sleep(Duration::from_millis(500));
        if let Some(answer) = ask()? {
            return Ok(answer);
        }
    }
    Err(format!("gave up waiting for {what}").into())
}

impl Screen {
    pub(super) fn open(folder: &Path) -> Result<Self> {
        let mut xvfb = Command::new("Xvfb");
        xvfb.args(["-displayfd", "1", "-nolisten", "tcp", "-screen", "0"]);
        xvfb.arg(format!("{}x{}x24", SIZE[0], SIZE[1]))
            .arg("-fbdir")
            .arg(folder);
        let mut server = Running(xvfb.stdout(Stdio::piped()).spawn()?);
        Ok(Self {
            display: format!(":{}", server.first_line("")?),
            folder: folder.to_owned(),
            _server: server,
        })
    }

    pub(super) fn xdotool(&self, words: &str) -> Result {
        shell::run(
            Command::new("xdotool")
                .args(words.split(' '))
                .env("DISPLAY", &self.display),
        )
    }

    /// Also leaves it as `NAME.ppm`, to look at.
    pub(super) fn picture(&self, name: &str) -> Result<Picture> {
        // The file ends with the pixels, as blue, green, red and a spare byte.
        let file = fs::read(self.folder.join("Xvfb_screen0"))?;
        let pixels = file.rchunks_exact(4).take(SIZE[0] * SIZE[1]).rev();
        let pixels: Vec<_> = pixels.map(|pixel| [pixel[2], pixel[1], pixel[0]]).collect();
        let head = format!("P6 {} {} 255\n", SIZE[0], SIZE[1]);
        fs::write(
            self.folder.join(format!("{name}.ppm")),
            [head.as_bytes(), pixels.as_flattened()].concat(),
        )?;
        Ok(Picture(pixels))
    }
}
