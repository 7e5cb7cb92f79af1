use std::time::Duration;

use crossterm::event::{Event, KeyCode};
use insta::assert_snapshot;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use ratatui::layout::Position;
use ratatui::style::Color;

use super::*;
use crate::formats::{AnnotatedLevel, Presets};
use crate::input::{KeyMode, Keyboard, Probe};
use crate::lab::blind::Side;
use crate::lab::testing::{LEVEL, Rig};
use crate::lab::{Glyphs, LinkReport, Slider, UnderMouse};

/// A hop, a coyote jump over the gap, and a press that comes too early.
const RUN: &str = "20; 1,J; 30; 44,R; 30,R,J; 3,R; 1,R,J; 9,R; 4";

fn render(lab: &Lab, width: u16, height: u16) -> Buffer {
    let mut buffer = Buffer::empty(Rect::new(0, 0, width, height));
    draw(lab, &Window::on(lab, buffer.area), &mut buffer);
    buffer
}

fn text(buffer: &Buffer) -> String {
    let row = |row: Rect| {
        row.positions().map(|at| buffer[at].symbol()).collect::<String>().trim_end().to_owned()
    };
    buffer.area.rows().map(row).collect::<Vec<_>>().join("\n")
}

/// The text, with a mark in each cell that is only the colour of ground.
fn text_with_ground(buffer: &Buffer) -> String {
    let mut marked = buffer.clone();
    for cell in
        marked.content.iter_mut().filter(|cell| cell.symbol() == " " && cell.bg != Color::Reset)
    {
        cell.set_char(if cell.bg == theme::EARTH { '#' } else { '%' });
    }
    text(&marked)
}

/// A letter for the style of each cell, and then what each letter stands for.
fn styles(buffer: &Buffer) -> String {
    let mut lettered = buffer.clone();
    let mut known = Vec::new();
    for cell in &mut lettered.content {
        let style = format!("{} on {}, {:?}", cell.fg, cell.bg, cell.modifier);
        if cell.symbol() != " " || cell.bg != Color::Reset {
            let index = known.iter().position(|known| *known == style).unwrap_or(known.len());
            known.extend((index == known.len()).then_some(style));
            cell.set_char((b'a' + index as u8).into());
        }
    }
    let legend = ('a'..).zip(known).map(|(letter, style)| format!("{letter}: {style}"));
    [text(&lettered)].into_iter().chain(legend).collect::<Vec<_>>().join("\n")
}

fn screen(lab: &Lab, width: u16, height: u16) -> String {
    text_with_ground(&render(lab, width, height))
}

#[test]
fn playing_at_each_size() {
    assert_snapshot!("start", screen(Rig::new().settle(), 80, 24));
    for (width, height) in [(80, 24), (120, 36), (60, 20), (40, 12), (20, 5)] {
        assert_snapshot!(
            format!("playing_{width}x{height}"),
            screen(Rig::after(RUN).settle(), width, height)
        );
    }
}

#[test]
fn each_view() {
    for (name, keys, width, height) in [
        ("help", "?", 80, 24),
        ("help_in_the_editor", "ctrl-e ?", 80, 24),
        ("all_keys", "? enter", 80, 24),
        ("presets", "ctrl-p", 80, 24),
        ("full_window", "ctrl-f", 80, 24),
        ("lesson", "ctrl-t n n n", 80, 24),
        ("apex_time", "j", 80, 24),
        ("coyote", "j j j j j j j j j j j j", 80, 24),
        ("coyote_chart", "j j j j j j j j j j j j c", 80, 24),
        ("buffer", "j j j j j j j j j j j j j", 80, 24),
        ("buffer_chart", "j j j j j j j j j j j j j c", 80, 24),
        ("tuning_the_past", "< l l l l l", 80, 24),
        ("ghost_and_arcs", "b tab v", 80, 24),
        ("jump_charts", "y", 80, 24),
        ("run_chart", "c k", 80, 24),
        ("all_charts", "b tab c", 120, 36),
        ("timing", "i", 80, 24),
        ("whole_room", "4", 80, 24),
        ("mishaps", "*", 80, 24),
        ("typing_a_value", "enter 4", 80, 24),
    ] {
        assert_snapshot!(name, screen(Rig::after(RUN).press(keys), width, height));
    }
}

#[test]
fn a_first_start() {
    let mut rig = Rig::new();
    rig.open_level("playground".into(), AnnotatedLevel::from_toml(LEVEL).unwrap()).unwrap();
    rig.welcome(crate::lab::lesson::Progress::default());
    assert_snapshot!(screen(rig.settle(), 80, 24));
}

#[test]
fn a_diagnosis_with_four_complaints() {
    let mut rig = Rig::after(RUN);
    let text =
        "[tight]\nfall_multiplier = 0.7\naccel_time = 0\ncut_style = 'none'\ncoyote_time = 0";
    rig.reload_presets("presets.toml", Presets::parse(text));
    assert_snapshot!(screen(rig.press("esc ctrl-d").settle(), 80, 24));
}

#[test]
fn a_blind_comparison_looks_the_same_with_either_feel() {
    let mut rig = Rig::new();
    let other =
        crate::Params { dashes: 1, body_width: 1.5, jump_height: 1.0, ..crate::Params::TIGHT };
    let start = |rig: &mut Rig, params: [crate::Params; 2]| {
        rig.begin_blind(params.map(|params| Side::new("secret", params)), 0).unwrap();
        render(rig.wait(2).settle(), 80, 24)
    };
    let first = start(rig.press("b v m"), [crate::Params::TIGHT, other]);
    assert_eq!(start(&mut Rig::new(), [other, crate::Params::TIGHT]), first);
    assert_snapshot!("blind", text_with_ground(&first));
    rig.press("right").wait(90).press("tab space").wait(9).press("1 esc enter");
    assert_snapshot!("blind_outcome", screen(&rig, 80, 24));
}

#[test]
fn colours() {
    let mut rig = Rig::after(RUN);
    assert_snapshot!(styles(&render(rig.press("b v").settle(), 120, 36)));
}

#[test]
fn a_notice_hides_neither_a_miss_nor_a_death() {
    let screen = screen(Rig::after("52,R; 1,R,J; 40,R").press("t"), 80, 24);
    for expected in ["Sticky running", "Fell off the map at column", "coyote_time"] {
        assert!(screen.contains(expected), "{screen}");
    }
}

#[test]
fn a_ghost_off_the_screen_has_a_pointer() {
    let mut rig = Rig::new();
    rig.press("b");
    rig.open_level(
        "long".into(),
        AnnotatedLevel::from_grid(&format!("P{0}\n#{1}", ".".repeat(99), "#".repeat(99))).unwrap(),
    )
    .unwrap();
    rig.press("k k k k k enter 2 enter t right").wait(240);
    assert!(screen(&rig, 80, 24).contains("B▶"));
}

#[test]
fn moves() {
    let level = ".........#\n..H#.....#\n..H......#\n.PH./\\.S.#\n##########";
    let mut rig = Rig::new();
    rig.reload_presets(
        "presets.toml",
        Presets::parse("[tight]\ndashes = 1\nwall_slide_speed = 3\nwall_jump_height = 3"),
    );
    rig.open_level("moves".into(), AnnotatedLevel::from_grid(level).unwrap()).unwrap();
    rig.start_replay(
        "a.tas",
        crate::Script::parse("6,R\n50,U\n9,R\n12,R,X\n9,R\n1,R,C\n8,R").unwrap(),
        false,
    )
    .unwrap();
    rig.wait(95).press(&"j ".repeat(19));
    assert_snapshot!("moves_120x36", screen(&rig, 120, 36));
    assert_snapshot!("moves_80x24", screen(rig.press("p"), 80, 24));
    assert_snapshot!("wall_chart", screen(rig.press("c"), 80, 24));
}

#[test]
fn floor_marks_in_blocks() {
    let mut rig = Rig::new();
    rig.settings_mut().glyphs = Glyphs::Blocks;
    rig.press("tab");
    let screen = screen(rig.press("m").settle(), 80, 24);
    assert!(!screen.contains(|c| ('\u{2800}'..='\u{28ff}').contains(&c)));
    assert_snapshot!(screen);
}

#[test]
fn a_broken_file() {
    let mut rig = Rig::new();
    rig.reload_presets("presets.toml", Presets::parse("[tight]\njump_hieght = 3"));
    assert_snapshot!(screen(&rig, 60, 20));
}

#[test]
fn the_key_probe() {
    let mut probe = Probe::new(Keyboard::new(KeyMode::Auto, None), Some("tmux"));
    for at in [0, 500, 533, 566, 599] {
        probe.push(Event::Key(KeyCode::Right.into()), Duration::from_millis(at));
    }
    let mut buffer = Buffer::empty(Rect::new(0, 0, 80, 17));
    keys::draw(&probe, Duration::from_millis(610), None, &mut buffer);
    assert_snapshot!(text(&buffer));
}

#[test]
fn inferred_input_looks_different_and_a_lapsed_carry_is_explained() {
    let mut rig = Rig::new();
    let screen = screen(rig.press("left").wait(10).press("space").wait(70), 80, 24);
    for expected in ["◀◁◁", "J░░", "Stopped. ← runs again; t keeps you running"] {
        assert!(screen.contains(expected), "{screen}");
    }
}

#[test]
fn a_one_tick_press_shows_whichever_tick_of_a_column_it_is_on() {
    for wait in 1..=6 {
        let screen = screen(&Rig::after(&format!("{wait}; 1,L,J; 60")), 80, 24);
        assert!(
            screen.lines().nth(20).unwrap().contains('◀')
                && screen.lines().nth(21).unwrap().contains('J'),
            "{screen}"
        );
    }
}

#[test]
fn the_player_keeps_its_size_and_stands_flush() {
    for (width, zoom) in [(0.7, 1), (0.7, 2), (0.7, 3), (0.62, 1), (1.0, 2)] {
        let dots_after = |ticks: usize| {
            let mut rig = Rig::after(&format!("Set,body_width,{width}; {ticks},L"));
            rig.settings_mut().zoom = zoom;
            let area = render(&rig, 120, 36).area;
            let scene = world::Scene::of(
                &rig,
                &Layout::of(&rig, &Window::on(&rig, area), area).unwrap(),
                [2, 4],
            );
            let dots: Vec<_> = scene.dots.lit(dots::Ink::Player).collect();
            let floor = scene.dots.size()[1] as usize - 8 * usize::from(zoom);
            assert_eq!(dots.iter().map(|at| at[1]).max(), Some(floor - 1));
            dots
        };
        let at_spawn = dots_after(1);
        let at_wall = dots_after(60);
        let wall = if zoom == 1 { 14 } else { 0 };
        assert_eq!(at_wall.iter().map(|at| at[0]).min(), Some(wall), "{width} wide at zoom {zoom}");
        assert!((1..20).all(|ticks| dots_after(ticks).len() == at_spawn.len()));
    }
}

#[test]
fn the_camera_keeps_the_player_in_view() {
    let wild =
        "[camera]\ndead_zone = 100\nlook_ahead = 100\nsmoothing = 10\nfollow_on_landing = false";
    for settings in ["", wild, &format!("picture = 'thrifty'\n{wild}")] {
        let mut rig = Rig::with_settings(&format!("{settings}\n[feedback]\ndeath_time = 0"));
        let script = crate::Script::parse("Set,jump_height,20\n30,R\n200,R,J").unwrap();
        rig.start_replay("a.tas", script, false).unwrap();
        let area = Rect::new(0, 0, 80, 24);
        let mut window = Window::on(&rig, area);
        for _ in 0..230 {
            window.follow(rig.wait(1), area);
            let [left, bottom] = window.camera.corner();
            let [width, height] = window.camera.viewport();
            let state = rig.frame().state;
            assert!((left..left + width).contains(&state.x), "{settings}");
            assert!((bottom..bottom + height - 1.0).contains(&state.y.max(0.0)), "{settings}");
        }
    }
}

#[test]
fn the_help_scrolls_back_at_once_from_its_end() {
    let mut rig = Rig::new();
    let area = Rect::new(0, 0, 80, 24);
    let mut window = Window::on(rig.press("? enter"), area);
    window.follow(rig.press(&"j ".repeat(200)), area);
    let end = window.page_scroll;
    window.follow(rig.press("k"), area);
    assert_eq!(window.page_scroll + 1, end);
}

#[test]
fn a_long_value_is_never_covered_by_its_track() {
    let mut rig = Rig::new();
    let screen = screen(rig.press("k k k k k enter 4 . 6 8 7 5 enter").settle(), 80, 24);
    assert!(screen.contains(" 4.6875 t/s*"), "{screen}");
}

#[test]
fn a_slash_in_a_levels_name_is_no_path() {
    let mut rig = Rig::new();
    rig.reload_level("test.toml", AnnotatedLevel::from_toml(&LEVEL.replace("Test", "Up/down")));
    assert!(screen(&rig, 80, 24).starts_with(" ╭ Up/down · tight"));
}

#[test]
fn the_help_shows_the_keys_in_force() {
    let mut rig = Rig::with_settings("[bindings]\nhop = 'f5'");
    assert!(
        screen(rig.press("?"), 80, 24)
            .lines()
            .any(|line| line.contains("F5") && line.contains("hop"))
    );
}

#[test]
fn the_mouse_finds_what_is_drawn() {
    let mut rig = Rig::after("100");
    let buffer = render(rig.press("p"), 80, 24);
    let target = |x, y| {
        Window::on(&rig, buffer.area).point(&rig, buffer.area, Position::new(x, y)).unwrap().target
    };
    let expected = [
        UnderMouse::World,
        UnderMouse::Label(Slider::Param(0)),
        UnderMouse::Track(Slider::Param(5)),
        UnderMouse::Strip { tick: 99 },
    ];
    assert_eq!([target(5, 5), target(52, 1), target(64, 7), target(78, 21)], expected);
}

#[test]
fn the_monochrome_theme_has_no_colour() {
    let mut rig = Rig::after(RUN);
    rig.settings_mut().theme = Some(Theme::Mono);
    let buffer = render(&rig, 80, 24);
    assert!(buffer.content.iter().all(|cell| (cell.fg, cell.bg) == (Color::Reset, Color::Reset)));
    assert_snapshot!(text(&buffer));
}

proptest! {
    #![proptest_config(crate::seeded(120))]

    #[test]
    fn any_state_draws_at_any_size_without_control_characters(
        width in prop_oneof![0..90u16, 70..250u16],
        height in prop_oneof![0..26u16, 16..70u16],
        keys in vec(select("c y i ? p < b tab v m j k l 3 enter ctrl-n f t ctrl-p ctrl-f ctrl-t n N ctrl-d 1 4 & * esc".split(' ').collect::<Vec<_>>()), 0..8),
        set in select(&["air_jumps,1", "coyote_time,1e9", "max_speed,500", "jump_height,1e-30", "time_to_apex,40", "accel_time,1e30", "body_height,99"][..]),
    ) {
        let mut rig = Rig::after(&format!("Set,{set}; {RUN}"));
        let hostile = LEVEL.replace("'Test'", r#""\u001b[2J漢字\n""#).replace("'Jump the gap.'", r#""\u0007\u009b漢""#);
        rig.reload_level("\x1b.toml", AnnotatedLevel::from_toml(&hostile));
        let buffer = render(rig.press(&keys.join(" ")), width, height);
        prop_assert!(buffer.content.iter().all(|cell| !cell.symbol().contains(char::is_control)));
    }
}

#[test]
fn a_starved_link_shows_in_the_footer_and_in_the_timing_of_presses() {
    let mut rig = Rig::after(RUN);
    let trip = Some(Duration::from_millis(38));
    rig.hear_of_link(LinkReport { trip, fps: Some(28), is_starved: true });
    assert_snapshot!("thrifty", screen(rig.wait(1), 80, 24));
    rig.hear_of_link(LinkReport { trip, fps: Some(60), is_starved: false });
    let timing = screen(rig.press("i"), 80, 24);
    assert!(timing.contains("ping 40 ms  f") && timing.contains("2 of the 3"), "{timing}");
    let trip = Some(Duration::from_millis(9));
    rig.hear_of_link(LinkReport { trip, fps: Some(60), is_starved: false });
    assert!(!screen(&rig, 80, 24).contains("ping"));
}
