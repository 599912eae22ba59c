//! Plans how the host carries out an exchange, and counts what it would cost on the chip.
//!
//! Each piece that goes to another tile passes through an outbox. A plain move uses its sender's. The pieces of a
//! multicast are gathered once, in the outbox of its first receiver, and each receiver then takes them in one copy. So
//! the plan grows with the pieces plus the receivers, and not with their product.

use rustc_hash::FxHashMap;

use super::blocks::Multicast;
use crate::graph::{
    Traffic,
    run::{Exchange, TileRange, Transfer},
};

/// Bytes that a tile sends, or receives, in a cycle.
const BYTES_A_CYCLE: u64 = 4;

/// Plans `moves` and `multicasts`. A move within a tile is direct, unless some source `overlaps` a destination.
pub(super) fn plan_exchange(
    mut moves: Vec<[TileRange; 2]>,
    multicasts: impl Iterator<Item = Multicast<TileRange>>,
    overlaps: bool,
) -> (Exchange, Traffic) {
    let mut plan = ExchangePlan::default();
    for Multicast { sources, destinations } in multicasts {
        if sources.len() > 1 && destinations.len() > 1 {
            plan.add_multicast(&sources, &destinations);
            continue;
        }
        for &(mut to) in &destinations {
            for &from in &sources {
                moves.push([from, TileRange { bytes: from.bytes, ..to }]);
                to.offset += from.bytes;
            }
        }
    }
    // In this order, sources that touch or overlap are packed as one.
    moves.sort_unstable_by_key(|[from, _]| (from.tile, from.offset));
    moves.into_iter().for_each(|[from, to]| plan.add_move(from, to, overlaps));
    plan.finish()
}

/// One tile's part in an exchange.
#[derive(Default)]
struct TilePlan {
    /// What is copied into its outbox, and from the outboxes into its memory.
    packs: Vec<Transfer>,
    deliveries: Vec<Transfer>,
    /// The offsets and sizes of what it sends to other tiles.
    sent: Vec<(u32, u32)>,
    /// The bytes that it receives from them.
    received: u64,
}

impl TilePlan {
    fn packed_bytes(&self) -> u32 {
        self.packs.last().map_or(0, |last| last.to + last.bytes)
    }

    /// Adds `source` to the end of the outbox.
    fn append(&mut self, source: TileRange) {
        let (tile, to) = (Some(source.tile as u16), self.packed_bytes());
        self.packs.push(Transfer { tile, from: source.offset, to, bytes: source.bytes });
    }

    /// Gives the offset of `source` in the outbox, adding whatever the last pack does not have already.
    fn pack(&mut self, source: TileRange) -> u32 {
        match self.packs.last_mut() {
            Some(last)
                if last.tile == Some(source.tile as u16)
                    && (last.from..=last.from + last.bytes).contains(&source.offset) =>
            {
                last.bytes = last.bytes.max(source.offset + source.bytes - last.from);
                last.to + (source.offset - last.from)
            }
            _ => {
                self.append(source);
                self.packed_bytes() - source.bytes
            }
        }
    }

    /// The bytes that it sends. Any number of tiles can listen to the same byte.
    fn sent_bytes(&mut self) -> u64 {
        self.sent.sort_unstable();
        let (sent, _) = self.sent.iter().fold((0, 0), |(sent, reach): (u32, u32), &(offset, bytes)| {
            (sent + (offset + bytes).saturating_sub(offset.max(reach)), reach.max(offset + bytes))
        });
        sent.into()
    }
}

#[derive(Default)]
struct ExchangePlan {
    /// The tiles up to the highest that takes part.
    tiles: Vec<TilePlan>,
    local_bytes: u64,
}

impl ExchangePlan {
    fn tile(&mut self, tile: u32) -> &mut TilePlan {
        if self.tiles.len() <= tile as usize {
            self.tiles.resize_with(tile as usize + 1, TilePlan::default);
        }
        &mut self.tiles[tile as usize]
    }

    /// Has `to` filled from offset `from` of an `outbox`, or of its own tile. `local` of the bytes start on that tile.
    fn deliver(&mut self, outbox: Option<u32>, from: u32, to: TileRange, local: u32) {
        self.local_bytes += u64::from(local);
        let receiver = self.tile(to.tile);
        receiver.received += u64::from(to.bytes - local);
        receiver.deliveries.push(Transfer {
            tile: outbox.map(|tile| tile as u16),
            from,
            to: to.offset,
            bytes: to.bytes,
        });
    }

    fn add_move(&mut self, from: TileRange, to: TileRange, overlaps: bool) {
        let (sender, is_local) = (self.tile(from.tile), from.tile == to.tile);
        if !is_local {
            sender.sent.push((from.offset, from.bytes));
        }
        let packed = (overlaps || !is_local).then(|| sender.pack(from));
        let local = if is_local { to.bytes } else { 0 };
        self.deliver(packed.map(|_| from.tile), packed.unwrap_or(from.offset), to, local);
    }

    fn add_multicast(&mut self, sources: &[TileRange], destinations: &[TileRange]) {
        let outbox = destinations[0].tile;
        let (start, mut on_tile) = (self.tile(outbox).packed_bytes(), FxHashMap::<u32, u32>::default());
        for &source in sources {
            self.tile(outbox).append(source);
            *on_tile.entry(source.tile).or_default() += source.bytes;
            if destinations.iter().any(|to| to.tile != source.tile) {
                self.tile(source.tile).sent.push((source.offset, source.bytes));
            }
        }
        for &to in destinations {
            self.deliver(Some(outbox), start, to, on_tile.get(&to.tile).copied().unwrap_or(0));
        }
    }

    fn finish(self) -> (Exchange, Traffic) {
        let (mut sends, mut receives) = (Vec::new(), Vec::new());
        let (mut traffic, mut busiest) = (Traffic { local_bytes: self.local_bytes, ..Traffic::default() }, 0);
        for (tile, mut plan) in (0..).zip(self.tiles) {
            traffic.exchanged_bytes += plan.received;
            busiest = busiest.max(plan.received).max(plan.sent_bytes());
            plan.deliveries.sort_unstable_by_key(|transfer| transfer.to);
            for (batches, transfers) in [(&mut sends, plan.packs), (&mut receives, plan.deliveries)] {
                if !transfers.is_empty() {
                    batches.push((tile, transfers));
                }
            }
        }
        (Exchange::new(sends, receives), Traffic { exchange_cycles: busiest.div_ceil(BYTES_A_CYCLE), ..traffic })
    }
}
