//! A log of ordinary play: CSV rows of time, position and keys, among whatever else the game printed.

use super::trace::{column_named, decimal_mark, number, table};
use super::{FormatError, without_bom};
use crate::sim::Buttons;

const FEWEST_ROWS: usize = 30;
const KEYS: [(&str, Buttons); 3] =
    [("left", Buttons::LEFT), ("right", Buttons::RIGHT), ("jump", Buttons::JUMP)];

/// One frame: what was held during it, and the position after it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Row {
    /// Every row of a log has a tick, or a time, or both.
    pub tick: Option<f64>,
    pub seconds: Option<f64>,
    pub position: [f64; 2],
    pub buttons: Buttons,
}

/// Where each value is in a row.
struct Columns {
    tick: Option<usize>,
    /// The column of the time, and the seconds in its unit.
    time: Option<(usize, f64)>,
    position: [usize; 2],
    keys: [usize; 3],
}

pub fn parse(text: &str) -> Result<Vec<Row>, FormatError> {
    // A print with one quote in it would take the rows after it into its cell.
    let is_balanced = |line: &&str| line.matches('"').count().is_multiple_of(2);
    let lines = super::lines(without_bom(text)).map(|line| Some(line).filter(is_balanced));
    let text = lines.map(Option::unwrap_or_default).collect::<Vec<_>>().join("\n");

    let advice = "there is no header; it must be `time,x,y,left,right,jump`, or have `time_ms` or `tick` in place of `time`";
    let found = table(&text, |all| {
        (1..).zip(all).find_map(|(first, (_, cells))| Some((first, Columns::of(cells)?)))
    });
    let (mut records, columns, delimiter) = found.ok_or_else(|| FormatError::new(1, advice))?;

    records.retain(|(_, cells)| columns.buttons(cells).is_some());
    let numeric = columns.position.into_iter().chain(columns.time.map(|(column, _)| column));
    let cells = records.iter().flat_map(|(line, cells)| {
        numeric.clone().filter_map(move |column| Some((*line, cells.get(column)?.clone())))
    });
    let is_number = |(_, cell): &(usize, String)| !cell.contains(char::is_alphabetic);
    let decimal = decimal_mark(&cells.filter(is_number).collect::<Vec<_>>(), delimiter)?;
    let rows: Vec<_> =
        records.iter().filter_map(|(_, cells)| columns.row(cells, decimal)).collect();
    if rows.len() < FEWEST_ROWS {
        let cause = format!(
            "only {} rows have a number for the time, x and y, and 0 or 1 for each key; it needs {FEWEST_ROWS}",
            rows.len()
        );
        return Err(FormatError::new(None, cause));
    }
    match fault_in_times(&rows).filter(|_| columns.tick.is_none()) {
        Some(cause) => Err(FormatError::new(None, cause)),
        None => Ok(rows),
    }
}

fn fault_in_times(rows: &[Row]) -> Option<&'static str> {
    let steps = rows.windows(2).filter_map(|pair| Some(pair[1].seconds? - pair[0].seconds?));
    let count = |is_one: fn(&f64) -> bool| steps.clone().filter(is_one).count();
    let forward = count(|step| *step > 0.0);
    if forward <= 4 * count(|step| *step < 0.0) {
        Some("the time does not grow from row to row; it must be the time since the start")
    } else if 2 * count(|step| *step >= 0.5) > forward {
        Some(
            "the rows are half a second or more apart; if the time is in milliseconds, call its column `time_ms`",
        )
    } else {
        None
    }
}

impl Columns {
    fn of(header: &[String]) -> Option<Self> {
        let named = |name| column_named(name, header);
        let unit =
            |column: usize| if header[column].to_lowercase().contains("ms") { 1e-3 } else { 1.0 };
        let time = named("time_ms").or(named("time")).map(|column| (column, unit(column)));
        let [left, right, jump] = KEYS.map(|(name, _)| named(name));
        let columns = Self {
            tick: named("tick"),
            time,
            position: [named("x")?, named("y")?],
            keys: [left?, right?, jump?],
        };
        (columns.tick.is_some() || time.is_some()).then_some(columns)
    }

    /// There is none for a line that the game printed for some other reason.
    fn row(&self, cells: &[String], decimal: char) -> Option<Row> {
        let read = |column: usize| number(cells.get(column)?, decimal);
        let tick = match self.tick {
            Some(column) => Some(read(column)?),
            None => None,
        };
        let seconds = match self.time {
            Some((column, unit)) => Some(read(column)? * unit),
            None => None,
        };
        let position = [read(self.position[0])?, read(self.position[1])?];
        Some(Row { tick, seconds, position, buttons: self.buttons(cells)? })
    }

    fn buttons(&self, cells: &[String]) -> Option<Buttons> {
        let mut held = Buttons::NONE;
        for (column, (_, button)) in self.keys.into_iter().zip(KEYS) {
            match cells.get(column)?.to_lowercase().as_str() {
                "1" | "1.0" | "1.00" | "1,0" | "1,00" | "true" => held = held | button,
                "0" | "0.0" | "0.00" | "0,0" | "0,00" | "false" | "nil" | "" => {}
                _ => return None,
            }
        }
        Some(held)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_log_reads_the_same_among_prints_and_however_it_was_saved() {
        let expected = Row {
            tick: None,
            seconds: Some(0.25),
            position: [1.5, -2.0],
            buttons: Buttons::RIGHT | Buttons::JUMP,
        };
        for (header, row) in [
            ("time,x,y,left,right,jump", "0.250,1.5,-2,0,1,1"),
            (
                "Hello, \"engine\ntime_ms,x,y,left,right,jump",
                "250,1.5,-2,False,True,True\nIt said \"ouch",
            ),
            ("\u{feff}Time (ms);X;Y;Left;Right;Jump\r", "250;1,5;-2;0;1;1\r\nscore 1,5; 2; 3\r"),
        ] {
            let rows = (250..290).map(|ms| row.replace("250", &ms.to_string()) + "\n");
            let rows = parse(&format!("{header}\n{}", rows.collect::<String>())).unwrap();
            assert_eq!((rows.len(), rows[0]), (40, expected), "{header}");
        }
    }
}
