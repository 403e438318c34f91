//! The frames of a run, in compressed pages that move to a temporary file when memory is short.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::mem;
use std::sync::Arc;

use safi_core::Frame;

use super::Moment;
use super::audit::Marks;

const PAGE_FRAMES: u64 = 256;
const PAGE_BYTES: usize = 64 << 10;

#[derive(Clone)]
enum Contents {
    Memory(Arc<[u8]>),
    Disk { offset: u64, length: usize },
}

#[derive(Clone)]
struct Page {
    /// The moment before its first frame.
    after: Moment,
    contents: Contents,
}

/// A frame, and the count of steps and the marks when it had run.
pub(super) type Entry = (Frame, u64, Marks);

#[derive(Clone)]
pub(super) struct FrameLog {
    pages: Vec<Page>,
    /// The frames after the last page, not yet compressed.
    open: Vec<u8>,
    open_after: Moment,
    last: Moment,
    /// The page last read. The open one counts as `pages.len()`.
    unpacked: Option<(usize, Vec<Entry>)>,
    in_memory: usize,
    memory_limit: usize,
    /// The pages before this one are on disk.
    spilled: usize,
    /// Copies of a log share it, so it only grows.
    file: Option<Arc<File>>,
}

impl FrameLog {
    pub(super) fn new(start: Moment, memory_limit: usize) -> Self {
        Self {
            pages: Vec::new(),
            open: Vec::new(),
            open_after: start,
            last: start,
            unpacked: None,
            in_memory: 0,
            memory_limit,
            spilled: 0,
            file: None,
        }
    }

    pub(super) fn last(&self) -> Moment {
        self.last
    }

    pub(super) fn bytes(&self) -> usize {
        self.in_memory + self.open.len() + size_of_val(self.pages.as_slice())
    }

    pub(super) fn push(&mut self, frame: &Frame, steps: u64, marks: &Marks) {
        self.unpacked = None;
        self.open = postcard::to_extend(&(frame, steps, marks), mem::take(&mut self.open))
            .expect("plain data of known length always fits a Vec");
        self.last = Moment {
            frame: self.last.frame + 1,
            steps,
        };
        if self.last.frame - self.open_after.frame < PAGE_FRAMES && self.open.len() < PAGE_BYTES {
            return;
        }
        let packed = lz4_flex::compress_prepend_size(&mem::take(&mut self.open));
        self.in_memory += packed.len();
        self.pages.push(Page {
            after: mem::replace(&mut self.open_after, self.last),
            contents: Contents::Memory(packed.into()),
        });
        self.spill_to(self.memory_limit);
    }

    /// A copy that takes little memory, since both then have their pages on disk.
    pub(super) fn share(&mut self) -> Self {
        self.unpacked = None;
        if self.memory_limit != usize::MAX {
            self.spill_to(0);
        }
        self.clone()
    }

    fn spill_to(&mut self, limit: usize) {
        if let Err(cause) = self.spill(limit) {
            tracing::warn!(
                "history cannot use a temporary file, so its log stays in memory: {cause}"
            );
            self.memory_limit = usize::MAX;
        }
    }

    fn spill(&mut self, limit: usize) -> io::Result<()> {
        while self.in_memory > limit && !safi_host::IS_WEB {
            let mut file: &File = match &mut self.file {
                Some(file) => file,
                none => none.insert(Arc::new(tempfile::tempfile()?)),
            };
            let contents = &mut self.pages[self.spilled].contents;
            if let Contents::Memory(packed) = contents {
                let (offset, length) = (file.seek(SeekFrom::End(0))?, packed.len());
                file.write_all(packed)?;
                *contents = Contents::Disk { offset, length };
                self.in_memory -= length;
            }
            self.spilled += 1;
        }
        Ok(())
    }

    /// The frame that follows the moment `frame`.
    pub(super) fn entry_after(&mut self, frame: u64) -> io::Result<&Entry> {
        let (after, entries) = self.last_page(|start| start.frame <= frame)?;
        let nth = frame.checked_sub(after.frame);
        nth.and_then(|nth| entries.get(nth as usize))
            .ok_or_else(|| io::Error::other(format!("it has no frame after {frame}")))
    }

    /// The frames from the one that follows the moment `frame` up to `last`.
    pub(super) fn entries(&mut self, frame: u64, last: u64) -> io::Result<Vec<Entry>> {
        (frame..last)
            .map(|after| self.entry_after(after).cloned())
            .collect()
    }

    /// The last moment that is `early` enough, or else the first.
    pub(super) fn last_moment(&mut self, early: impl Fn(Moment) -> bool) -> io::Result<Moment> {
        let (after, entries) = self.last_page(&early)?;
        let moments = (after.frame + 1..)
            .zip(entries)
            .map(|(frame, &(_, steps, _))| Moment { frame, steps });
        Ok(moments
            .take_while(|&moment| early(moment))
            .last()
            .unwrap_or(after))
    }

    /// Forgets the frames after `last`.
    pub(super) fn truncate(&mut self, last: Moment) -> io::Result<()> {
        let (after, _) = self.last_page(|start| start.frame <= last.frame)?;
        let (index, entries) = self.unpacked.take().expect("it was just unpacked");
        for page in self.pages.drain(index..).rev() {
            if let Contents::Memory(packed) = page.contents {
                self.in_memory -= packed.len();
            }
        }
        self.spilled = self.spilled.min(index);
        (self.open_after, self.last) = (after, after);
        self.open.clear();
        for (frame, steps, marks) in &entries[..(last.frame - after.frame) as usize] {
            self.push(frame, *steps, marks);
        }
        Ok(())
    }

    /// The last page that starts `early` enough, or else the first.
    fn last_page(&mut self, early: impl Fn(Moment) -> bool) -> io::Result<(Moment, &[Entry])> {
        let index = match early(self.open_after) {
            true => self.pages.len(),
            false => self
                .pages
                .partition_point(|page| early(page.after))
                .saturating_sub(1),
        };
        if self
            .unpacked
            .as_ref()
            .is_none_or(|(unpacked, _)| *unpacked != index)
        {
            self.unpacked = Some((index, self.unpack(index)?));
        }
        let after = self
            .pages
            .get(index)
            .map_or(self.open_after, |page| page.after);
        Ok((
            after,
            self.unpacked.as_ref().map_or(&[], |(_, entries)| entries),
        ))
    }

    fn unpack(&self, index: usize) -> io::Result<Vec<Entry>> {
        let expand =
            |packed: &[u8]| lz4_flex::decompress_size_prepended(packed).map_err(io::Error::other);
        let bytes = match self.pages.get(index).map(|page| &page.contents) {
            None => self.open.clone(),
            Some(Contents::Memory(packed)) => expand(packed)?,
            Some(&Contents::Disk { offset, length }) => {
                let mut file = self.file.as_deref().ok_or(io::ErrorKind::NotFound)?;
                let mut packed = vec![0; length];
                file.seek(SeekFrom::Start(offset))?;
                file.read_exact(&mut packed)?;
                expand(&packed)?
            }
        };
        let (mut entries, mut rest) = (Vec::new(), bytes.as_slice());
        while !rest.is_empty() {
            let entry;
            (entry, rest) = postcard::take_from_bytes(rest).map_err(io::Error::other)?;
            entries.push(entry);
        }
        Ok(entries)
    }
}
