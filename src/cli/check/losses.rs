//! What `check --baseline` says has got worse.

use std::path::Path;

use anyhow::{Context, ensure};

use super::{Args, Checked, Player};
use crate::app::files;
use crate::app::level_file::LevelFile;
use crate::check::Outcome;
use crate::check::baseline::{self, Key, Loss, Record};

pub fn read_baseline(path: &Path) -> anyhow::Result<Vec<Record>> {
    let records = baseline::parse(&files::read(path)?);
    records.with_context(|| format!("{}: this is not the output of `check --json`", path.display()))
}

/// Says whether anything is worse than in the baseline, and adds a line for each difference.
pub fn compare(
    mut records: Vec<Record>,
    results: &[Checked],
    players: &[Player],
    args: &Args,
    lines: &mut Vec<String>,
) -> anyhow::Result<bool> {
    let key = |one: &Checked| Key {
        level: one.room.file.name.clone(),
        room: one.room.name.clone(),
        preset: one.player.preset.name.clone(),
    };
    let keys: Vec<_> = results.iter().map(key).collect();
    let matches = baseline::take(&mut records, &keys);
    let has_matches = matches.iter().any(Option::is_some);
    let mut losses = Vec::new();
    for ((one, key), record) in results.iter().zip(&keys).zip(matches) {
        let own = match record {
            Some(record) => record.losses(&one.report, one.level()),
            None if one.report.outcome() == Outcome::Error => vec![Loss::Unreadable],
            None => {
                lines.push(format!("not in the baseline: {key}"));
                continue;
            }
        };
        losses.extend(own.iter().map(|loss| format!("worse: {key}: {loss}")));
    }
    for Record { key, .. } in records {
        // A room that this check did not ask for is not gone.
        let is_gone = args.levels.asks_for(&args.paths, &key)
            || LevelFile::find(Path::new(&key.level)).is_err();
        if is_gone && players.iter().any(|player| player.preset.name == key.preset) {
            losses.push(format!("worse: {key}: {}", Loss::Gone));
        } else {
            lines.push(format!("only in the baseline: {key}"));
        }
    }
    let is_worse = !losses.is_empty();
    ensure!(has_matches || is_worse, "the baseline has none of these rooms with these presets");
    lines.extend(if is_worse {
        losses
    } else {
        vec!["Nothing is worse than in the baseline".to_owned()]
    });
    Ok(is_worse)
}
