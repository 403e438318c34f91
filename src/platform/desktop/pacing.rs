//! How long to rest between a window's frames.

use std::time::Duration;

use safi_window::Rest;

use crate::RunOptions;

const UNATTENDED: Duration = Duration::from_millis(100);
/// Software drivers do not wait for the monitor, so this stands in for one.
const SOFTWARE_REFRESH: Duration = Duration::from_nanos(1_000_000_000 / 60);
const HIDDEN: [Duration; 2] = [Duration::from_millis(1), Duration::from_millis(50)];

pub(super) struct Conditions {
    pub(super) seen: bool,
    /// The editor is in the background, and neither the game nor a script is running.
    pub(super) unattended: bool,
    pub(super) software_vsync: bool,
    pub(super) step: Duration,
}

impl Conditions {
    pub(super) fn rest(&self, options: &RunOptions) -> Rest {
        let periods = [options.fps, options.max_fps].into_iter().flatten();
        let asked = periods
            .map(|rate| Duration::from_secs_f64(rate.recip()))
            .max();
        if self.unattended {
            return Rest::UntilInput(asked.unwrap_or_default().max(UNATTENDED));
        }
        let own = if !self.seen {
            // With no monitor to wait for, one frame a step keeps the simulation's rate.
            Some(self.step.clamp(HIDDEN[0], HIDDEN[1]))
        } else {
            self.software_vsync.then_some(SOFTWARE_REFRESH)
        };
        match options.fps {
            // Frames of a set length have to come at that rate for time to pass as it should.
            Some(_) => asked,
            None => asked.max(own),
        }
        .map_or(Rest::None, Rest::Paced)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PLAYING: Conditions = Conditions {
        seen: true,
        unattended: false,
        software_vsync: false,
        step: Duration::from_millis(10),
    };

    fn rest(conditions: Conditions, words: &str) -> Rest {
        conditions.rest(&RunOptions::from_args(words.split(' ')).unwrap())
    }

    #[test]
    fn a_window_rests_unless_the_monitor_paces_it() {
        let paced = |milliseconds| Rest::Paced(Duration::from_millis(milliseconds));
        let hidden = || Conditions {
            seen: false,
            ..PLAYING
        };
        let unattended = || Conditions {
            unattended: true,
            ..PLAYING
        };
        assert_eq!(rest(PLAYING, "game"), Rest::None);
        assert_eq!(rest(PLAYING, "game --max-fps 25"), paced(40));
        assert_eq!(rest(hidden(), "game"), paced(10));
        assert_eq!(rest(hidden(), "game --max-fps 500"), paced(10));
        assert_eq!(rest(hidden(), "game --fps 500"), paced(2));
        assert_eq!(rest(unattended(), "game"), Rest::UntilInput(UNATTENDED));
    }
}
