//! When in the run each message came.

use std::collections::VecDeque;

use safi_timeline::Timeline;
use serde::{Deserialize, Serialize};

use crate::log::{Level, Log};
use crate::widgets;

const MAX_MARKS: usize = 2000;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct LogMark {
    pub(crate) frame: u64,
    pub(crate) step: u64,
    pub(crate) level: Level,
    pub(crate) text: String,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct LogMarks {
    pub(crate) all: VecDeque<LogMark>,
    /// The serial of the last message seen, and the timeline's count of branches.
    #[serde(skip)]
    seen: Option<(u64, u32)>,
}

impl LogMarks {
    /// Call it in every pass. What is new in the log then came in the frame that has just run.
    pub(crate) fn follow(&mut self, log: &Log, timeline: &Timeline) {
        let messages = log.lock();
        let now = (
            messages.list.back().map_or(0, |last| last.serial),
            timeline.branches(),
        );
        let (serial, branches) = self.seen.replace(now).unwrap_or(now);
        if timeline.frame_range().is_none() {
            return self.all.clear();
        }
        if let Some(left) = timeline.futures().last().filter(|_| branches != now.1) {
            self.all.retain(|mark| mark.step <= *left.start());
        }
        let is_first_run = timeline.ran_live() || !timeline.is_looking_back();
        let new = messages
            .list
            .partition_point(|message| message.serial <= serial);
        for message in messages.list.range(new..).filter(|_| is_first_run) {
            let (frame, step, text) = (
                timeline.frame(),
                timeline.step(),
                widgets::shortened(&message.text, 200),
            );
            self.all.push_back(LogMark {
                frame,
                step,
                level: message.level,
                text,
            });
        }
        self.all.drain(..self.all.len().saturating_sub(MAX_MARKS));
    }
}
