//! Moves data among tiles, and within them.
//!
//! What is sent is first packed into the outboxes, and then each receiver takes from those. So every source is read
//! before any destination is written, and in each half a thread changes only its own outboxes or tiles.

use std::{
    ops::Range,
    sync::atomic::{AtomicBool, Ordering},
};

use super::{Chip, chip::TileState, parallel::PerTile};
use crate::memory::Memory;

/// One copy of consecutive bytes.
#[derive(Clone, Copy, Debug)]
pub(in crate::graph) struct Transfer {
    /// The tile that has the source: in its memory if this packs an outbox, and in its outbox if this delivers. It is
    /// `None` for a copy within the memory that is written.
    pub tile: Option<u16>,
    pub from: u32,
    pub to: u32,
    pub bytes: u32,
}

impl Transfer {
    #[inline]
    fn source(self) -> Range<usize> {
        self.from as usize..(self.from + self.bytes) as usize
    }

    #[inline]
    fn destination(self) -> Range<usize> {
        self.to as usize..(self.to + self.bytes) as usize
    }

    /// Copies into `memory` from `source`, or else from itself.
    #[inline]
    fn copy(self, memory: &mut Memory, source: Option<&Memory>) {
        // With a constant length the copy compiles to one load and one store, and not to a call of `memcpy`.
        match self.bytes {
            2 => Self { bytes: 2, ..self }.copy_bytes(memory, source),
            4 => Self { bytes: 4, ..self }.copy_bytes(memory, source),
            _ => self.copy_bytes(memory, source),
        }
    }

    #[inline(always)]
    fn copy_bytes(self, memory: &mut Memory, source: Option<&Memory>) {
        match source {
            Some(source) => memory.bytes_mut(self.destination()).copy_from_slice(source.bytes(self.source())),
            None => memory.bytes_mut(0..memory.len()).copy_within(self.source(), self.to as usize),
        }
    }

    /// Makes the destination unwritten wherever the source is, and returns whether any of the source is unwritten.
    #[inline]
    fn carry_gaps(self, memory: &mut Memory, source: Option<&Memory>) -> bool {
        let gaps: Vec<_> = source.unwrap_or(memory).written().gaps(self.source()).collect();
        let shift = |offset| offset - self.from as usize + self.to as usize;
        gaps.iter().for_each(|gap| memory.forget(shift(gap.start)..shift(gap.end)));
        !gaps.is_empty()
    }
}

/// The transfers into one memory, in the order of their destinations.
#[derive(Debug)]
struct Batch(Box<[Transfer]>);

impl Batch {
    fn new(mut transfers: Vec<Transfer>) -> Self {
        transfers.dedup_by(|next, kept| {
            let continues =
                (kept.tile, kept.from + kept.bytes, kept.to + kept.bytes) == (next.tile, next.from, next.to);
            kept.bytes += if continues { next.bytes } else { 0 };
            continues
        });
        Self(transfers[..].into())
    }

    /// Makes the transfers. If the mode is `checked`, it marks their destinations as written.
    #[inline]
    fn copy<'a>(&self, memory: &mut Memory, checked: bool, source_of: impl Fn(Transfer) -> Option<&'a Memory>) {
        self.0.iter().for_each(|&transfer| transfer.copy(memory, source_of(transfer)));
        if checked {
            for joined in self.0.chunk_by(|transfer, next| transfer.to + transfer.bytes == next.to) {
                memory.written_mut().insert(joined[0].destination().start..joined[joined.len() - 1].destination().end);
            }
        }
    }
}

#[derive(Debug)]
pub(in crate::graph) struct Exchange {
    sends: PerTile<Batch>,
    receives: PerTile<Batch>,
}

impl Exchange {
    /// An exchange that fills the outboxes of some tiles with `sends`, and then the memories of some with `receives`.
    pub fn new(sends: Vec<(u32, Vec<Transfer>)>, receives: Vec<(u32, Vec<Transfer>)>) -> Self {
        let [sends, receives] = [sends, receives].map(|tiles| {
            PerTile::new(tiles.into_iter().map(|(tile, transfers)| (tile, Batch::new(transfers))).collect())
        });
        Self { sends, receives }
    }

    /// The tiles whose outboxes it uses, each with the bytes that it needs there.
    pub fn outbox_sizes(&self) -> impl Iterator<Item = (u32, usize)> {
        self.sends.works.iter().map(|(tile, batch)| (*tile, batch.0.last().map_or(0, |last| last.destination().end)))
    }

    /// Moves the data. In checked mode, the destination of an unwritten byte becomes unwritten.
    pub fn run(&mut self, chip: &mut Chip) {
        let (tiles, outboxes) = pack(&mut self.sends, chip);
        self.receives.run(tiles, |_, tile, batch| outboxes.deliver(batch, &mut tile.memory));
    }

    /// Does the first half of [`run`](Self::run). It gives the tiles, and a function that does the rest for one of
    /// them.
    ///
    /// A tile that receives just before it computes still has the data in the host's cache.
    pub(super) fn start<'a>(
        &'a mut self,
        chip: &'a mut Chip,
    ) -> (&'a mut [TileState], impl Fn(u32, &mut Memory) + Sync) {
        let ((tiles, outboxes), receives) = (pack(&mut self.sends, chip), &self.receives.works);
        let receive = move |tile: u32, memory: &mut Memory| {
            if let Ok(position) = receives.binary_search_by_key(&tile, |&(tile, _)| tile) {
                outboxes.deliver(&receives[position].1, memory);
            }
        };
        (tiles, receive)
    }
}

/// The outboxes, once they are packed.
struct Outboxes<'a> {
    memories: &'a [Memory],
    checked: bool,
    /// Whether any byte in them is unwritten.
    have_gaps: bool,
}

fn pack<'a>(sends: &mut PerTile<Batch>, chip: &'a mut Chip) -> (&'a mut [TileState], Outboxes<'a>) {
    let (Chip { tiles, outboxes, checked }, have_gaps) = (chip, AtomicBool::new(false));
    let source_of = |transfer: Transfer| transfer.tile.map(|sender| &tiles[usize::from(sender)].memory);
    sends.run(outboxes, |_, outbox, batch| {
        batch.copy(outbox, *checked, source_of);
        if *checked && batch.0.iter().fold(false, |any, &it| it.carry_gaps(outbox, source_of(it)) | any) {
            have_gaps.store(true, Ordering::Relaxed);
        }
    });
    (tiles, Outboxes { memories: outboxes, checked: *checked, have_gaps: have_gaps.into_inner() })
}

impl Outboxes<'_> {
    fn deliver(&self, batch: &Batch, memory: &mut Memory) {
        let source_of = |transfer: Transfer| transfer.tile.map(|sender| &self.memories[usize::from(sender)]);
        batch.copy(memory, self.checked, source_of);
        if self.checked {
            for &transfer in batch.0.iter().filter(|transfer| self.have_gaps || transfer.tile.is_none()) {
                transfer.carry_gaps(memory, source_of(transfer));
            }
        }
    }
}
