//! Every complaint, described once: the figure that it rests on, its limit, and the numbers that
//! answer it. The manual gives the reason for each limit.

use super::remedy::Patient;
use super::traits::{Traits, heights, percent, time};
use crate::analysis::charts::Chart;
use crate::sim::CutStyle;

pub struct Complaint {
    pub name: &'static str,
    /// What its remedy does, in the words that a user might search for.
    pub cure: &'static str,
    /// A short name for the figure. Complaints that rest on the same figure share it.
    pub figure_name: &'static str,
    pub figure: fn(&Traits) -> f32,
    /// The figure as it is shown.
    pub text: fn(f32) -> String,
    pub limit: Limit,
    /// What a remedy aims for. It is well inside the limit.
    pub aim: f32,
    /// The figure in a sentence.
    pub finding: fn(&Traits) -> String,
    /// The chart that shows what its remedy does.
    pub chart: Chart,
    /// Changes numbers until the patient's figure is at its aim.
    pub(super) treat: fn(&mut Patient),
}

/// Where the complaint begins.
#[derive(Clone, Copy)]
pub enum Limit {
    Above(f32),
    Below(f32),
}

pub static COMPLAINTS: [Complaint; 7] = [
    Complaint {
        name: "floaty",
        cure: "A quicker fall, for a jump that feels too slow, sluggish or as if on the moon",
        figure_name: "fall time",
        chart: Chart::JumpByTime,
        figure: |traits| traits.fall_time,
        text: time,
        limit: Limit::Above(0.41),
        aim: 0.35,
        finding: fall,
        treat: |patient| {
            patient.raise("fall_multiplier", 2.0);
            patient.change(|params| params.apex_on_fall = false);
            patient.raise("max_fall_speed", 100.0);
            patient.lower("time_to_apex", 0.05);
        },
    },
    Complaint {
        name: "heavy",
        cure: "A slower fall, for a jump that drops like a stone",
        figure_name: "fall time",
        chart: Chart::JumpByTime,
        figure: |traits| traits.fall_time,
        text: time,
        limit: Limit::Below(0.24),
        aim: 0.28,
        finding: fall,
        treat: |patient| {
            patient.lower("fall_multiplier", 1.2);
            patient.raise("time_to_apex", 1.0);
        },
    },
    Complaint {
        name: "slippery",
        cure: "A shorter skid, for a player that slides as if on ice",
        figure_name: "skid in bodies",
        chart: Chart::Run,
        figure: |traits| traits.skid,
        text: heights,
        limit: Limit::Above(1.0),
        aim: 0.4,
        finding: |traits| {
            format!(
                "From top speed, the player skids {} body heights after you let go",
                heights(traits.skid)
            )
        },
        treat: |patient| {
            // A huge time is brought down first, so that halving is fine enough.
            patient.change(|params| params.decel_time = params.decel_time.min(1.0));
            patient.lower("decel_time", 0.01);
        },
    },
    Complaint {
        name: "twitchy",
        cure: "Gentler acceleration, for running that feels jerky or too sensitive",
        figure_name: "to top speed",
        chart: Chart::Run,
        figure: |traits| traits.to_top_speed,
        text: time,
        limit: Limit::Below(0.05),
        aim: 0.08,
        finding: |traits| {
            let speed = heights(traits.speed);
            format!(
                "The player reaches its top speed of {speed} body heights a second in {}",
                time(traits.to_top_speed)
            )
        },
        treat: |patient| patient.raise("accel_time", 1.0),
    },
    Complaint {
        name: "stiff in the air",
        cure: "More air control, for a jump that you cannot steer",
        figure_name: "air steering",
        chart: Chart::SteeredJump,
        figure: |traits| traits.steering_share,
        text: percent,
        limit: Limit::Below(0.33),
        aim: 0.6,
        finding: |traits| {
            let steered = heights(traits.steering_share * traits.length);
            let share = percent(traits.steering_share);
            format!(
                "A standing jump can be steered {steered} body heights, {share} of a running jump's length"
            )
        },
        treat: |patient| {
            patient.change(|params| params.air_accel_time = 0.0);
            patient.raise("air_control", 2.0);
            patient.lower("accel_time", 0.1);
        },
    },
    Complaint {
        name: "no control of height",
        cure: "A smaller hop from a short press, for variable jump height",
        figure_name: "smallest jump",
        chart: Chart::Cut,
        figure: |traits| traits.tap_share,
        text: percent,
        limit: Limit::Above(0.7),
        aim: 0.35,
        finding: |traits| {
            let tap = heights(traits.tap_share * traits.height);
            let share = percent(traits.tap_share);
            format!("A tapped jump rises {tap} body heights, {share} of a held jump's height")
        },
        treat: |patient| {
            patient.change(|params| params.cut_style = CutStyle::Multiply);
            patient.lower("jump_cut", 0.05);
        },
    },
    Complaint {
        name: "eaten presses",
        cure: "Coyote time and a jump buffer, for a game that eats your jumps",
        figure_name: "forgiveness",
        chart: Chart::Coyote,
        figure: |traits| traits.late.min(traits.early),
        text: time,
        limit: Limit::Below(0.05),
        aim: 0.1,
        finding: |traits| {
            if traits.late.max(traits.early) == 0.0 {
                return "A jump press that is even one tick too late or too early does nothing"
                    .to_owned();
            }
            let [late, early] = [traits.late, traits.early].map(time);
            format!(
                "A jump press works up to {late} after leaving a ledge and {early} before landing"
            )
        },
        treat: |patient| {
            let aim = patient.aim();
            patient.change(|params| {
                params.coyote_time = params.coyote_time.max(aim);
                params.buffer_time = params.buffer_time.max(aim);
            });
        },
    },
];

fn fall(traits: &Traits) -> String {
    format!(
        "From the top of a jump, the player falls {} body heights in {}",
        heights(traits.height),
        time(traits.fall_time)
    )
}

impl Complaint {
    pub fn applies(&self, traits: &Traits) -> bool {
        self.applies_at((self.figure)(traits))
    }

    pub fn applies_at(&self, figure: f32) -> bool {
        self.limit.is_worse(figure, self.limit.value())
    }

    /// "above 0.41 s".
    pub fn limit_in_words(&self) -> String {
        let side = if matches!(self.limit, Limit::Above(_)) { "above" } else { "below" };
        format!("{side} {}", (self.text)(self.limit.value()))
    }
}

impl Limit {
    pub fn value(self) -> f32 {
        let (Self::Above(value) | Self::Below(value)) = self;
        value
    }

    /// Whether `figure` is further towards the complaint than `other` is.
    pub(super) fn is_worse(self, figure: f32, other: f32) -> bool {
        match self {
            Self::Above(_) => figure > other,
            Self::Below(_) => figure < other,
        }
    }
}

impl PartialEq for Complaint {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl std::fmt::Debug for Complaint {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.name)
    }
}
