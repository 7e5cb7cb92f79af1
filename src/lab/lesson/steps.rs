//! The steps of the lesson. Each starts from a feel that lacks one thing, and has the learner add it.

use super::Change::{Any, AnyBut, AtLeast, AtMost};
use super::Deed::{Jump, Land, ReachFlag, SlideRoundCorner, TurnInAir};
use super::Feel::{Own, TightWith};
use super::Step;
use crate::sim::JumpKind;

const FLAT: &str = "
....................G.
..P.................G.
######################
######################";

const OPEN: &str = "
..........P...........
######################
######################";

const BLOCK: &str = "
....................G.
..P.......##........G.
######################
######################";

const WALL_OF_4: &str = "
...................G..
...................G..
............##########
............##########
............##########
..P.........##########
######################
######################";

const WALL_OF_3: &str = "
...................G..
...................G..
............##########
............##########
..P.........##########
######################
######################";

const LOW_SPIKES: &str = "
......###########.....
......^^^^^^^^^^^.....
......................
....................G.
..P........#........G.
######################
######################";

const LEDGE: &str = "
..P...................
#########.............
#########.............
######################
######################";

const OVERHANG: &str = "
##########...#########
......................
..........P...........
######################
######################";

const COURSE: &str = "
..........................................................G.
..............................====........................G.
.......................................###.............#####
..P.........###..........##............###.............#####
####################...##########^^##########....###########
####################...######################....###########";

#[rustfmt::skip]
pub static STEPS: [Step; 12] = [
    Step {
        title: "Your keys", map: BLOCK, feel: TightWith(&[]), sliders: &["max_speed"],
        intro: "You are the box. In twelve short steps you will tune how it moves, and end with a feel of your own. {left} and {right} run, and {jump} jumps.",
        change: None,
        deed: (ReachFlag, "Get over the block to the flag"),
        learned: "{key_mode}",
    },
    Step {
        title: "Weight in the run", map: FLAT,
        feel: TightWith(&[("accel_time", "0"), ("decel_time", "0")]), sliders: &["accel_time", "decel_time"],
        intro: "This box starts and stops dead, like a cursor. Run a little to feel that. {increase} and {decrease} move a slider, and {select_next} selects the next.",
        change: Some((AtLeast(0.1), "Raise speed up to 0.1 s or more")),
        deed: (ReachFlag, "Run to the flag"),
        learned: "You now take {top_speed_ms} to reach top speed, and {stop_ms} to stop. Those few frames are what a player feels as weight. A long stop feels like ice.",
    },
    Step {
        title: "Turning and air control", map: OPEN,
        feel: TightWith(&[("air_control", "0"), ("turn_boost", "1")]), sliders: &["air_control", "turn_boost"],
        intro: "Jump, and try to turn round. Like a real body, this one cannot steer in the air. Turn boost adds push whenever you reverse.",
        change: Some((AtLeast(0.5), "Raise air control to 0.5 or more")),
        deed: (TurnInAir, "Run, jump and turn back in the air"),
        learned: "In the air you now steer with {air_control} of your grip on the ground, where a full turn takes {turn_ms}. More control lets a player mend a bad jump; less makes each jump a promise.",
    },
    Step {
        title: "Height and time", map: WALL_OF_4,
        feel: TightWith(&[("apex_multiplier", "1")]), sliders: &["jump_height", "time_to_apex"],
        intro: "This wall is 4 tiles high. Do not guess at gravity: say how high the jump goes and how soon it gets there. The top of a jump is its apex.",
        change: Some((AtLeast(4.1), "Raise jump height above 4")),
        deed: (ReachFlag, "Get to the flag"),
        learned: "To rise {jump_height} tiles in {time_to_apex} s takes a gravity of 2 × height ÷ time² = {gravity}; it was {was_gravity}. Choose the jump, and let gravity follow.",
    },
    Step {
        title: "Euler's short jump", map: WALL_OF_3,
        feel: TightWith(&[("apex_multiplier", "1"), ("jump_height", "3.1"), ("integrator", "euler")]), sliders: &["integrator"],
        intro: "The jump is set to 3.1 and the wall is 3, yet you fall short. Like most first games, this one adds gravity and then moves at the new speed.",
        change: Some((AtMost(0.0), "Switch integrator to average")),
        deed: (ReachFlag, "Get to the flag"),
        learned: "Euler's method reached {was_peak_height}. Moving at the average of the old and the new speed reaches {peak_height}, and the frame rate hardly changes that.",
    },
    Step {
        title: "The heavier fall", map: OPEN,
        feel: TightWith(&[("apex_multiplier", "1"), ("fall_multiplier", "1")]), sliders: &["fall_multiplier", "max_fall_speed"],
        intro: "Jump. It comes down as slowly as it goes up, as a thrown ball does. In a game that feels floaty.",
        change: Some((AtLeast(1.5), "Raise fall weight to 1.5 or more")),
        deed: (Land, "Jump and land"),
        learned: "The jump lasted {was_air_ms}, and now lasts {air_ms}. A quicker fall gives the ground back to the player sooner, and makes a landing feel firm.",
    },
    Step {
        title: "The hang", map: OPEN,
        feel: TightWith(&[("apex_multiplier", "1")]), sliders: &["apex_multiplier", "apex_threshold"],
        intro: "The top of a jump is where a player aims the landing. Weaker gravity just there gives them time.",
        change: Some((AtMost(0.6), "Lower hang gravity to 0.6 or less")),
        deed: (Land, "Jump and land"),
        learned: "The top came after {was_peak_ms} at {was_peak_height}, and now comes after {peak_ms} at {peak_height}. That is why a jump can measure longer than its apex time.",
    },
    Step {
        title: "The cut and its shapes", map: LOW_SPIKES,
        feel: TightWith(&[("cut_style", "none")]), sliders: &["cut_style", "jump_cut", "cut_gravity", "sustain_time"],
        intro: "Every jump here is a full one, and meets the spikes. A cut lets a short press make a small jump. {charts} draws the shape of each style.",
        change: Some((AnyBut("none"), "Choose a cut style")),
        deed: (ReachFlag, "At the block, {small_jump}, and get to the flag"),
        learned: "With {cut_style}, the shortest press rises {tap_height} and a held one {peak_height}. Multiply and clamp take speed away at once, gravity rounds the jump off, and sustain pushes for as long as you hold.",
    },
    Step {
        title: "Coyote time", map: LEDGE,
        feel: TightWith(&[("coyote_time", "0")]), sliders: &["coyote_time"],
        intro: "Players press late. Coyote time keeps the floor under them for a moment, and is drawn at the ledge. {respawn} puts you back.",
        change: Some((AtLeast(0.1), "Raise coyote time to 0.1 s or more")),
        deed: (Jump(JumpKind::Coyote), "Run off the ledge, and only then jump"),
        learned: "{press}. Without coyote time that press would have done nothing, and the player would blame the game. About 0.1 s is too short to be seen.",
    },
    Step {
        title: "The jump buffer", map: OPEN,
        feel: TightWith(&[("buffer_time", "0")]), sliders: &["buffer_time"],
        intro: "Players also press early. A buffer keeps a press until the feet are down, and is drawn over the floor.",
        change: Some((AtLeast(0.1), "Raise jump buffer to 0.1 s or more")),
        deed: (Jump(JumpKind::Buffered), "Jump, and press again just before you land"),
        learned: "{press}. The buffer held it for up to {buffer_time} s, so a chain of jumps never drops one.",
    },
    Step {
        title: "Corners", map: OVERHANG,
        feel: TightWith(&[("corner_correction", "0"), ("body_width", "1.3")]), sliders: &["corner_correction"],
        intro: "Jump straight up. A sliver of your head meets the roof, and the whole jump is lost.",
        change: Some((AtLeast(0.2), "Raise corner slide to 0.2 or more")),
        deed: (SlideRoundCorner, "Jump up again from where you began"),
        learned: "A head that clips a corner by up to {corner_correction} tiles now slides round it. The game did what the player meant, and nobody notices the help.",
    },
    Step {
        title: "Camera and feedback", map: COURSE, feel: Own,
        sliders: &["squash", "stretch", "dust", "look_ahead", "smoothing", "dead_zone", "jump_height", "max_speed"],
        intro: "This is your feel, with all that you chose. The first six sliders change only what you see, and yet they change how it feels.",
        change: Some((Any, "Move any slider")),
        deed: (ReachFlag, "Run to the flag, far to the right"),
        learned: "Your jump rises {peak_height}, lasts {air_ms} and carries you {jump_distance}. Squash, dust and the camera change none of that: they tell the player what happened.",
    },
];

/// What the first step finds out about this terminal.
pub fn key_mode(has_releases: bool) -> &'static str {
    if has_releases {
        "This terminal says when you let go of a key, so the keys work as in any game: hold {jump} for a high jump, and tap it for a low one."
    } else {
        "This terminal never says when you let go of a key, so one tap runs on for a while: {stop} stops, and {hop} is a small jump. For exact control, hold the right mouse button to run and the left to jump."
    }
}
