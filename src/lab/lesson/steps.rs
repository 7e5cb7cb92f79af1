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
        intro: "You are the orange player. In a few short steps you will tune how it moves, and make a preset of your own. Press {left} or {right} to run, and {jump} to jump.",
        guess: None,
        change: None,
        deed: (ReachFlag, "Get over the block to the flag"),
        learned: "{key_mode}",
    },
    Step {
        id: 2, title: "Starting and stopping", map: FLAT,
        feel: TightWith(&[("accel_time", "0"), ("decel_time", "0")]), sliders: &["accel_time", "decel_time"],
        intro: "This player starts and stops instantly. Run a little to feel that. Press {increase} or {decrease} to move a slider, and {select_next} to select the next slider.",
        guess: Some(Figure { question: "With a slower start, will turning round be", figure: &TURN_MS, words: ["slower", "quicker"] }),
        change: Some((AtLeast(0.1), "Raise accel time to 0.1 s or more")),
        deed: (ReachFlag, "Run to the flag"),
        learned: "You now take {top_speed_ms} to reach top speed, and {stop_ms} to stop. That short delay is what makes a character feel heavy. A long stop feels like ice.",
    },
    Step {
        id: 3, title: "Turning and air control", map: OPEN,
        feel: TightWith(&[("air_control", "0"), ("turn_boost", "1")]), sliders: &["air_control", "turn_boost"],
        intro: "Jump, and try to turn round. This player cannot steer in the air. The second slider, turn boost, makes you accelerate faster when you reverse.",
        guess: Some(Figure { question: "With air control, will a straight running jump be", figure: &JUMP_DISTANCE, words: ["longer", "shorter"] }),
        change: Some((AtLeast(0.5), "Raise air control to 0.5 or more")),
        deed: (TurnInAir, "Run, jump and turn back in the air"),
        learned: "In the air you now accelerate {air_control} times as fast as on the ground. With more air control, you can correct a bad jump. With less, you must aim the jump before take-off.",
    },
    Step {
        id: 4, title: "Height and time", map: WALL_OF_4,
        feel: TightWith(&[("apex_multiplier", "1")]), sliders: &["jump_height", "time_to_apex"],
        intro: "This wall is 4 tiles high. You set the jump's height and the time it takes to reach its top, the apex. The lab works out gravity from those two.",
        guess: Some(Figure { question: "For a higher jump in the same time, must gravity be", figure: &GRAVITY, words: ["stronger", "weaker"] }),
        change: Some((AtLeast(4.1), "Raise jump height above 4 tiles")),
        deed: (ReachFlag, "Get to the flag"),
        learned: "Rising {jump_height} tiles in {time_to_apex} s needs a gravity of 2 × height ÷ time² = {gravity}. Before, gravity was {was_gravity}. Choose the jump that you want, and calculate gravity from it.",
    },
    Step {
        id: 6, title: "The heavier fall", map: OPEN,
        feel: TightWith(&[("apex_multiplier", "1"), ("fall_multiplier", "1")]), sliders: &["fall_multiplier", "max_fall_speed"],
        intro: "Jump. The player comes down as slowly as it goes up, like a thrown ball. Most games make the fall quicker.",
        guess: Some(Figure { question: "With a heavier fall, will a running jump be", figure: &JUMP_DISTANCE, words: ["longer", "shorter"] }),
        change: Some((AtLeast(1.5), "Raise fall multiplier to 1.5 or more")),
        deed: (Land, "Jump and land"),
        learned: "A running jump lasted {was_air_ms} and covered {was_jump_distance}. Now it lasts {air_ms} and covers {jump_distance}. With a quicker fall, you can jump again sooner, and a landing feels firm.",
    },
    Step {
        id: 7, title: "The hang", map: OPEN,
        feel: TightWith(&[("apex_multiplier", "1")]), sliders: &["apex_multiplier", "apex_threshold"],
        intro: "The top of a jump is when you aim your landing. Weaker gravity at the top gives you more time to aim. This is called a hang.",
        guess: Some(Figure { question: "With a hang, will the jump be", figure: &PEAK_HEIGHT, words: ["higher", "lower"] }),
        change: Some((AtMost(0.6), "Lower apex multiplier to 0.6 or less")),
        deed: (Land, "Jump and land"),
        learned: "The jump took {was_peak_ms} to reach {was_peak_height}. Now it takes {peak_ms} to reach {peak_height}. A hang makes the rise last longer than the time to apex slider says.",
    },
    Step {
        id: 8, title: "The jump cut", map: LOW_SPIKES,
        feel: TightWith(&[("cut_style", "none")]), sliders: &["cut_style", "jump_cut", "cut_gravity", "sustain_time"],
        intro: "Every jump here is full height, and hits the spikes. A jump cut makes the jump smaller when you let go early. Press {charts} for a chart of the cut style.",
        guess: Some(Figure { question: "With a jump cut, will a held jump be", figure: &PEAK_HEIGHT, words: ["higher", "lower"] }),
        change: Some((AnyBut("none"), "Choose a cut style")),
        deed: (ReachFlag, "At the block, {small_jump}, and get to the flag"),
        learned: "With {cut_style}, a tapped jump rises {tap_height} and a held jump {peak_height}. The styles multiply, clamp and subtract cut your speed at once. The gravity style slows you gradually, and sustain lifts you while you hold jump.",
    },
    Step {
        id: 9, title: "Coyote time", map: LEDGE,
        feel: TightWith(&[("coyote_time", "0")]), sliders: &["coyote_time"],
        intro: "People often press jump just after leaving a ledge. Coyote time lets that jump work, and is drawn as extra floor. Press {respawn} to go back to the start.",
        guess: Some(Figure { question: "With coyote time, will a jump on flat ground be", figure: &JUMP_DISTANCE, words: ["longer", "shorter"] }),
        change: Some((AtLeast(0.1), "Raise coyote time to 0.1 s or more")),
        deed: (Jump(JumpKind::Coyote), "Run off the ledge, and only then jump"),
        learned: "{press}. Without coyote time that press would have done nothing. Many games allow about 0.1 s.",
    },
    Step {
        id: 10, title: "The jump buffer", map: OPEN,
        feel: TightWith(&[("buffer_time", "0")]), sliders: &["buffer_time"],
        intro: "People also press jump just before landing. A jump buffer remembers the press until you land. The buffer is drawn as a haze above the floor.",
        guess: None,
        change: Some((AtLeast(0.1), "Raise buffer time to 0.1 s or more")),
        deed: (Jump(JumpKind::Buffered), "Jump, and press again just before you land"),
        learned: "{press}. The buffer remembers a press for up to {buffer_time} s, so a slightly early press is not lost.",
    },
    Step {
        id: 11, title: "Corners", map: OVERHANG,
        feel: TightWith(&[("corner_correction", "0"), ("body_width", "1.3")]), sliders: &["corner_correction"],
        intro: "Jump straight up. Your head clips the corner of the ceiling, and that stops the whole jump.",
        guess: None,
        change: Some((AtLeast(0.2), "Raise corner correction to 0.2 tiles or more")),
        deed: (SlideRoundCorner, "Jump up again from where you began"),
        learned: "If your head clips a corner by up to {corner_correction} tiles, you now slide round the corner. The game does what you meant to do.",
    },
    Step {
        id: 5, title: "Euler's short jump", map: WALL_OF_3,
        feel: TightWith(&[("apex_multiplier", "1"), ("jump_height", "3.1"), ("integrator", "euler")]), sliders: &["integrator"],
        intro: "Jump height is 3.1 tiles, yet you miss this 3-tile wall. Like many games, this step uses Euler's method: add gravity, then move at the new speed.",
        guess: None,
        change: Some((AtMost(0.0), "Switch integrator to average")),
        deed: (ReachFlag, "Get to the flag"),
        learned: "With Euler's method, the jump reached {was_peak_height}. Moving at the average of the old and the new speed, it reaches {peak_height}, and the frame rate hardly changes that height.",
    },
    Step {
        id: 12, title: "Camera and feedback", map: COURSE, feel: Own,
        sliders: &["squash", "stretch", "dust", "look_ahead", "smoothing", "dead_zone", "jump_height", "max_speed"],
        intro: "This player has all the values that you have chosen. The first six sliders change only what you see, and yet they change how the game feels.",
        guess: None,
        change: Some((Any, "Move any slider")),
        deed: (ReachFlag, "Run to the flag, far to the right"),
        learned: "Your jump rises {peak_height}, lasts {air_ms} and carries you {jump_distance}. Squash, dust and the camera change none of that. They only help you see what happened.",
    },
    Step {
        id: 13, title: "A broken character", map: BLOCK,
        feel: Broken(&[("time_to_apex", "0.5"), ("fall_multiplier", "0.7")]), sliders: TO_MEND,
        intro: "In this step and the next two, you fix a character that somebody else tuned. This one has a fault. Run and jump until you can name it.",
        guess: Some(Complaint(["heavy", "floaty", "slippery"])),
        change: Some((Mended, "Move sliders until the lab finds no fault")),
        deed: (ReachFlag, "Get to the flag"),
        learned: "The jump lasted {was_air_ms}, and now lasts {air_ms}. The jump's length went from {was_jump_distance} to {jump_distance}, so in a real game you would need to check the gaps again.",
    },
    Step {
        id: 14, title: "Another broken character", map: BLOCK,
        feel: Broken(&[("decel_time", "0.6")]), sliders: TO_MEND,
        intro: "Something is wrong with how this character runs. Try to stop on top of the block.",
        guess: Some(Complaint(["twitchy", "eaten presses", "slippery"])),
        change: Some((Mended, "Move sliders until the lab finds no fault")),
        deed: (ReachFlag, "Get to the flag"),
        learned: "The player took {was_stop_ms} to stop, and now takes {stop_ms}. Mario and Sonic skid too, but their levels are built for it. A skid is a fault only if you did not want it.",
    },
    Step {
        id: 15, title: "Two faults at once", map: BLOCK,
        feel: Broken(&[("air_control", "0.05"), ("jump_cut", "1")]), sliders: TO_MEND,
        intro: "This character does not do what you tell it. It has two faults, and one of them is listed below.",
        guess: Some(Complaint(["stiff in the air", "heavy", "twitchy"])),
        change: Some((Mended, "Move sliders until the lab finds no fault")),
        deed: (ReachFlag, "Get to the flag"),
        learned: "A tapped jump rose {was_tap_height}, and now rises {tap_height}. Outside the lesson, press {diagnose} to find such faults in any character, including your own game's.",
    },
];

/// Returns the closing text of the first step. It explains how the controls work, which depends on whether
/// this terminal reports key releases.
pub fn key_mode(has_releases: bool) -> &'static str {
    if has_releases {
        "This terminal reports key releases, so the keys work as in any game: hold {jump} for a high jump, and tap it for a low one."
    } else {
        "This terminal does not report key releases, so one tap keeps you running for a while. Press {stop} to stop, and {hop} for a small jump. For exact control, hold the right mouse button to run and the left to jump."
    }
}
