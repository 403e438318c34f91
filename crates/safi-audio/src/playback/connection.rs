//! Keeps a sound device open: notices when it has gone, and looks for another.

use std::thread::{self, JoinHandle};
use std::time::Duration;

use safi_host::time::Instant;

/// A device that asks for no samples for this long has gone. A missing one is looked for this often.
const PATIENCE: Duration = Duration::from_secs(2);

pub(super) trait Device: Sized + Send + 'static {
    fn open() -> Result<Self, String>;

    /// Whether it has asked for samples since the last call.
    fn has_played(&mut self) -> bool;
}

pub(super) enum Connection<D> {
    /// The first sound opens the device, so a silent game never touches it.
    Unopened,
    Open {
        device: D,
        heard: Instant,
    },
    Missing {
        since: Instant,
    },
    /// On another thread, since a failing attempt can take longer than a frame.
    Looking(JoinHandle<Result<D, String>>),
}

impl<D: Device> Connection<D> {
    pub(super) fn device(&mut self) -> Option<&mut D> {
        match self {
            Self::Open { device, .. } => Some(device),
            _ => None,
        }
    }

    /// Whether a device is open. It gives false at least once between two devices.
    pub(super) fn update(&mut self, now: Instant) -> bool {
        let missing = || Self::Missing { since: now };
        let opened = |device| Self::Open { device, heard: now };
        *self = match std::mem::replace(self, Self::Unopened) {
            Self::Unopened => D::open().map(opened).unwrap_or_else(|error| {
                tracing::warn!("no sound device could be opened, so the game is silent: {error}");
                missing()
            }),
            Self::Open { mut device, heard } => match device.has_played() {
                true => opened(device),
                false if now < heard + PATIENCE => Self::Open { device, heard },
                false => {
                    tracing::warn!(
                        "the sound device has gone; the game is silent until one is back"
                    );
                    missing()
                }
            },
            Self::Missing { since } if now >= since + PATIENCE => {
                let builder = thread::Builder::new().name("safi-speakers".into());
                builder
                    .spawn(D::open)
                    .map_or_else(|_| missing(), Self::Looking)
            }
            Self::Looking(search) if search.is_finished() => match search.join() {
                Ok(Ok(device)) => opened(device),
                _ => missing(),
            },
            waiting => waiting,
        };
        self.device().is_some()
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicU32, Ordering::SeqCst};

    use super::*;

    /// The number of the device that is plugged in, or 0.
    static PLUGGED: AtomicU32 = AtomicU32::new(0);

    struct Headphones(u32);

    impl Device for Headphones {
        fn open() -> Result<Self, String> {
            let number = PLUGGED.load(SeqCst);
            (number > 0)
                .then_some(Self(number))
                .ok_or("unplugged".into())
        }

        fn has_played(&mut self) -> bool {
            PLUGGED.load(SeqCst) == self.0
        }
    }

    #[test]
    fn sound_comes_back_with_a_device() {
        let (mut connection, mut now) = (Connection::<Headphones>::Unopened, Instant::now());
        let mut ten_seconds_with = |number| {
            PLUGGED.store(number, SeqCst);
            for _ in 0..20 {
                now += Duration::from_millis(500);
                connection.update(now);
                while matches!(connection, Connection::Looking(_)) {
                    connection.update(now);
                }
            }
            connection.device().map_or(0, |device| device.0)
        };
        for number in [0, 1, 1, 0, 2, 3] {
            assert_eq!(ten_seconds_with(number), number);
        }
    }
}
