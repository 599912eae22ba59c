//! Moves data among tiles, and within them.
//!
//! Each sender first packs what it sends into its outbox, and then each receiver takes from the outboxes. So every
//! source is read before any destination is written, and in each half a thread changes only its own tiles.

use std::{
    ops::Range,
    sync::atomic::{AtomicBool, Ordering},
};

use super::{Chip, TileRange, parallel::PerTile};
use crate::{graph::Traffic, memory::Memory};

/// Bytes that a tile sends, or receives, in a cycle.
const BYTES_A_CYCLE: u64 = 4;

/// One copy of consecutive bytes.
#[derive(Clone, Copy, Debug)]
struct Transfer {
    /// The tile whose outbox has the source, or `None` for the tile's own memory.
    outbox: Option<u16>,
    from: u32,
    to: u32,
    bytes: u32,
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
struct Batch {
    transfers: Vec<Transfer>,
    /// The destinations, joined where they touch.
    filled: Vec<Range<usize>>,
    /// Whether any transfer is from the memory itself.
    has_direct: bool,
}

impl Batch {
    fn new(transfers: Vec<Transfer>) -> Self {
        let joined = transfers.chunk_by(|transfer, next| transfer.to + transfer.bytes == next.to);
        let filled = joined.map(|run| run[0].destination().start..run[run.len() - 1].destination().end).collect();
        Self { filled, has_direct: transfers.iter().any(|transfer| transfer.outbox.is_none()), transfers }
    }

    #[inline]
    fn copy<'a>(&self, memory: &mut Memory, source_of: impl Fn(Transfer) -> Option<&'a Memory>) {
        self.transfers.iter().for_each(|&transfer| transfer.copy(memory, source_of(transfer)));
    }

    fn mark_written(&self, memory: &mut Memory) {
        self.filled.iter().for_each(|range| memory.written_mut().insert(range.clone()));
    }
}

#[derive(Debug)]
pub(in crate::graph) struct Exchange {
    sends: PerTile<Batch>,
    receives: PerTile<Batch>,
}

impl Exchange {
    /// Plans `moves`, and makes room for them in the outboxes. A move within a tile is direct, unless some source
    /// `overlaps` a destination.
    pub fn new(mut moves: Vec<[TileRange; 2]>, overlaps: bool, chip: &mut Chip) -> (Self, Traffic) {
        moves.sort_unstable_by_key(|[from, _]| (from.tile, from.offset));
        let (mut sends, mut deliveries) = (Vec::new(), Vec::with_capacity(moves.len()));
        let (mut traffic, mut busiest) = (Traffic::default(), 0);
        for own in moves.chunk_by(|a, b| a[0].tile == b[0].tile) {
            let (tile, mut packs) = (own[0][0].tile, Vec::new());
            for &[from, to] in own {
                let direct = Transfer { outbox: None, from: from.offset, to: to.offset, bytes: to.bytes };
                let staged = (overlaps || to.tile != tile).then(|| pack(&mut packs, from));
                deliveries.push((
                    to.tile,
                    staged.map_or(direct, |from| Transfer { outbox: Some(tile as u16), from, ..direct }),
                ));
            }
            busiest = busiest.max(sent_bytes(own));
            if let Some(last) = packs.last() {
                chip.outboxes[tile as usize].grow(last.destination().end);
                sends.push((tile, Batch::new(packs)));
            }
        }
        drop(moves);

        deliveries.sort_unstable_by_key(|&(tile, transfer)| (tile, transfer.to));
        let receives = deliveries.chunk_by(|a, b| a.0 == b.0).map(|own| {
            let (tile, mut received) = (own[0].0, 0);
            let mut transfers: Vec<Transfer> = own.iter().map(|&(_, transfer)| transfer).collect();
            transfers.dedup_by(|next, kept| {
                let continues =
                    (kept.outbox, kept.from + kept.bytes, kept.to + kept.bytes) == (next.outbox, next.from, next.to);
                kept.bytes += if continues { next.bytes } else { 0 };
                continues
            });
            for transfer in &transfers {
                let is_local = transfer.outbox.is_none_or(|sender| u32::from(sender) == tile);
                *if is_local { &mut traffic.local_bytes } else { &mut received } += u64::from(transfer.bytes);
            }
            traffic.exchanged_bytes += received;
            busiest = busiest.max(received);
            (tile, Batch::new(transfers))
        });
        let receives = PerTile::new(receives.collect());
        (
            Self { sends: PerTile::new(sends), receives },
            Traffic { exchange_cycles: busiest.div_ceil(BYTES_A_CYCLE), ..traffic },
        )
    }

    /// Moves the data. In checked mode, the destination of an unwritten byte becomes unwritten.
    pub fn run(&mut self, chip: &mut Chip) {
        let Chip { tiles, outboxes, checked } = chip;
        let any_gaps_sent = AtomicBool::new(false);
        self.sends.run(outboxes, |tile, outbox, batch| {
            let source = Some(&tiles[tile as usize].memory);
            batch.copy(outbox, |_| source);
            if *checked {
                batch.mark_written(outbox);
                if batch.transfers.iter().fold(false, |any, transfer| transfer.carry_gaps(outbox, source) | any) {
                    any_gaps_sent.store(true, Ordering::Relaxed);
                }
            }
        });
        let any_gaps_sent = any_gaps_sent.into_inner();
        let source_of = |transfer: Transfer| transfer.outbox.map(|sender| &outboxes[usize::from(sender)]);
        self.receives.run(tiles, |_, tile, batch| {
            batch.copy(&mut tile.memory, source_of);
            if *checked {
                batch.mark_written(&mut tile.memory);
                if any_gaps_sent || batch.has_direct {
                    for &transfer in
                        batch.transfers.iter().filter(|transfer| any_gaps_sent || transfer.outbox.is_none())
                    {
                        transfer.carry_gaps(&mut tile.memory, source_of(transfer));
                    }
                }
            }
        });
    }
}

/// Adds `source`, which starts no lower than those before it, to what a tile packs. Gives its offset in the outbox.
fn pack(packs: &mut Vec<Transfer>, source: TileRange) -> u32 {
    match packs.last_mut() {
        Some(last) if source.offset <= last.from + last.bytes => {
            last.bytes = last.bytes.max(source.offset + source.bytes - last.from);
            last.to + (source.offset - last.from)
        }
        last => {
            let to = last.map_or(0, |last| last.to + last.bytes);
            packs.push(Transfer { outbox: None, from: source.offset, to, bytes: source.bytes });
            to
        }
    }
}

/// The bytes that one tile's sorted `moves` send to others. Any number of tiles can listen to the same byte.
fn sent_bytes(moves: &[[TileRange; 2]]) -> u64 {
    let remote = moves.iter().filter(|[from, to]| from.tile != to.tile).map(|[from, _]| from.offsets());
    let (sent, _) = remote.fold((0, 0), |(sent, reach): (usize, usize), offsets| {
        (sent + offsets.end.saturating_sub(offsets.start.max(reach)), reach.max(offsets.end))
    });
    sent as u64
}
