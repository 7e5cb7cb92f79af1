//! The real binary, driven through a pseudo-terminal.
#![cfg(unix)]

mod blind;
mod game;
mod lesson;
mod session;

use std::process::Command;
use std::thread::sleep;
use std::time::Duration;

use session::{BINARY, LEVEL, PRESETS, Session};

const RIGHT: &str = "\x1b[C";
const CTRL_S: &str = "\x13";

/// The rows that `sim` gives for a script in the session's folder.
fn sim(session: &Session, level: &str, script: &str) -> Vec<String> {
    let output = Command::new(BINARY)
        .args(["sim", level, script])
        .current_dir(session.path(""))
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap().lines().skip(1).map(str::to_owned).collect()
}

#[test]
fn it_plays_and_quits_with_the_terminal_restored() {
    let mut session = Session::play(&[]);
    assert!(!session.is_cooked());
    session.shows("keys: emulated");
    session.send(RIGHT);
    session.shows("run   +9.0");
    session.send(" ");
    session.shows("Jumped from the floor");
    session.send("q");
    assert_eq!(session.exit_code(), 0);
    session.assert_restored();
    let output = session.output();
    assert_eq!(output.matches("\x1b[?2026h").count(), output.matches("\x1b[?2026l").count());
}

#[test]
fn it_plays_from_an_empty_folder_and_saving_creates_the_file() {
    let mut session = Session::start(&["sh", "-c", &format!("rm *; exec '{BINARY}'")], &[], &[]);
    session.shows("Playground");
    session.send(&format!("\r4.25\r{CTRL_S}"));
    session.shows("Saved");
    assert!(session.read("presets.toml").contains("jump_height = 4.25"));
}

#[test]
fn a_real_release_switches_the_mode() {
    let mut session = Session::play(&[]);
    session.send("\x1b[32u\x1b[32;1:3u");
    session.shows("keys: real");
}

#[test]
fn saves_reload_and_a_broken_one_shows_until_it_is_mended() {
    let session = Session::play(&[]);
    session.save("presets.toml", &PRESETS.replace("3.2", "4"));
    session.shows("jump_height 3.2 → 4");
    std::fs::write(session.path("presets.toml"), "[tight]\njump_hieght = 5").unwrap();
    session.shows("presets.toml:2: unknown key");
    session.shows("`jump_hieght`");
    session.shows("set to 4 t,");
    session.save("presets.toml", PRESETS);
    session.until("the error go", |session| !session.screen().contains("unknown key"));
    session.save("flat.txt", &LEVEL.replace('P', "P......G"));
    session.shows("1 tile changed");
    session.shows("route found");
}

#[test]
fn saving_keeps_comments_and_quitting_prints_what_is_unsaved() {
    let mut session = Session::play(&[]);
    session.send(&format!("l{CTRL_S}"));
    session.shows("Saved tight");
    assert_eq!(session.read("presets.toml"), PRESETS.replace("3.2", "3.3"));
    session.send("l\x0emine\r");
    session.shows("Saved mine");
    assert!(
        session
            .read("presets.toml")
            .ends_with("\n[mine]\nextends = \"tight\"\njump_height = 3.4\n")
    );
    session.send("lq");
    assert_eq!(session.exit_code(), 0);
    assert!(session.output().ends_with("[mine]\r\njump_height = 3.5\r\n"));
}

#[test]
fn saving_brings_a_missing_file_back_as_it_last_was() {
    let mut session = Session::play(&[]);
    std::fs::remove_file(session.path("presets.toml")).unwrap();
    session.send(&format!("l{CTRL_S}"));
    session.shows("Saved tight");
    assert_eq!(session.read("presets.toml"), PRESETS.replace("3.2", "3.3"));
}

#[test]
fn a_broken_file_is_never_saved_over() {
    let mut session = Session::play(&[]);
    session.save("presets.toml", "[tight\n");
    session.send(&format!("l{CTRL_S}"));
    session.shows("Not saved");
    assert_eq!(session.read("presets.toml"), "[tight\n");
}

#[test]
fn stepped_ticks_are_recorded_exactly_and_an_old_recording_is_kept() {
    let mut session =
        Session::start(&[BINARY, "flat.txt", "--record", "run.tas"], &[("run.tas", "7,L")], &[]);
    session.shows("keys:");
    session.send(&format!("p{RIGHT}.. ...l.."));
    session.shows("set to 3.3 t");
    session.shows("vy +13.6");
    let shown = session.screen();
    session.send("q");
    assert_eq!(session.exit_code(), 0);
    assert!(
        session.read("run.tas").ends_with("   2,R\n   3,R,J\nSet, jump_height, 3.3\n   2,R,J\n")
    );
    let last = sim(&session, "flat.txt", "run.tas").pop().unwrap();
    let [x, y] = [1, 2].map(|column| last.split(',').nth(column).unwrap().parse::<f32>().unwrap());
    assert!(shown.contains(&format!("x {x:.3}  y {y:.3}")), "{last}\n{shown}");
    assert_eq!(session.read("run-old.tas"), "7,L");
}

#[test]
fn switching_level_starts_a_numbered_recording() {
    let mut session = Session::play(&["--record", "run.tas"]);
    session.send("n");
    session.shows("run-2.tas");
    session.send("q");
    assert_eq!(session.exit_code(), 0);
    assert!(session.read("run.tas").starts_with("# level: flat.txt\n"));
    assert!(session.read("run-2.tas").starts_with("# level: playground\n"));
}

#[test]
fn a_replay_finds_its_level_pauses_and_reloads() {
    let mut session = Session::start(
        &[BINARY, "--replay", "a.tas"],
        &[("a.tas", "# level: flat.txt\n# preset: low\n5,R\n***\n5")],
        &[],
    );
    session.shows("paused, tick 5");
    session.shows("flat.txt · low");
    session.save("a.tas", "Set,jump_height,2\n9,J\n***");
    session.shows("paused, tick 9");
    session.send("o");
    session.shows("Saved 9 ticks to flat.tas");
    assert_eq!(sim(&session, "flat.txt", "flat.tas"), sim(&session, "flat.txt", "a.tas"));
}

#[test]
fn a_paused_lab_writes_nothing() {
    let mut session = Session::play(&[]);
    session.shows("no goal");
    session.send("p");
    session.until("a whole paused frame", |session| {
        session.screen().contains("resume") && session.output().ends_with("\x1b[?2026l")
    });
    let before = session.bytes_read();
    sleep(Duration::from_millis(300));
    assert_eq!(session.bytes_read(), before);
}

#[test]
fn a_paste_triggers_no_commands() {
    let mut session = Session::play(&[]);
    session.send("\x1b[200~qlll\r\x13\x1b[201~p");
    session.shows("paused");
    session.shows("set to 3.2 t");
}

#[test]
fn it_survives_resizes_down_to_one_cell() {
    let session = Session::play(&[]);
    for (cols, rows) in [(1, 1), (200, 2), (2, 60), (30, 10), (1, 1)] {
        let before = session.bytes_read();
        session.resize(cols, rows);
        session.until("a frame", |session| session.bytes_read() > before);
    }
    session.resize(29, 9);
    session.shows("feellab needs 30x10");
    session.resize(120, 36);
    session.shows("Apex hang");
}

#[test]
fn a_stalled_reader_costs_frames_but_no_ticks_or_keys() {
    let mut session = Session::play(&["--record", "run.tas"]);
    session.stall(true);
    // Each resize is a whole screen, which soon fills the line.
    for cols in 200..240 {
        session.resize(cols, 60);
        sleep(Duration::from_millis(20));
    }
    session.send(" ");
    session.until("the jump in the recording", |session| session.read("run.tas").contains(",J\n"));
    session.send("p");
    session.stall(false);
    session.shows("paused");
    assert!(
        session.output().matches("\x1b[2J").count() < 40,
        "no frame was dropped, so the line never filled"
    );
}

#[test]
fn sigterm_keeps_everything_and_restores_the_terminal() {
    let mut session = Session::play(&["--record", "run.tas"]);
    session.send("l ");
    session.shows("Jumped from the floor");
    session.signal("TERM");
    assert_eq!(session.exit_code(), 143);
    session.assert_restored();
    assert!(session.output().contains("is in feellab-unsaved.toml"));
    assert!(session.read("feellab-unsaved.toml").ends_with("[tight]\njump_height = 3.3\n"));
    assert!(session.read("run.tas").contains(",J\n"));
}

#[test]
fn sigterm_ends_it_even_while_the_line_is_full() {
    let mut session = Session::play(&[]);
    session.stall(true);
    for cols in 200..240 {
        session.resize(cols, 60);
        sleep(Duration::from_millis(20));
    }
    session.signal("TERM");
    assert_eq!(session.exit_code(), 143);
}

#[test]
fn a_hang_up_keeps_everything() {
    let mut session = Session::play(&["--record", "run.tas", "--sticky"]);
    session.send(&format!("l{RIGHT}"));
    session.shows("run   +9.0");
    session.hang_up();
    assert_eq!(session.exit_code(), 129);
    assert!(session.read("feellab-unsaved.toml").contains("jump_height = 3.3"));
    assert!(session.read("run.tas").contains(",R\n"));
}

#[test]
fn ctrl_z_hands_the_terminal_to_the_shell_and_takes_it_back() {
    let script = format!("set -m; '{BINARY}' flat.txt; echo at the shell; read line; fg");
    let mut session = Session::start(&["sh", "-c", &script], &[], &[]);
    session.shows("keys:");
    session.send("\x1a");
    session.shows("at the shell");
    session.assert_restored();
    session.send("\n");
    session.shows("keys:");
    session.send("q");
    assert_eq!(session.exit_code(), 0);
    session.assert_restored();
}

#[test]
#[cfg(debug_assertions)]
fn a_panic_restores_the_terminal_and_says_what_happened() {
    let mut session = Session::start(
        &[BINARY, "flat.txt", "--set", "air_jumps=1"],
        &[],
        &[("FEELLAB_TEST_PANIC", "1")],
    );
    assert_eq!(session.exit_code(), 101);
    session.assert_restored();
    assert!(session.screen().contains("feellab has a bug"));
    assert!(session.read("feellab-unsaved.toml").contains("air_jumps = 1"));
}

#[test]
fn settings_and_no_color_are_obeyed_and_the_camera_is_saved() {
    let settings = "# mine\nmouse = false\n[bindings]\npause = 'f'\nforgiveness = []\n";
    let command = [BINARY, "flat.txt", "--settings", "settings.toml"];
    let mut session =
        Session::start(&command, &[("settings.toml", settings)], &[("NO_COLOR", "1")]);
    session.shows("f pause");
    session.send(&format!("{}l{CTRL_S}", "k".repeat(12)));
    session.shows("Saved the camera");
    assert_eq!(
        session.read("settings.toml"),
        format!("{settings}\n[camera]\nfollow_on_landing = false\n")
    );
    assert!(!["?1000h", "32m", "36m"].iter().any(|code| session.output().contains(code)));
}

#[test]
fn the_keys_command_shows_what_arrives() {
    let mut session = Session::start(&[BINARY, "keys"], &[], &[]);
    session.shows("emulated");
    session.send("\x1b[C\x1b[1;1:3C");
    session.shows("→ release");
    session.shows("real");
    session.send("q");
    assert_eq!(session.exit_code(), 0);
    session.assert_restored();
}

#[test]
fn a_stop_signal_from_outside_restores_the_terminal_until_it_is_continued() {
    let mut session = Session::play(&[]);
    session.signal("TSTP");
    session.until("the terminal restored", |session| {
        session.is_cooked() && session.output().ends_with("\x1b[?1049l")
    });
    session.assert_restored();
    session.until("the lab again", |session| {
        session.signal("CONT");
        session.screen().contains("keys:")
    });
    session.send("q");
    assert_eq!(session.exit_code(), 0);
    session.assert_restored();
}

#[test]
fn ctrl_z_with_no_shell_to_return_to_plays_on() {
    let mut session = Session::play(&[]);
    session.send("\x1a");
    session.until("a new screen", |session| session.output().matches("\x1b[?1049h").count() == 2);
    session.send("q");
    assert_eq!(session.exit_code(), 0);
}

#[test]
fn a_first_save_that_fails_leaves_no_file_and_keeps_its_error() {
    // A limit on the size of files fails a write half way, as a full disk does.
    let script = format!("rm presets.toml; trap '' XFSZ; ulimit -f 1; exec '{BINARY}' flat.txt");
    let mut session = Session::start(&["sh", "-c", &script], &[], &[]);
    session.shows("keys:");
    session.send(&format!("l{CTRL_S} "));
    session.shows("Jumped from the floor");
    session.shows("Not saved: cannot write presets.toml");
    assert_eq!(std::fs::read_dir(session.path("")).unwrap().count(), 1);
}

#[test]
fn two_labs_that_save_at_once_lose_nothing() {
    let mut first = Session::play(&[]);
    let shared = first.path("presets.toml");
    let mut second = Session::play(&["--presets", shared.to_str().unwrap()]);
    for round in 4..9 {
        first.send(&format!("\r{round}\r"));
        second.send(&format!("j\r0.{round}\rk"));
        first.send(CTRL_S);
        second.send(CTRL_S);
        let lines = [format!("jump_height = {round}"), format!("time_to_apex = 0.{round}")];
        first.until("both tweaks in the file", |first| {
            lines.iter().all(|line| first.read("presets.toml").contains(line))
        });
    }
}

#[test]
fn ctrl_c_quits_on_a_russian_layout_with_the_kitty_protocol() {
    let mut session = Session::play(&[]);
    session.send("\x1b[1089::99;5u");
    assert_eq!(session.exit_code(), 0);
}

#[test]
fn the_lesson_ends_with_a_preset_that_can_be_the_start() {
    let mut session = Session::start(&[BINARY, "learn", "--step", "2"], &[], &[]);
    session.shows("2/15");
    session.send(&format!("lll{CTRL_S}mine\r"));
    session.shows("Start with mine next time?");
    session.send("\r");
    session.shows("starts with mine");
    assert!(session.read("presets.toml").contains("accel_time = 0.03"));
    assert!(session.read("feellab/lesson.toml").starts_with("step = 2"));
    assert_eq!(session.read("feellab/settings.toml"), "preset = \"mine\"\n");
}

#[test]
fn the_palette_opens_a_level() {
    let mut session = Session::play(&[]);
    session.send(":ledges\r");
    session.shows("Ledges · tight");
    session.shows("▸coyote time");
}

fn answer(number: &str) -> String {
    format!("\x1b]4;{number};rgb:bfbf/0c0c/1e1e\x1b\\")
}

#[test]
fn answers_are_no_keys_however_they_are_split_and_keys_between_them_count() {
    let mut session = Session::play(&[]);
    session.until("a query", |session| session.queries().len() == 2);
    for byte in format!("{}l{}?", answer("16"), answer("17")).chars() {
        session.send(&byte.to_string());
        sleep(Duration::from_millis(3));
    }
    session.shows("every key");
    session.send(&format!("\x1b{}", answer("18")));
    session.shows("3.3 t");
    assert!(!session.screen().contains("replay") && !session.screen().contains("loop"));
}

#[test]
fn the_shell_gets_the_terminal_only_after_the_last_answer() {
    for leave in ["q", "\x1a", "TERM"] {
        let script = format!(
            "set -m; sh -c \"echo \\$\\$ >id; exec '{BINARY}' flat.txt\"; echo at the shell; read line; echo \"got [$line]\""
        );
        let mut session = Session::start(&["sh", "-c", &script], &[], &[]);
        session.until("a query", |session| session.queries().len() == 2);
        session.send(&(answer("16") + &answer("17") + "l"));
        session.shows("3.3 t");
        match leave {
            "TERM" => session::signal(leave, session.read("id").trim()),
            keys => session.send(keys),
        }
        let has_asked_last = |session: &Session| session.output().contains("\x1b[?1049l\x1b]4;");
        session.until("the last query", has_asked_last);
        sleep(Duration::from_millis(200));
        session.send(&answer(session.queries().last().unwrap()));
        session.shows("at the shell");
        session.send("x\n");
        session.shows("got [x]");
    }
}

#[test]
fn queries_can_be_turned_off_and_the_thrifty_picture_on() {
    let mut session = Session::play(&["--no-queries", "--picture", "thrifty"]);
    session.shows("thrifty");
    session.send("q");
    assert_eq!((session.exit_code(), session.queries().len()), (0, 0));
}

#[test]
fn a_doubt_is_a_question_whose_answer_is_kept_beside_the_users_comments() {
    let map = r#"<map orientation="orthogonal" width="6" height="2" tilewidth="8" tileheight="8">
<tileset firstgid="1" tilewidth="8" tileheight="8"/>
<layer name="Ground" width="6" height="2"><data encoding="csv">0,0,0,0,0,0,1,1,1,1,1,1</data></layer>
<objectgroup><object name="spawn" x="4" y="8"/><object name="Jelly" x="16" width="8" height="8"/></objectgroup></map>"#;
    let files = [("cave.tmx", map), ("feellab.toml", "# Ours.\nstrict = true\n")];
    let mut session = Session::start(&[BINARY, "."], &files, &[]);
    session.shows("Does the room end at the floor at the far right?");
    session.send("1");
    session.shows("Jelly");
    session.send("6");
    session.until("both answers", |session| session.read("feellab.toml").contains("Jelly"));
    assert_eq!(
        session.read("feellab.toml"),
        "# Ours.\nstrict = true\nrooms.\"cave.tmx\".to = \"44,4px\"\nmap.Jelly = \"spring\"\n"
    );
}

#[test]
fn tweaks_outlive_a_kill_and_are_offered_once() {
    let home = tempfile::tempdir().unwrap();
    let presets = home.path().join("presets.toml");
    std::fs::write(&presets, "[tight]\n").unwrap();
    let command = [BINARY, "flat.txt", "--presets", presets.to_str().unwrap()];
    let start =
        || Session::start(&command, &[], &[("XDG_STATE_HOME", home.path().to_str().unwrap())]);
    let kept = || {
        let pattern = format!("{}/feellab/unsaved/*/*/*.toml", home.path().display());
        glob::glob(&pattern).unwrap().count()
    };
    let mut killed = start();
    killed.shows("3.2 t");
    killed.send("l");
    killed.until("the tweak on disk", |_| kept() == 1);
    killed.signal("KILL");
    killed.exit_code();

    let mut next = start();
    next.shows("unsaved changes");
    next.send("\r");
    next.shows("3.3 t");
    next.send("q");
    assert_eq!((next.exit_code(), kept()), (0, 0));
}

#[test]
fn the_walk_through_of_the_readme_works_without_key_releases() {
    // From rest, this jump is a little too short for the gap.
    let gaps = include_str!("../../levels/gaps.toml");
    let (head, _) = gaps.split_once("map =").unwrap();
    let level = format!("{head}map = '''\n.P.......GGGGGG\n###.....#######\n'''");
    let mut session = Session::start(&[BINARY, "wide.toml"], &[("wide.toml", &level)], &[]);
    session.shows("max speed");
    session.send("\x1b[C ");
    session.shows("Fell off the map");
    session.send("<");
    session.shows("max_speed");
    session.send("llllle");
    session.shows("Looping");
    session.send("\x04");
    session.shows("no faults");
    session.send("\x1b");
    session.shows("You reached the goal");
}
