//! Whole runs of `feellab check`: how long they take, and how many known routes they find.
//!
//! Run it with `cargo bench --bench search`. `FEELLAB_BASELINE=/path/to/feellab` times another build
//! beside this one.

#[cfg(unix)]
#[path = "../tests/pty/session.rs"]
#[expect(dead_code, reason = "the pty tests use the rest")]
mod session;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use feellab::{Buttons, Controller, Frame, Level, Params};

const RANDOM_LEVELS: u64 = 1200;

fn main() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    fs::write(folder.join("presets.toml"), "[tight]").unwrap();
    first_verdicts();
    let this = PathBuf::from(env!("CARGO_BIN_EXE_feellab"));
    for build in
        [Some(this), std::env::var_os("FEELLAB_BASELINE").map(PathBuf::from)].into_iter().flatten()
    {
        println!("{}", build.display());
        fixed_levels(&build, folder);
        project(&build, &folder.join("game"));
        let times = [known_routes(&build, folder), any_goals(&build, folder)].concat();
        println!("  both kinds of random level together:");
        print_times(times);
        #[cfg(target_os = "linux")]
        walled_in(&build, folder);
    }
}

/// How long the lab takes to show a verdict after a slider moves. Each is the best of five.
fn first_verdicts() {
    let time = |verdict: &dyn Fn() -> bool| {
        let start = Instant::now();
        assert!(verdict());
        start.elapsed()
    };
    let best = |(name, verdict)| ((0..5).map(|_| time(&verdict)).min().unwrap(), name);
    let mut times: Vec<_> = feellab::bench::first_verdicts().map(best).collect();
    times.sort();
    println!(
        "first verdicts: median {:.0?}, slowest {:.0?}",
        times[times.len() / 2].0,
        &times[times.len() - 5..]
    );
}

/// The time taken, and the report.
fn check(build: &Path, folder: &Path, args: &[&str]) -> (Duration, serde_json::Value) {
    let start = Instant::now();
    let output = Command::new(build)
        .args(["check", "--json"])
        .args(args)
        .current_dir(folder)
        .output()
        .unwrap();
    let time = start.elapsed();
    (time, serde_json::from_slice::<serde_json::Value>(&output.stdout).unwrap()[0].take())
}

fn fixed_levels(build: &Path, folder: &Path) {
    let levels =
        fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/released/format-1/levels"))
            .unwrap();
    let paths = levels.map(|level| level.unwrap().path());
    let slowest = paths.map(|path| (check(build, folder, &[path.to_str().unwrap()]).0, path)).max();
    let (time, path) = slowest.unwrap();
    println!("  slowest built-in level: {time:.1?}, {}", path.file_name().unwrap().display());

    for (columns, last_gap, set) in [
        (200, 0, "jump_height=3.2"),
        (200, 8, "jump_height=4.2"),
        (200, 12, "jump_height=4.2"),
        (200, 0, "jump_height=4.2"),
        (2000, 0, "jump_height=4.2"),
    ] {
        fs::write(folder.join("pipes.txt"), pipes(columns, last_gap)).unwrap();
        let (time, verdict) = check(build, folder, &["pipes.txt", "--set", set]);
        println!(
            "  {columns} columns, last gap {last_gap}, {set}: {time:.1?}, found: {}",
            verdict["found"]
        );
    }
}

/// A folder of twenty Tiled rooms, with no `feellab.toml` to say where they are.
fn project(build: &Path, game: &Path) {
    fs::create_dir_all(game.join("maps")).unwrap();
    let rooms = (0..).filter_map(|seed| level_with_a_route(&mut Random(seed)));
    for (number, room) in rooms.take(20).enumerate() {
        fs::write(game.join(format!("maps/room{number}.tmx")), as_tiled(&room)).unwrap();
    }
    let (time, first) = check(build, game, &["."]);
    println!("  a project of 20 rooms: {time:.1?}, {first}");
    #[cfg(unix)]
    {
        let start = Instant::now();
        let command = [build, game].map(|path| path.to_str().unwrap());
        let session = session::Session::start(&command, &[], &[]);
        session.shows("keys:");
        println!("  its first frame: {:.1?}", start.elapsed());
    }
}

fn as_tiled(grid: &str) -> String {
    let width = grid.lines().next().unwrap().len();
    let size = format!(r#"width="{width}" height="{}""#, grid.lines().count());
    let tiles = || grid.lines().flat_map(str::chars);
    let layer = |(name, mark)| {
        let cells: Vec<_> = tiles().map(|tile| if tile == mark { "1" } else { "0" }).collect();
        format!(
            r#"<layer name="{name}" {size}><data encoding="csv">{}</data></layer>"#,
            cells.join(",")
        )
    };
    let object = |(name, mark)| {
        let index = tiles().position(|tile| tile == mark).unwrap();
        let [x, y] = [index % width * 8, index / width * 8];
        format!(r#"<object name="{name}" x="{x}" y="{y}" width="8" height="8"/>"#)
    };
    let layers = [("solid", '#'), ("one-way", '='), ("hazard", '^')].map(layer).concat();
    let objects = [("spawn", 'P'), ("goal", 'G')].map(object).concat();
    let tile_size = r#"tilewidth="8" tileheight="8""#;
    format!(
        r#"<map orientation="orthogonal" {size} {tile_size}><tileset firstgid="1" {tile_size}/>{layers}<objectgroup>{objects}</objectgroup></map>"#
    )
}

/// A player who is slow to speed up and has three air jumps, and a goal that is walled in. Without a proof,
/// a search would never run out of states.
#[cfg(target_os = "linux")]
fn walled_in(build: &Path, folder: &Path) {
    let sky = format!("{}#.\n", ".".repeat(598));
    let level = format!("{}P{}#G\n{}", sky.repeat(60), ".".repeat(597), "#".repeat(600));
    let roof = format!("{}##\n", ".".repeat(598));
    fs::write(folder.join("endless.txt"), roof + &level).unwrap();
    let args = ["check", "endless.txt", "--set", "air_jumps=3", "--set", "accel_time=1"];
    let (start, mut peak) = (Instant::now(), String::new());
    let mut command = Command::new(build);
    let mut child = command
        .args(args)
        .current_dir(folder)
        .stdout(std::process::Stdio::piped())
        .spawn()
        .unwrap();
    while child.try_wait().unwrap().is_none() {
        let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        if let Some(size) = status.lines().find_map(|line| line.strip_prefix("VmHWM:")) {
            size.trim().clone_into(&mut peak);
        }
        std::thread::sleep(Duration::from_millis(5));
    }
    let verdict = String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap();
    println!("  walled in: {:.1?}, {peak}, {}", start.elapsed(), verdict.trim());
}

/// Pipes of up to four tiles, and pits. A `last_gap` comes just before the goal.
fn pipes(columns: usize, last_gap: usize) -> String {
    let height = |column: usize| match column % 100 {
        _ if last_gap > 0 && column >= columns - 30 => {
            usize::from(!(columns - 3 - last_gap..columns - 3).contains(&column))
        }
        20 | 21 => 3,
        38 | 39 => 4,
        56 | 57 => 5,
        70..=73 | 88..=90 => 0,
        _ => 1,
    };
    let tile = |column, row| match (column, row) {
        (0, 1) => 'P',
        (_, 1) if column == columns - 1 => 'G',
        _ if row < height(column) => '#',
        _ => '.',
    };
    let row = |row| (0..columns).map(|column| tile(column, row)).collect::<String>() + "\n";
    (0..14).rev().map(row).collect()
}

/// Each level's goal is where random play landed, so each has a route.
fn known_routes(build: &Path, folder: &Path) -> Vec<(Duration, u64)> {
    let mut times = Vec::new();
    let mut missed = Vec::new();
    for seed in 0..RANDOM_LEVELS {
        let Some(level) = level_with_a_route(&mut Random(seed)) else { continue };
        fs::write(folder.join("random.txt"), level).unwrap();
        let (time, verdict) = check(build, folder, &["random.txt"]);
        times.push((time, seed));
        if verdict["found"] == false {
            missed.push(seed);
        }
    }
    println!(
        "  known routes: found {} of {}; missed the seeds {missed:?}",
        times.len() - missed.len(),
        times.len()
    );
    print_times(times.clone());
    times
}

/// Each level's goal is anywhere at all, so many have no route. Those are the slow ones.
fn any_goals(build: &Path, folder: &Path) -> Vec<(Duration, u64)> {
    let mut times = Vec::new();
    for seed in 0..200 {
        let random = &mut Random(seed);
        let mut rows = terrain(random);
        let [row, from_right] = [1 + random.below(rows.len() - 1), random.below(12)];
        let column = rows[row].len() - 1 - from_right;
        rows[row][column] = 'G';
        fs::write(folder.join("random.txt"), text(&rows)).unwrap();
        let (time, verdict) = check(build, folder, &["random.txt"]);
        times.push((time, seed, verdict));
    }
    let count =
        |key, value: bool| times.iter().filter(|(.., verdict)| verdict[key] == value).count();
    let (none, impossible) = (count("found", false), count("impossible", true));
    println!("  any goal: no route in {none} of {}, {impossible} of them impossible", times.len());
    let times: Vec<_> = times.into_iter().map(|(time, seed, _)| (time, seed)).collect();
    print_times(times.clone());
    times
}

fn print_times(mut times: Vec<(Duration, u64)>) {
    times.sort();
    let (worst, seed) = times[times.len() - 1];
    let [median, most] = [50, 99].map(|percent| times[times.len() * percent / 100].0);
    println!("  median {median:.0?}, 99th percentile {most:.1?}, worst {worst:.1?} (seed {seed})");
}

/// Rough ground with pits and spikes, under scattered blocks, ledges and hanging spikes.
fn terrain(random: &mut Random) -> Vec<Vec<char>> {
    let [width, height] = [30 + random.below(30), 12 + random.below(8)];
    let mut rows = vec![vec!['.'; width]; height];
    let mut column = 0;
    while column < width {
        let ground = if column == 0 { 1 } else { random.below(5) };
        let top = if column > 0 && random.below(4) == 0 { '^' } else { '.' };
        let end = width.min(column + 2 + random.below(5));
        for (row, tiles) in rows.iter_mut().enumerate().take(ground + 1) {
            tiles[column..end].fill(if row < ground { '#' } else { top });
        }
        column = end;
    }
    for _ in 0..width * height / 22 {
        let [column, row] = [3 + random.below(width - 3), 4 + random.below(height - 4)];
        let end = width.min(column + 1 + random.below(4));
        rows[row][column..end].fill(['#', '#', '=', '^'][random.below(4)]);
    }
    rows[1][0] = 'P';
    rows
}

fn text(rows: &[Vec<char>]) -> String {
    rows.iter().rev().map(|row| String::from_iter(row) + "\n").collect()
}

fn level_with_a_route(random: &mut Random) -> Option<String> {
    let mut rows = terrain(random);
    let [column, row] = furthest_landing(&Level::from_grid(&text(&rows)).unwrap(), random);
    if column < 8 || *rows.get(row)?.get(column)? != '.' {
        return None;
    }
    rows[row][column] = 'G';
    Some(text(&rows))
}

/// Plays at random, each time from some place that it has stood on before.
fn furthest_landing(level: &Level, random: &mut Random) -> [usize; 2] {
    let controller = Controller::new(Params::TIGHT).unwrap();
    let mut landings = vec![Frame::start(controller.spawn(level).unwrap())];
    let score = |frame: &Frame| frame.state.x + 2.0 * frame.state.y;
    for _ in 0..3000 {
        let picks = [0; 3].map(|_| landings[random.below(landings.len())]);
        let mut frame = picks.into_iter().max_by(|a, b| score(a).total_cmp(&score(b))).unwrap();
        let mut buttons = Buttons::NONE;
        for _ in 0..120 {
            if random.below(9) == 0 {
                let way =
                    [Buttons::LEFT, Buttons::NONE, Buttons::RIGHT, Buttons::RIGHT][random.below(4)];
                buttons = way | [Buttons::NONE, Buttons::JUMP][random.below(2)];
            }
            frame = frame.next(&controller, level, buttons);
            if frame.events.respawned {
                break;
            }
            if frame.events.landed {
                landings.push(frame);
            }
        }
    }
    let furthest = landings.into_iter().max_by(|a, b| score(a).total_cmp(&score(b))).unwrap();
    [furthest.state.x as usize, furthest.state.y as usize]
}

/// The generator `SplitMix64`, so that the levels never change.
struct Random(u64);

impl Random {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ mixed >> 31) % limit as u64) as usize
    }
}
