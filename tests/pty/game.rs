//! The lab with a user's game open.

use super::{BINARY, Session};

#[test]
fn a_linked_number_is_tuned_under_its_own_name_and_written_after_a_preview() {
    let project = r#"levels = ["room.txt"]
preset = "game"
pixels_per_tile = 10
measured = {}
found = ["PACE in hero.lua"]
links = [{ quantity = "max_speed", file = "hero.lua", name = "PACE", value = 90.0, unit = "px/s" }]
"#;
    let files = [
        ("feellab.toml", project),
        ("presets.toml", "[game]\n"),
        ("room.txt", "P...G\n#####\n"),
        ("hero.lua", "local PACE = 90 -- brisk\n"),
    ];
    let mut session = Session::start(&[BINARY], &files, &[]);
    session.shows("PACE");
    session.send("l\x07");
    session.shows("+local PACE = 91 -- brisk");
    assert_eq!(session.read("hero.lua"), "local PACE = 90 -- brisk\n");
    session.send("\r");
    session.shows("Wrote PACE");
    assert_eq!(session.read("hero.lua"), "local PACE = 91 -- brisk\n");
}
