//! The obstacles that a character can take, found by running at each of them.

pub mod advice;
mod obstacle;
pub mod practice;

use super::measure::moves::MoveFigures;
use super::measure::{Start, jump, peak};
use super::route::{EASY, TIGHT};
use crate::sim::{Controller, Params};
use obstacle::Runner;

pub const DEEPEST_DROP: i32 = -6;
/// Beyond these, and beyond the ticks allowed, the sheet says that it is not complete.
const WIDEST_GAP: usize = 64;
const HIGHEST_RISE: i32 = 32;

/// The least windows of a comfortable, a tight and a merely possible jump. The first two are times.
pub fn grades(tick_rate: u32) -> [(usize, &'static str); 3] {
    let [easy, tight] = [EASY, TIGHT].map(|ticks| (ticks * tick_rate as usize).div_ceil(60));
    [(easy, "comfortable"), (tight, "tight"), (1, "possible")]
}

#[derive(Clone, Debug, PartialEq)]
pub struct Metrics {
    /// The plain jump first, then each move that is on.
    pub sheets: Vec<Sheet>,
    /// The height from floor to ceiling that the shortest hop needs.
    pub hop_headroom: f32,
    /// What wall jumps can climb, if there are any.
    pub walls: Option<MoveFigures>,
    pub advice: Vec<advice::Advice>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Sheet {
    pub technique: Technique,
    /// In order of rise, then of gap. A gap of 0 is a wall.
    pub jumps: Vec<Jump>,
    pub is_complete: bool,
    pub grades: [(usize, &'static str); 3],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Jump {
    pub gap: usize,
    pub rise: i32,
    pub window: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Technique {
    Plain,
    RunButton,
    AirJump,
    Dash,
}

pub fn metrics(controller: &Controller) -> Metrics {
    let params = controller.params();
    let techniques = Technique::ALL.into_iter().filter(|technique| technique.is_on(params));
    Metrics {
        sheets: techniques.map(|technique| Sheet::of(controller, technique)).collect(),
        hop_headroom: params.body_height + peak(&jump(controller, Start::Standing, 1)).1,
        walls: params.has_wall_jump().then(|| MoveFigures::of(controller)),
        advice: advice::of(controller),
    }
}

impl Metrics {
    /// What holds beside the tables, a line each.
    pub fn facts(&self) -> Vec<String> {
        let headroom = self.hop_headroom;
        let mut facts =
            vec![format!("Least headroom for a hop: {} tiles ({headroom:.2})", headroom.ceil())];
        if let Some(MoveFigures { widest_shaft: width, one_wall_gain, .. }) = self.walls {
            facts
                .push(format!("Widest shaft for wall jumps: {} tiles ({width:.2})", width.floor()));
            let can = if one_wall_gain > 0.0 { "can" } else { "cannot" };
            facts.push(format!("One wall alone {can} be climbed"));
        }
        facts
    }
}

impl Technique {
    const ALL: [Self; 4] = [Self::Plain, Self::RunButton, Self::AirJump, Self::Dash];

    fn is_on(self, params: &Params) -> bool {
        match self {
            Self::Plain => true,
            Self::RunButton => params.has_sprint(),
            Self::AirJump => params.air_jumps > 0,
            Self::Dash => params.has_dash(),
        }
    }

    pub fn key(self) -> &'static str {
        match self {
            Self::Plain => "plain",
            Self::RunButton => "run_button",
            Self::AirJump => "air_jump",
            Self::Dash => "dash",
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Plain => "Plain jump",
            Self::RunButton => "With the run button",
            Self::AirJump => "With one air jump",
            Self::Dash => "With one dash",
        }
    }
}

impl Sheet {
    fn of(controller: &Controller, technique: Technique) -> Self {
        let mut runner = Runner::new(controller, technique);
        let grades = grades(controller.tick_rate());
        let mut sheet = Self { technique, jumps: Vec::new(), is_complete: false, grades };
        // Level ground comes first, so that a sheet that is cut short has what matters most.
        let rises = (0..=HIGHEST_RISE)
            .map_while(|rise| sheet.add_row(&mut runner, rise).then_some(()))
            .count();
        for rise in (DEEPEST_DROP..0).rev() {
            sheet.add_row(&mut runner, rise);
        }
        sheet.jumps.sort_by_key(|jump| (jump.rise, jump.gap));
        let is_at_a_limit =
            rises > HIGHEST_RISE as usize || sheet.jumps.iter().any(|jump| jump.gap == WIDEST_GAP);
        sheet.is_complete = !is_at_a_limit && !runner.is_tired();
        sheet
    }

    /// Says whether a higher floor is worth trying.
    fn add_row(&mut self, runner: &mut Runner, rise: i32) -> bool {
        let before = self.jumps.len();
        runner.aim_for(rise);
        for gap in usize::from(rise <= 0)..=WIDEST_GAP {
            match runner.window(gap, rise) {
                0 => break,
                window => self.jumps.push(Jump { gap, rise, window }),
            }
        }
        rise == 0 || self.jumps.len() > before
    }

    /// From the highest down.
    pub fn rises(&self) -> Vec<i32> {
        let mut rises: Vec<_> = self.jumps.iter().rev().map(|jump| jump.rise).collect();
        rises.dedup();
        rises
    }

    /// For each grade, the widest gap with that window or more.
    pub fn widest(&self, rise: i32) -> [Option<Jump>; 3] {
        self.grades.map(|(least, _)| {
            self.jumps.iter().copied().rfind(|jump| jump.rise == rise && jump.window >= least)
        })
    }

    /// A row of the table: the rise, then the widest gaps.
    pub fn row(&self, rise: i32) -> [String; 4] {
        let cell = |jump: Option<Jump>| jump.map_or("-".to_owned(), |jump| jump.gap.to_string());
        let [comfortable, tight, possible] = self.widest(rise).map(cell);
        [if rise == 0 { "0".to_owned() } else { format!("{rise:+}") }, comfortable, tight, possible]
    }

    pub fn footnote(&self) -> String {
        let limit =
            if self.is_complete { "" } else { "; this jump goes further than the table shows" };
        format!("Highest wall: {}{limit}", self.highest_wall())
    }

    pub fn highest_wall(&self) -> i32 {
        self.jumps.iter().map(|jump| jump.rise).max().unwrap_or(0).max(0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::route::{self, Budget};
    use crate::sim::Level;
    use crate::tight_with;

    fn has_route(controller: &Controller, level: &Level) -> bool {
        route::find(controller, level, 1, Budget::of(100), &mut |_| true).unwrap().route().is_some()
    }

    #[test]
    fn the_published_windows() {
        let sheet = &metrics(&tight_with("")).sheets[0];
        for (gap, rise, window) in [(4, 0, 27), (7, 0, 7), (5, 2, 15)] {
            assert!(sheet.jumps.contains(&Jump { gap, rise, window }), "{gap} {rise}: {sheet:?}");
        }
        assert_eq!(
            (sheet.highest_wall(), sheet.row(0)),
            (3, ["0", "6", "7", "7"].map(String::from))
        );
    }

    #[test]
    fn the_search_agrees_with_the_widest_gap_of_each_move() {
        for changes in ["", "sprint_multiplier=1.5", "air_jumps=1", "dashes=1"] {
            let controller = tight_with(changes);
            let sheets = metrics(&controller).sheets;
            let [_, Some(tight), Some(widest)] = sheets[sheets.len() - 1].widest(0) else {
                panic!("{changes}")
            };
            let level = |gap| {
                Level::from_grid(&format!(
                    "P{0}{1}{0}G\n#{2}{1}{2}#",
                    ".".repeat(14),
                    ".".repeat(gap),
                    "#".repeat(14)
                ))
                .unwrap()
            };
            assert!(has_route(&controller, &level(tight.gap)), "{changes}");
            assert!(!has_route(&controller, &level(widest.gap + 2)), "{changes}");
        }
    }

    #[test]
    fn the_practice_level_can_be_finished() {
        for changes in
            ["", "dashes=1", "max_speed=5 jump_height=1.4", "jump_height=0.4 time_to_apex=0.1"]
        {
            let controller = tight_with(changes);
            let level = practice::level(&controller, &metrics(&controller)).unwrap();
            assert!(has_route(&controller, &level), "{changes}\n{}", level.grid());
        }
    }

    #[test]
    fn a_sheet_that_is_cut_short_says_so() {
        assert!(metrics(&tight_with("")).sheets[0].is_complete);
        assert!(!metrics(&tight_with("max_speed=400")).sheets[0].is_complete);
        assert!(!metrics(&tight_with("time_to_apex=50")).sheets[0].is_complete);
    }

    #[test]
    fn each_piece_of_advice_goes_once_it_is_taken() {
        assert_eq!(advice::of(&tight_with("")), []);
        let slips = [
            "accel_time=0.5 turn_boost=1",
            "jump_height=2.9",
            "jump_height=2.87",
            "cut_style=none",
            "max_fall_speed=200",
        ];
        for changes in slips {
            let [advice] = &advice::of(&tight_with(changes))[..] else { panic!("{changes}") };
            assert_eq!(
                advice::of(&tight_with(&format!("{changes} {}", advice.fix))),
                [],
                "{advice:?}"
            );
        }
    }
}
