//! What a death was.

use derive_more::Display;

use crate::sim::{Controller, State};

#[derive(Clone, Copy, Debug, Display, PartialEq, Eq)]
pub enum Death {
    #[display("Fell off the map at column {column}")]
    Fell { column: i32 },
    #[display("{} spikes at column {column}", if *was_rising { "Jumped into" } else { "Hit" })]
    Hazard { column: i32, was_rising: bool },
}

impl Death {
    /// The death on the tick after `before`.
    pub fn after(before: &State, controller: &Controller) -> Self {
        let column = before.x.floor() as i32;
        // Gravity acts before the move, so the last step is a little longer than the speed says.
        let step = 2.0 * before.vy.min(0.0) / controller.tick_rate() as f32;
        if before.y + step + controller.params().body_height < 0.01 {
            Self::Fell { column }
        } else {
            Self::Hazard { column, was_rising: before.vy > 0.0 }
        }
    }
}
