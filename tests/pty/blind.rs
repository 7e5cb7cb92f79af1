//! A blind comparison, as a tester on the other end of a link has it.

use crate::session::{BINARY, Session};

#[test]
fn a_tester_sees_no_name_and_leaves_a_file_that_replays() {
    let command = [BINARY, "flat.txt", "--blind", "tight", "low", "--record", "test.tas"];
    let mut session = Session::start(&command, &[], &[]);
    for (feel, then) in [(1, "\t"), (2, "2")] {
        session.shows(&format!("Round 1 of 6 · feel {feel}"));
        session.send(" ");
        session.until("a jump", |session| session.read("test.tas").matches(",J\n").count() >= feel);
        session.send(then);
    }
    session.shows("Round 2 of 6");
    assert!(!["tight", "low", "jump_height"].iter().any(|tell| session.output().contains(tell)));
    session.send("q");
    assert_eq!(session.exit_code(), 0);
    assert!(session.output().contains("was preferred, 1 to 0. That could be chance"));
    assert!(session.read("test.tas").contains("# blind: round 1: "));
    assert!(!crate::sim(&session, "flat.txt", "test.tas").is_empty());
}
