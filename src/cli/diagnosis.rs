//! How `measure` prints a diagnosis.

use serde_json::{Map, Value, json};

use crate::analysis::diagnosis::{Diagnosis, Symptom};
use crate::formats::{Preset, printable};
use crate::sim::params::Param;
use crate::ui::wrap;

const WIDTH: u16 = 76;

/// The `chosen` presets get the whole of their diagnosis, and the others only the names of their complaints.
pub fn as_text(all: &[(&Preset, Diagnosis)], chosen: &[Preset]) -> String {
    let is_chosen = |(preset, _): &&(&Preset, _)| chosen.iter().any(|own| own.name == preset.name);
    let (chosen, others): (Vec<_>, Vec<_>) = all.iter().partition(is_chosen);
    let full: String =
        chosen.iter().map(|(preset, diagnosis)| in_full(preset, diagnosis)).collect();
    full + &in_brief(&others)
}

fn in_brief(all: &[&(&Preset, Diagnosis)]) -> String {
    let row = |(preset, diagnosis): &(&Preset, Diagnosis)| {
        let names: Vec<_> =
            diagnosis.symptoms.iter().map(|symptom| symptom.complaint.name).collect();
        (!names.is_empty()).then(|| vec![format!("  {}", preset.name), names.join(", ")])
    };
    let rows: Vec<_> = all.iter().copied().filter_map(row).collect();
    if rows.is_empty() {
        return String::new();
    }
    let heading = "What players may complain of in the other presets; --preset NAME says why";
    format!("\n{heading}\n{}", super::table(&rows, 2))
}

fn in_full(preset: &Preset, diagnosis: &Diagnosis) -> String {
    let mut lines = vec![String::new()];
    lines.extend(wrap(&printable(&format!("{}: {}", preset.name, diagnosis.summary())), WIDTH + 4));
    for Symptom { complaint, because, remedy } in &diagnosis.symptoms {
        lines.push(format!("  {}", complaint.name));
        let paragraphs = [because.clone(), format!("Try: {}.", remedy.by_keys())];
        let wrapped = paragraphs.iter().flat_map(|text| wrap(text, WIDTH));
        lines.extend(wrapped.map(|line| format!("    {line}")));
    }
    lines.join("\n") + "\n"
}

pub fn as_json(diagnosis: &Diagnosis) -> Value {
    let object = |Symptom { complaint, because, remedy }: &Symptom| {
        let entry = |param: Param| {
            // A number, a flag and a word in quotes are written alike in TOML and JSON.
            (param.key.to_owned(), param.toml(&remedy.after).parse().unwrap_or_default())
        };
        let changes: Map<_, _> = remedy.changes().map(entry).collect();
        json!({ "complaint": complaint.name, "because": because, "try": changes })
    };
    diagnosis.symptoms.iter().map(object).collect()
}
