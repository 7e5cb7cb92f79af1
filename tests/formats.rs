//! The file formats, through the library's public API.

use feellab::{Buttons, Controller, FormatError, Level, Params, Presets, Script, Tile, ToApex};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

#[track_caller]
fn refuses<T>(parse: fn(&str) -> Result<T, FormatError>, cases: &[(&str, &str)]) {
    for (text, expected) in cases {
        let message = parse(text).err().expect(text).in_file("f").to_string();
        assert!(message.contains(expected), "{text:?} gave {message:?}");
    }
}

/// The same file as Windows and careless hands save it.
fn as_really_saved(text: &str) -> [String; 4] {
    [
        text.replace('\n', "\r\n"),
        format!("\u{feff}{text}"),
        text.replace('\n', "  \n"),
        format!("\n\n{text}\n\n"),
    ]
}

#[test]
fn presets_inherit_in_any_order_and_case() {
    let text = "format = 1\n[b]\nextends = 'A'\ndistance_to_apex = 3\n[a]\nmax_speed = 12\ntime_to_apex = 0.5\n";
    let presets = Presets::parse(text).unwrap();
    let mut expected = Params::TIGHT;
    (expected.max_speed, expected.to_apex) = (12.0, ToApex::Distance(3.0));
    assert_eq!((presets.first().name.as_str(), presets.first().params), ("b", expected));
    assert_eq!(presets.get("A").unwrap().params.to_apex, ToApex::Time(0.5));
    for variant in as_really_saved(text) {
        assert_eq!(Presets::parse(&variant).unwrap(), presets);
    }
}

#[test]
fn built_in_presets_stand_behind_a_file() {
    let built_in = Presets::built_in().unwrap();
    let parent = built_in.iter().last().unwrap();
    let presets = Presets::parse(&format!("[mine]\nextends = '{}'", parent.name)).unwrap();
    assert_eq!(presets.first().params, parent.params);
    assert_eq!(presets.iter().count(), built_in.iter().count() + 1);
    assert_eq!(Presets::parse("# nothing yet").unwrap(), built_in);
}

#[test]
fn bad_presets_name_the_line_and_the_cause() {
    refuses(
        Presets::parse,
        &[
            ("[a]\njump_hieght = 3", "f:2: unknown key `jump_hieght`; did you mean `jump_height`?"),
            ("[a]\n\njump_height = nan", "f:3: `jump_height` must be a number above 0, not nan"),
            ("[a]\nmax_speed = inf", "f:2: `max_speed` must be a number above 0, up to 500"),
            ("[a]\njump_height = 1e60", "f:2: `jump_height` must be"),
            ("[a]\njump_cut = 1.5", "f:2: `jump_cut` must be a number from 0 to 1"),
            ("[a]\nair_jumps = 1.5", "f:2: `air_jumps` must be a whole number"),
            ("[a]\ncoyote_time = '0.1'", "f:2: `coyote_time` must be a number"),
            ("[a]\ncut_style = 'clmap'", "did you mean `clamp`?"),
            ("[a]\ncut_style = clamp", "at `clamp`"),
            ("[a]\njump_height = 3,2", "f:2:"),
            ("[a]\ntime_to_apex = 0.3\ndistance_to_apex = 3", "f:3: `a` has both"),
            (
                "[a]\ntime_to_apex = 0.02",
                "f:2: in `a`, `time_to_apex` must come to at least two ticks",
            ),
            (
                "[a]\ncut_style = 'sustain'\nsustain_time = 0.4",
                "f:3: in `a`, `time_to_apex` (0.36 s) must be longer",
            ),
            ("[a]\njump_height = 200", "f:2: in `a`, take-off speed would be 1111"),
            ("[a]\nextends = 'b'\n[b]\nextends = 'a'", "f:4: `extends` makes a cycle: a → b → a"),
            (
                "[alpha]\n[b]\nextends = 'alpah'",
                "f:3: no preset is named `alpah`; did you mean `alpha`?",
            ),
            ("[a]\n[A]", "f:2: `A` names a second preset"),
            ("jump_height = 3", "f:1: `jump_height` is outside any preset"),
            ("format = 2\n[a]", "f:1: this is format 2"),
            ("[a]\n\"\\u001b[2J\" = 1", "unknown key `\u{fffd}[2J`"),
        ],
    );
}

#[test]
fn a_grid_is_read_from_the_bottom_left_and_padded() {
    let text = " P G\n=^\n#####\n";
    let level = Level::from_grid(text).unwrap();
    assert_eq!((level.width(), level.height()), (5, 3));
    let tiles =
        [(0, 0), (0, 1), (1, 1), (4, 1), (3, 2)].map(|(column, row)| level.tile(column, row));
    assert_eq!(tiles, [Tile::Solid, Tile::OneWay, Tile::Hazard, Tile::Empty, Tile::Goal]);

    for variant in as_really_saved(text) {
        assert_eq!(Level::from_grid(&variant).unwrap(), level);
    }
    for variant in as_really_saved(&format!("map = '''\n{text}'''\n")) {
        assert_eq!(Level::from_toml(&variant).unwrap(), level);
    }
}

#[test]
fn bad_levels_name_the_line_and_the_cause() {
    refuses(
        Level::from_grid,
        &[
            ("\nP.\n#x", "f:3: unknown tile `x` in column 2"),
            ("P\n\t#", "f:2: unknown tile `\\t`"),
            ("..\n##", "there is no spawn"),
            ("", "there is no spawn"),
            ("P\n.P", "f:2: a second spawn `P`; the first is on line 1"),
            (&format!("P{}", "#".repeat(4096)), "the limit is 4096 × 1024"),
            (&format!("P{}", "\n#".repeat(1024)), "the limit is 4096 × 1024"),
        ],
    );
    let platform = "map = 'P'\n[[platforms]]\nfrom = [0, 1]\nto = [4, 1]";
    refuses(
        Level::from_toml,
        &[
            ("name = 'a'\nmap = '''\nP\n?'''", "f:4: unknown tile `?`"),
            ("name = 'a'", "there is no `map`"),
            ("map = \"\"\"\nP\n#\\\\.\"\"\"", "f:3: a backslash is an escape"),
            ("map = \"\"\"\nP\n#\\.\"\"\"", "f:3: a backslash is an escape"),
            ("needs = ['dahs']\nmap = 'P'", "f:1: there is no move `dahs`; did you mean `dash`?"),
            ("mapp = 'P'", "f:1: unknown key `mapp`; did you mean `map`?"),
            (&format!("{platform}\nwidth = 1"), "f:2: this platform has no `speed`"),
            (&format!("{platform}\nwidth = 1\nspeed = nan"), "f:2: a platform's `speed` must be"),
            (&format!("{platform}\nwidth = 0\nspeed = 1"), "f:2: a platform's `width` must be"),
            (&format!("{platform}\nhint = 'late'"), "f:5: `hint` must come before"),
            (
                &format!("{}\nwidth = 1\nspeed = 1", platform.replace("4, 1", "4, 1, 2")),
                "f:4: `to` must be two numbers",
            ),
        ],
    );
}

#[test]
fn scripts_ignore_case_spaces_and_comments() {
    let text = "# run up\n  2, r\nREPEAT, 2\n 1 ,R,j # hop\n repeat 2\n1\nendrepeat\nEndRepeat\n***\n1.0,L,K,Q,\n";
    let (none, hop) = (Buttons::NONE, Buttons::RIGHT | Buttons::JUMP);
    let last = Buttons::LEFT | Buttons::OTHER_JUMP | Buttons::RESPAWN;
    let expected = [Buttons::RIGHT, Buttons::RIGHT, hop, none, none, hop, none, none, last];
    for variant in as_really_saved(text).into_iter().chain([text.replace('\n', "\r")]) {
        assert_eq!(Script::parse(&variant).unwrap().buttons(), expected);
    }
}

#[test]
fn scripts_take_what_celeste_tas_users_type() {
    let buttons = |text| Script::parse(text).unwrap().buttons().to_vec();
    for text in ["1RJ", "1,RJ", "1 rj\n***S\n***10\n***!\n***!s0.5"] {
        assert_eq!(buttons(text), [Buttons::RIGHT | Buttons::JUMP]);
    }
    let moves = Buttons::UP | Buttons::DOWN | Buttons::DASH | Buttons::OTHER_DASH | Buttons::SPRINT;
    assert_eq!(buttons("1,U,D,X,C,B"), [moves]);
}

#[test]
fn bad_scripts_name_the_line_and_the_cause() {
    refuses(
        Script::parse,
        &[
            ("1\n5,Z", "f:2: unknown action `Z`"),
            ("5,right", "f:1: unknown action `right`"),
            ("R,5", "f:1: a line starts with a whole number"),
            ("-5,R", "f:1: a line starts with a whole number"),
            ("Set, jump_hieght, 3", "did you mean `jump_height`?"),
            ("Set, jump_height, 3,5", "f:1: `Set` takes a key and one value"),
            ("Set, jump_height, NaN", "must be a number above 0"),
            ("1\nRepeat, 2\n1", "f:2: this `Repeat` has no `EndRepeat`"),
            ("EndRepeat", "f:1: this `EndRepeat` has no `Repeat`"),
            ("10000001", "10 million"),
            ("99999999999999999999999999", "10 million"),
            ("Repeat,99999\nRepeat,99999\n1\nEndRepeat\nEndRepeat", "f:5: the script is too long"),
            (&"Repeat,1\n".repeat(17), "f:17: `Repeat` is nested too deep; the limit is 16"),
        ],
    );
}

#[test]
fn set_lines_are_checked_together_and_before_the_run() {
    let play = |text: &str| {
        let level = Level::from_grid("#\n.\nP\n#")?;
        Ok(Script::parse(text)?.play(&Controller::new(Params::TIGHT).unwrap(), &level)?.count())
    };
    assert_eq!(
        play("1\nSet,cut_style,sustain\nSet,sustain_time,0.5\nSet,time_to_apex,0.8\n2"),
        Ok(3)
    );
    refuses(
        play,
        &[
            ("9\nSet,jump_height,400\n1", "f:2: take-off speed"),
            ("9\nSet,body_height,3\n1", "f:2: the spawn is inside a wall"),
        ],
    );
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn any_text_gives_a_value_or_a_printable_message(
        text in r#"(\[a\]|map|extends|jump_height|Set|Repeat|EndRepeat|'''|[ =,\n\r"'#PR0-9.é\x1b-]){0,24}"#
    ) {
        let errors = [
            Presets::parse(&text).err(), Level::from_toml(&text).err(),
            Level::from_grid(&text).err(), Script::parse(&text).err(),
        ];
        for error in errors.into_iter().flatten() {
            prop_assert!(!error.to_string().contains(char::is_control));
        }
    }
}
