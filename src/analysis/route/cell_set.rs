//! A set of cells, in which neighbours share a word. One entry for each cell would not fit in the
//! processor's cache, and half of a long search would be spent waiting for memory.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cell {
    /// A hash that 4 × 4 × 4 neighbours have in common.
    block: u64,
    /// Which of those it is.
    bit: u8,
}

impl Cell {
    /// The parts that tell it from other cells. Those in `near` change by small steps.
    #[inline]
    pub fn new<const N: usize>(near: [i32; 3], rest: [i32; N]) -> Self {
        let block = rest.into_iter().chain(near.map(|part| part >> 2)).fold(0, mix);
        let bit = near.into_iter().fold(0, |bit, part| bit << 2 | part as u8 & 3);
        Self { block, bit }
    }

    /// The cell with one more part.
    #[inline]
    pub fn and(self, part: i32) -> Self {
        Self { block: mix(self.block, part), ..self }
    }
}

#[derive(Default)]
pub struct CellSet {
    blocks: HashMap<u64, u64, BuildHasherDefault<Mixed>>,
    count: usize,
}

impl CellSet {
    /// Says whether the cell is new.
    #[inline]
    pub fn insert(&mut self, cell: Cell) -> bool {
        let bits = self.blocks.entry(cell.block).or_default();
        let is_new = *bits >> cell.bit & 1 == 0;
        *bits |= 1 << cell.bit;
        self.count += usize::from(is_new);
        is_new
    }

    pub fn contains(&self, cell: Cell) -> bool {
        self.blocks.get(&cell.block).is_some_and(|bits| bits >> cell.bit & 1 == 1)
    }

    pub fn count(&self) -> usize {
        self.count
    }
}

#[inline]
fn mix(hash: u64, part: i32) -> u64 {
    let mixed = (hash ^ u64::from(part as u32)).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    mixed ^ mixed >> 29
}

/// A block is already well mixed, so it is its own hash.
#[derive(Default)]
struct Mixed(u64);

impl Hasher for Mixed {
    fn write(&mut self, bytes: &[u8]) {
        self.0 = bytes.iter().fold(self.0, |hash, &byte| mix(hash, byte.into()));
    }

    fn write_u64(&mut self, block: u64) {
        self.0 = block;
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded(50))]

        #[test]
        fn it_holds_what_a_plain_set_would(cells in vec(([-6..6, -6..6, -6..6], [0..2, 0..2]), 0..2000)) {
            let mut set = CellSet::default();
            let mut plain = HashSet::new();
            for (near, rest) in cells {
                prop_assert_eq!(set.contains(Cell::new(near, rest)), plain.contains(&(near, rest)));
                prop_assert_eq!(set.insert(Cell::new(near, rest)), plain.insert((near, rest)));
            }
            prop_assert_eq!(set.count(), plain.len());
        }
    }
}
