//! The steps of the lesson. Most start with movement that lacks one feature, such as coyote time, and ask the
//! learner to add it. In the last three steps, the learner has to work out what is wrong.

use super::Change::{Any, AnyBut, AtLeast, AtMost, Mended};
use super::Deed::{Jump, Land, ReachFlag, SlideRoundCorner, TurnInAir};
use super::Feel::{Broken, Own, TightWith};
use super::Guess::{Complaint, Figure};
use super::Step;
use crate::analysis::measure::{GRAVITY, JUMP_DISTANCE, PEAK_HEIGHT, TURN_MS};
use crate::sim::JumpKind;

const FLAT: &str = "
...................G
.P.................G
####################
####################";

const OPEN: &str = "
.........P..........
####################
####################";

const BLOCK: &str = "
...................G
.P.......##........G
####################
####################";

const WALL_OF_4: &str = "
..................G.
..................G.
...........#########
...........#########
...........#########
.P.........#########
####################
####################";

const WALL_OF_3: &str = "
..................G.
..................G.
...........#########
...........#########
.P.........#########
####################
####################";

const LOW_SPIKES: &str = "
.....###########....
.....^^^^^^^^^^^....
....................
...................G
.P........#........G
####################
####################";

const LEDGE: &str = "
.P..................
########............
########............
####################
####################";

const OVERHANG: &str = "
#########...########
....................
.........P..........
####################
####################";

const COURSE: &str = "
..........................................................G.
..............................====........................G.
.......................................###.............#####
..P.........###..........##............###.............#####
####################...##########^^##########....###########
####################...######################....###########";

/// Every step in which the learner must find a fault shows these same sliders, so that the list of sliders
/// does not give the fault away.
const TO_MEND: &[&str] = &[
    "jump_height",
    "time_to_apex",
    "fall_multiplier",
    "jump_cut",
    "accel_time",
    "decel_time",
    "air_control",
    "coyote_time",
    "buffer_time",
];

#[rustfmt::skip]
pub static STEPS: [Step; 15] = [
    Step {
        id: 1, title: "Your keys", map: BLOCK, feel: TightWith(&[]), sliders: &["max_speed"],
        intro: "You are the orange player. In a few short steps you will tune how it moves, and end with a feel of your own. {left} and {right} run, and {jump} jumps.",
        guess: None,
        change: None,
        deed: (ReachFlag, "Get over the block to the flag"),
        learned: "{key_mode}",
    },
    Step {
        id: 2, title: "Weight in the run", map: FLAT,
        feel: TightWith(&[("accel_time", "0"), ("decel_time", "0")]), sliders: &["accel_time", "decel_time"],
        intro: "This player starts and stops dead, like a cursor. Run a little to feel that. {increase} and {decrease} move a slider, and {select_next} selects the next.",
        guess: Some(Figure { question: "With a slower start, will turning round be", figure: &TURN_MS, words: ["slower", "quicker"] }),
        change: Some((AtLeast(0.1), "Raise accel time to 0.1 s or more")),
        deed: (ReachFlag, "Run to the flag"),
        learned: "You now take {top_speed_ms} to reach top speed, and {stop_ms} to stop. That short delay is what makes a character feel heavy. A long stop feels like ice.",
    },
    Step {
        id: 3, title: "Turning and air control", map: OPEN,
        feel: TightWith(&[("air_control", "0"), ("turn_boost", "1")]), sliders: &["air_control", "turn_boost"],
        intro: "Jump, and try to turn round. Like a real body, this one cannot steer in the air. Turn boost makes you accelerate faster when you reverse.",
        guess: Some(Figure { question: "With air control, will a straight running jump be", figure: &JUMP_DISTANCE, words: ["longer", "shorter"] }),
        change: Some((AtLeast(0.5), "Raise air control to 0.5 or more")),
        deed: (TurnInAir, "Run, jump and turn back in the air"),
        learned: "In the air you now accelerate {air_control} times as fast as on the ground. More control lets a player correct a bad jump. With less, they must judge it before take-off.",
    },
    Step {
        id: 4, title: "Height and time", map: WALL_OF_4,
        feel: TightWith(&[("apex_multiplier", "1")]), sliders: &["jump_height", "time_to_apex"],
        intro: "This wall is 4 tiles high. You set how high the jump goes and how soon it gets to its top, the apex. The lab works out gravity from those.",
        guess: Some(Figure { question: "For a higher jump in the same time, must gravity be", figure: &GRAVITY, words: ["stronger", "weaker"] }),
        change: Some((AtLeast(4.1), "Raise jump height above 4")),
        deed: (ReachFlag, "Get to the flag"),
        learned: "To rise {jump_height} tiles in {time_to_apex} s takes a gravity of 2 × height ÷ time² = {gravity}; it was {was_gravity}. Choose the jump, and let gravity follow.",
    },
    Step {
        id: 6, title: "The heavier fall", map: OPEN,
        feel: TightWith(&[("apex_multiplier", "1"), ("fall_multiplier", "1")]), sliders: &["fall_multiplier", "max_fall_speed"],
        intro: "Jump. It comes down as slowly as it goes up, as a thrown ball does. Most games make the fall quicker.",
        guess: Some(Figure { question: "With a heavier fall, will a running jump be", figure: &JUMP_DISTANCE, words: ["longer", "shorter"] }),
        change: Some((AtLeast(1.5), "Raise fall multiplier to 1.5 or more")),
        deed: (Land, "Jump and land"),
        learned: "The jump lasted {was_air_ms} and crossed {was_jump_distance}; now it is {air_ms} and {jump_distance}. With a quicker fall, the player can jump again sooner, and a landing feels firm.",
    },
    Step {
        id: 7, title: "The hang", map: OPEN,
        feel: TightWith(&[("apex_multiplier", "1")]), sliders: &["apex_multiplier", "apex_threshold"],
        intro: "The top of a jump is where a player aims the landing. Weaker gravity just there, called a hang, gives them more time.",
        guess: Some(Figure { question: "With a hang, will the jump be", figure: &PEAK_HEIGHT, words: ["higher", "lower"] }),
        change: Some((AtMost(0.6), "Lower apex multiplier to 0.6 or less")),
        deed: (Land, "Jump and land"),
        learned: "The jump took {was_peak_ms} to reach {was_peak_height}. Now it takes {peak_ms} to reach {peak_height}. A hang makes the rise last longer than the time to apex slider says.",
    },
    Step {
        id: 8, title: "The cut and its shapes", map: LOW_SPIKES,
        feel: TightWith(&[("cut_style", "none")]), sliders: &["cut_style", "jump_cut", "cut_gravity", "sustain_time"],
        intro: "Every jump here is a full one, and hits the spikes. A cut lets a short press make a small jump. {charts} draws the shape of each style.",
        guess: Some(Figure { question: "With a cut, will a held jump be", figure: &PEAK_HEIGHT, words: ["higher", "lower"] }),
        change: Some((AnyBut("none"), "Choose a cut style")),
        deed: (ReachFlag, "At the block, {small_jump}, and get to the flag"),
        learned: "With {cut_style}, the shortest press rises {tap_height} and a held one {peak_height}. Multiply, clamp and subtract take speed away at once, gravity rounds the jump off, and sustain pushes for as long as you hold.",
    },
    Step {
        id: 9, title: "Coyote time", map: LEDGE,
        feel: TightWith(&[("coyote_time", "0")]), sliders: &["coyote_time"],
        intro: "Players often press jump just after a ledge. Coyote time lets that jump work, and is drawn as extra floor. {respawn} puts you back at the start.",
        guess: Some(Figure { question: "With coyote time, will a jump on flat ground be", figure: &JUMP_DISTANCE, words: ["longer", "shorter"] }),
        change: Some((AtLeast(0.1), "Raise coyote time to 0.1 s or more")),
        deed: (Jump(JumpKind::Coyote), "Run off the ledge, and only then jump"),
        learned: "{press}. Without coyote time that press would have done nothing. Many games allow about 0.1 s.",
    },
    Step {
        id: 10, title: "The jump buffer", map: OPEN,
        feel: TightWith(&[("buffer_time", "0")]), sliders: &["buffer_time"],
        intro: "A press can also come just before a landing. A buffer remembers that press until you land. It is drawn as a haze above the floor.",
        guess: None,
        change: Some((AtLeast(0.1), "Raise buffer time to 0.1 s or more")),
        deed: (Jump(JumpKind::Buffered), "Jump, and press again just before you land"),
        learned: "{press}. The buffer remembers a press for up to {buffer_time} s, so a slightly early press is not lost.",
    },
    Step {
        id: 11, title: "Corners", map: OVERHANG,
        feel: TightWith(&[("corner_correction", "0"), ("body_width", "1.3")]), sliders: &["corner_correction"],
        intro: "Jump straight up. The edge of your head hits the roof, and that stops the whole jump.",
        guess: None,
        change: Some((AtLeast(0.2), "Raise corner correction to 0.2 or more")),
        deed: (SlideRoundCorner, "Jump up again from where you began"),
        learned: "A head that clips a corner by up to {corner_correction} tiles now slides round it. The game did what the player meant.",
    },
    Step {
        id: 5, title: "Euler's short jump", map: WALL_OF_3,
        feel: TightWith(&[("apex_multiplier", "1"), ("jump_height", "3.1"), ("integrator", "euler")]), sliders: &["integrator"],
        intro: "The jump is set to 3.1 and the wall is 3, yet you fall short. Like many games, this one adds gravity and then moves at the new speed: Euler's method.",
        guess: None,
        change: Some((AtMost(0.0), "Switch integrator to average")),
        deed: (ReachFlag, "Get to the flag"),
        learned: "Euler's method reached {was_peak_height}. Moving at the average of the old and the new speed reaches {peak_height}, and the frame rate hardly changes that.",
    },
    Step {
        id: 12, title: "Camera and feedback", map: COURSE, feel: Own,
        sliders: &["squash", "stretch", "dust", "look_ahead", "smoothing", "dead_zone", "jump_height", "max_speed"],
        intro: "This is your feel, with all that you chose. The first six sliders change only what you see, and yet they change how it feels.",
        guess: None,
        change: Some((Any, "Move any slider")),
        deed: (ReachFlag, "Run to the flag, far to the right"),
        learned: "Your jump rises {peak_height}, lasts {air_ms} and carries you {jump_distance}. Squash, dust and the camera change none of that: they tell the player what happened.",
    },
    Step {
        id: 13, title: "A broken character", map: BLOCK,
        feel: Broken(&[("time_to_apex", "0.5"), ("fall_multiplier", "0.7")]), sliders: TO_MEND,
        intro: "The last three steps have characters that somebody else tuned. This one has a fault. Run and jump until you can name it.",
        guess: Some(Complaint(["heavy", "floaty", "slippery"])),
        change: Some((Mended, "Move sliders until no complaint is left")),
        deed: (ReachFlag, "Get to the flag"),
        learned: "Its jump lasted {was_air_ms}, and now lasts {air_ms}. Its length went from {was_jump_distance} to {jump_distance}, so a real game's gaps would need another look.",
    },
    Step {
        id: 14, title: "Another one", map: BLOCK,
        feel: Broken(&[("decel_time", "0.6")]), sliders: TO_MEND,
        intro: "This one has a fault in its run. Try to stop on top of the block.",
        guess: Some(Complaint(["twitchy", "eaten presses", "slippery"])),
        change: Some((Mended, "Move sliders until no complaint is left")),
        deed: (ReachFlag, "Get to the flag"),
        learned: "It took {was_stop_ms} to stop, and now takes {stop_ms}. Mario and Sonic skid too, but their levels are built for it: a skid is a fault only if you did not want it.",
    },
    Step {
        id: 15, title: "Two faults at once", map: BLOCK,
        feel: Broken(&[("air_control", "0.05"), ("jump_cut", "1")]), sliders: TO_MEND,
        intro: "This one does not do what you tell it. There are two reasons, and one of them is listed here.",
        guess: Some(Complaint(["stiff in the air", "heavy", "twitchy"])),
        change: Some((Mended, "Move sliders until no complaint is left")),
        deed: (ReachFlag, "Get to the flag"),
        learned: "A tap rose {was_tap_height}, and now rises {tap_height}. Outside the lesson, {diagnose} makes this diagnosis of any character, your own game's too.",
    },
];

/// Returns the closing text of the first step. It explains how the controls work, which depends on whether
/// this terminal reports key releases.
pub fn key_mode(has_releases: bool) -> &'static str {
    if has_releases {
        "This terminal says when you let go of a key, so the keys work as in any game: hold {jump} for a high jump, and tap it for a low one."
    } else {
        "This terminal never says when you let go of a key, so one tap keeps you running for a while. {stop} stops, and {hop} is a small jump. For exact control, hold the right mouse button to run and the left to jump."
    }
}
