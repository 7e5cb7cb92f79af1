//! Tiles, platforms and things as one kind of box, so that the terrain need not tell them apart.

use crate::sim::{Level, Placed, Rect, Slope, Tile};

/// Whether a thing is there, as far as is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Presence {
    Absent,
    /// That depends on which pickups the player touches.
    Possible,
    Sure,
}

#[derive(Clone, Copy)]
pub struct Block {
    pub rect: Rect,
    /// What it acts as.
    pub tile: Tile,
    pub slope: Option<Slope>,
    pub role: Role,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Fixed,
    /// It stays in one place, but it may not be there.
    Possible,
    /// Its box holds everywhere that it goes. The thing itself is only this tall.
    Moving {
        height: f32,
    },
    /// It is the pickup with this index among the things, and some thing is linked to it.
    Key(u32),
}

impl Block {
    fn new(rect: Rect, tile: Tile, role: Role) -> Self {
        Self { rect, tile, slope: None, role }
    }

    pub fn is_solid(&self) -> bool {
        self.tile.is_solid() || self.tile.is_slope()
    }

    pub fn top_under(&self, body: Rect) -> f32 {
        self.slope.map_or(self.rect.top, |slope| slope.top_under(body))
    }
}

/// Every block of a level. `presence` has an entry for each thing. Platforms come first, in their order.
pub fn all(level: &Level, presence: &[Presence]) -> Vec<Block> {
    let sweeps = level.platforms().iter().map(crate::sim::Platform::sweep);
    let mut blocks: Vec<_> =
        sweeps.map(|sweep| Block::new(sweep, Tile::OneWay, Role::Moving { height: 0.0 })).collect();
    for column in 0..level.width() as i32 {
        add_column(level, column, &mut blocks);
    }
    for (index, &presence) in presence.iter().enumerate() {
        if presence != Presence::Absent {
            add_thing(level, index, presence, &mut blocks);
        }
    }
    blocks
}

/// Like tiles that are stacked make one block.
fn add_column(level: &Level, column: i32, blocks: &mut Vec<Block>) {
    let mut open: [Option<usize>; 2] = [None; 2];
    for row in 0..level.height() as i32 {
        let rect = Rect::of_tile([column, row]);
        let own = level.tile(column, row);
        let ladder = if level.is_ladder(column, row) { Tile::Ladder } else { Tile::Empty };
        let other = if own == Tile::Ladder { Tile::Empty } else { own };
        for (tile, open) in [other, ladder].into_iter().zip(&mut open) {
            let stacks = tile != Tile::OneWay && !tile.is_slope();
            match *open {
                _ if tile == Tile::Empty => *open = None,
                Some(below) if stacks && blocks[below].tile == tile => {
                    blocks[below].rect.top = rect.top;
                }
                _ => {
                    *open = Some(blocks.len());
                    blocks.push(Block {
                        rect,
                        tile,
                        slope: level.slope(column, row),
                        role: Role::Fixed,
                    });
                }
            }
        }
    }
}

fn add_thing(level: &Level, index: usize, presence: Presence, blocks: &mut Vec<Block>) {
    let thing = &level.things()[index];
    let facts = &level.things.facts[index];
    let tile = thing.kind.tile();
    if tile == Tile::Empty {
        let is_key = level.things.keys.holds(facts.own);
        blocks.extend(is_key.then(|| Block::new(facts.sweep, tile, Role::Key(index as u32))));
    } else if facts.track.is_some() {
        blocks.push(Block::new(facts.sweep, tile, Role::Moving { height: thing.size[1] }));
        // A hazard that moves by less than its own size leaves a part of its way deadly at all times.
        let [slack_x, slack_y] = [
            facts.sweep.right - facts.sweep.left - thing.size[0],
            facts.sweep.top - facts.sweep.bottom - thing.size[1],
        ];
        let core = facts.sweep.grown(-slack_x, -slack_y);
        let has_core = core.left < core.right && core.bottom < core.top;
        if has_core && tile == Tile::Hazard && presence == Presence::Sure {
            blocks.push(Block::new(core, tile, Role::Fixed));
        }
    } else {
        let slope = Placed::still(index, thing.kind, facts.sweep).slope();
        let role = if presence == Presence::Sure { Role::Fixed } else { Role::Possible };
        blocks.push(Block { rect: facts.sweep, tile, slope, role });
    }
}
