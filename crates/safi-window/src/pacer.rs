//! The frame-rate cap.

use std::time::{Duration, Instant};

/// Holds a loop to a rate. It aims at a grid of deadlines, so that one late wake-up does not
/// lower the rate, and it never hurries to make up for more than one frame.
#[derive(Debug, Default)]
pub struct Pacer {
    deadline: Option<Instant>,
}

impl Pacer {
    /// Sleeps until `period` after the last deadline. The last fraction of a millisecond is spun,
    /// because a sleeping thread wakes late.
    pub fn wait(&mut self, period: Duration) {
        spin_sleep::sleep_until(self.next_deadline(Instant::now(), period));
    }

    fn next_deadline(&mut self, now: Instant, period: Duration) -> Instant {
        let on_grid = self.deadline.and_then(|last| last.checked_add(period));
        let reachable = on_grid.filter(|due| now.saturating_duration_since(*due) < period);
        *self.deadline.insert(reachable.unwrap_or(now))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MILLISECOND: Duration = Duration::from_millis(1);

    #[test]
    fn late_wake_ups_do_not_add_up_and_a_hitch_is_not_made_up_for() {
        let (mut pacer, start, period) = (Pacer::default(), Instant::now(), 10 * MILLISECOND);
        let mut now = start;
        for frame in 0..1000 {
            let deadline = pacer.next_deadline(now, period);
            assert_eq!(deadline, start + frame * period);
            now = deadline + (frame % 13) * MILLISECOND;
        }
        now += 500 * MILLISECOND;
        assert_eq!(pacer.next_deadline(now, period), now);
        assert_eq!(pacer.next_deadline(now, period), now + period);
    }
}
