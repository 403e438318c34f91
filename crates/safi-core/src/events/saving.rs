//! Events in a save game: those that a reader has yet to get, and how many each has.

use std::any::type_name;
use std::sync::atomic::Ordering::Relaxed;

use safi_ecs::save::{SaveAs, SaveReader, SaveWriter, SavedValues, is_saveable};
use safi_ecs::{BoxError, short_name};
use serde::{Deserialize, Serialize};

use super::{Cursor, Event, Events, Queue, Readers};

#[derive(Default, Serialize, Deserialize)]
pub struct SavedQueue {
    events: Option<SavedValues>,
    /// By the name of the reader's system.
    unread: Vec<(String, usize)>,
}

impl<T: Event> Queue<T> {
    fn save(&self, writer: &mut SaveWriter) -> Result<SavedQueue, BoxError> {
        let unread = |cursor: &Cursor| {
            let count = self.end() - cursor.next.load(Relaxed).max(self.first);
            Some((cursor.reader.upgrade()?.to_string(), count as usize))
        };
        let unread: Vec<_> = self.cursors.iter().filter_map(unread).collect();
        let most = unread.iter().map(|(_, count)| *count).max().unwrap_or(0);
        let waiting = self.events.range(self.events.len() - most..);
        let events = (most > 0).then(|| writer.values(waiting)).transpose()?;
        Ok(SavedQueue { events, unread })
    }

    fn load(saved: SavedQueue, gated: usize, reader: &mut SaveReader) -> Self {
        let events = saved
            .events
            .map_or(Ok(Vec::new()), |events| reader.values::<T>(&events));
        let events = events.unwrap_or_else(|cause| {
            let name = short_name(type_name::<T>());
            reader.report_dropped(format!("the unread `{name}` events: {cause}"));
            Vec::new()
        });
        let readers = reader.world().singleton::<Readers<T>>();
        let cursors = readers.iter().flat_map(|all| &all.0[gated]).map(|reader| {
            let name = reader.upgrade();
            let found = saved
                .unread
                .iter()
                .find(|(saved, _)| Some(&**saved) == name.as_deref());
            let read = events
                .len()
                .saturating_sub(found.map_or(0, |(_, count)| *count));
            Cursor::new(read as u64, reader)
        });
        Self {
            cursors: cursors.collect(),
            events: events.into(),
            ..Self::default()
        }
    }
}

impl<T: Event> SaveAs for Events<T> {
    type Data = [SavedQueue; 2];

    fn save(&self, writer: &mut SaveWriter) -> Result<Self::Data, BoxError> {
        let saved = [self.0[0].save(writer)?, self.0[1].save(writer)?];
        if let Err(advice) = is_saveable::<T>()
            && !safi_ecs::save::is_reloading()
        {
            let name = short_name(type_name::<T>());
            tracing::warn!("a save will fail whenever a `{name}` event is unread: {advice}");
        }
        Ok(saved)
    }

    fn load([ungated, gated]: Self::Data, reader: &mut SaveReader) -> Result<Self, BoxError> {
        Ok(Self([
            Queue::load(ungated, 0, reader),
            Queue::load(gated, 1, reader),
        ]))
    }

    fn is_blank(&self) -> bool {
        self.0.iter().all(|queue| queue.cursors.is_empty())
    }
}
