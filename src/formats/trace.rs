//! Positions logged from a game, as CSV: straight from its log, or as a spreadsheet saved them.

use super::{FormatError, without_bom};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Row {
    pub tick: usize,
    pub position: [f64; 2],
}

const COLUMNS: [&str; 3] = ["tick", "x", "y"];

/// The rows of a trace, in order of tick.
pub fn parse(text: &str) -> Result<Vec<Row>, FormatError> {
    let advice = "there is no header with the columns tick, x and y; add the line `tick,x,y`";
    let found = table(without_bom(text), after_header);
    let (records, (columns, width), delimiter) =
        found.ok_or_else(|| FormatError::new(1, advice))?;
    // A quote that is never closed takes the rows after it into its cell.
    let is_row = |line: &str| line.split(char::from(delimiter)).nth(2).is_some();
    let has_rows = |cell: &String| cell.lines().skip(1).any(is_row);
    if let Some((line, _)) = records.iter().find(|(_, cells)| cells.iter().any(has_rows)) {
        return Err(FormatError::new(
            *line,
            "a quote opens here, and swallows the rows after it; close it",
        ));
    }
    let cell = |(_, cells): &'_ Record, column: usize| {
        cells.get(columns[column]).cloned().unwrap_or_default()
    };
    let cells: Vec<_> = records
        .iter()
        .flat_map(|record| [1, 2].map(|column| (record.0, cell(record, column))))
        .collect();
    let decimal = decimal_mark(&cells, delimiter)?;

    let mut rows: Vec<Row> = Vec::new();
    for record in &records {
        let fault = |cause: &str| FormatError::new(record.0, cause);
        if record.1.iter().skip(width).any(|cell| !cell.is_empty()) {
            return Err(fault("there are more cells than columns; write decimals with a point"));
        }
        let read = |column: usize| {
            let (name, text) = (COLUMNS[column], cell(record, column));
            number(&text, decimal)
                .ok_or_else(|| fault(&format!("`{name}` must be a number, not `{text}`")))
        };
        let tick = read(0)?;
        let position = [read(1)?, read(2)?];
        if tick < 0.0 || tick.fract() != 0.0 {
            return Err(fault(&format!("`tick` must be a whole number from 0 up, not {tick}")));
        }
        if let Some(last) = rows.last().map(|last| last.tick).filter(|&last| last >= tick as usize)
        {
            return Err(fault(&format!("tick {tick} comes after tick {last}; ticks must go up")));
        }
        rows.push(Row { tick: tick as usize, position });
    }
    Ok(rows)
}

/// The records under the header, its columns, and the delimiter. `header` gives the index of the first of
/// those records, and the columns.
pub(super) fn table<C>(
    text: &str,
    header: impl Fn(&[Record]) -> Option<(usize, C)>,
) -> Option<(Vec<Record>, C, u8)> {
    [b',', b';', b'\t'].into_iter().find_map(|delimiter| {
        let mut all = records(text, delimiter);
        let (first, columns) = header(&all)?;
        Some((all.split_off(first), columns, delimiter))
    })
}

/// A line's number and its cells.
type Record = (usize, Vec<String>);

fn records(text: &str, delimiter: u8) -> Vec<Record> {
    let mut builder = csv::ReaderBuilder::new();
    builder
        .has_headers(false)
        .flexible(true)
        .trim(csv::Trim::All)
        .delimiter(delimiter)
        .comment(Some(b'#'));
    // The reader's own line count is taken before it skips blank lines, so lines are counted here.
    let mut counted_to = 0;
    let mut line = 1;
    let numbered = |record: csv::StringRecord| {
        let from = record.position().map_or(0, |position| position.byte() as usize);
        let start = text.len()
            - text.get(from..).unwrap_or_default().trim_start_matches(['\r', '\n']).len();
        line += text.get(counted_to..start).unwrap_or_default().matches('\n').count();
        counted_to = start;
        (line, record.iter().map(str::to_owned).collect())
    };
    let records = builder.from_reader(text.as_bytes()).into_records().flatten();
    records.filter(|record| record.iter().any(|cell| !cell.is_empty())).map(numbered).collect()
}

/// The first record with data, where the columns are, and how many. A header may have a title above it.
fn after_header(records: &[Record]) -> Option<(usize, ([usize; 3], usize))> {
    let columns = |cells: &[String]| {
        let [tick, x, y] = COLUMNS.map(|name| column_named(name, cells));
        Some([tick?, x?, y?])
    };
    let headed = (1..)
        .zip(records)
        .find_map(|(first, (_, cells))| Some((first, (columns(cells)?, cells.len()))));
    let is_bare = records
        .first()
        .is_some_and(|(_, cells)| cells.len() == 3 && cells[0].parse::<u64>().is_ok());
    headed.or(is_bare.then_some((0, ([0, 1, 2], 3))))
}

/// The column with this whole name, or else with a unit after it. Failing that it is one whose name
/// starts with this word, as `x position` does, if there is only one.
pub(super) fn column_named(name: &str, header: &[String]) -> Option<usize> {
    let named = |ends: &[char]| {
        let is_named = |cell: &String| {
            cell.split(ends).next().is_some_and(|start| start.trim().eq_ignore_ascii_case(name))
        };
        (0..header.len()).filter(|&column| is_named(&header[column])).collect::<Vec<_>>()
    };
    let by_word = Some(named(&[' ', '(', '['])).filter(|columns| columns.len() == 1);
    [named(&[]), named(&['(', '[']), by_word.unwrap_or_default()].concat().first().copied()
}

/// Whether the file writes 1.5 or 1,5. Only 1,234 could be either, and then another cell must tell.
pub(super) fn decimal_mark(cells: &[(usize, String)], delimiter: u8) -> Result<char, FormatError> {
    let telling = cells.iter().find_map(|(_, cell)| {
        let mark = cell.chars().rfind(|c| matches!(c, '.' | ','))?;
        let could_group = without_groups(cell.trim_start_matches(['-', '+', '−']), mark).is_some();
        (!could_group).then_some(mark)
    });
    match (telling, cells.iter().find(|(_, cell)| cell.contains(','))) {
        (Some(mark), _) => Ok(mark),
        (None, None) => Ok('.'),
        // Spreadsheets part cells with semicolons because the comma is taken.
        (None, Some(_)) if delimiter == b';' => Ok(','),
        (None, Some((line, cell))) => Err(FormatError::new(
            *line,
            format!(
                "the comma in `{cell}` could mark decimals or thousands; write decimals with a point"
            ),
        )),
    }
}

/// The digits of `1,234,567`, if that is how `mark` is used in `text`.
fn without_groups(text: &str, mark: char) -> Option<String> {
    let groups: Vec<_> = text.split(mark).collect();
    let starts_well = (1..=3).contains(&groups[0].len()) && !groups[0].starts_with('0');
    let is_grouped = starts_well && groups[1..].iter().all(|group| group.len() == 3);
    Some(groups.concat())
        .filter(|digits| is_grouped && digits.bytes().all(|byte| byte.is_ascii_digit()))
}

pub(super) fn number(text: &str, decimal: char) -> Option<f64> {
    let text = text.replace('−', "-");
    let (sign, size) = text.split_at(usize::from(text.starts_with(['-', '+'])));
    let (whole, fraction) =
        size.split_once(decimal).map_or((size, None), |(whole, fraction)| (whole, Some(fraction)));
    let whole = match whole.chars().find(|c| matches!(c, '.' | ',' | '\'') || c.is_whitespace()) {
        Some(mark) => without_groups(whole, mark)?,
        None => whole.to_owned(),
    };
    let fraction = fraction.map(|digits| format!(".{digits}")).unwrap_or_default();
    format!("{sign}{whole}{fraction}").parse().ok().filter(|number: &f64| number.is_finite())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_trace_reads_the_same_however_it_was_saved() {
        let expected = [
            Row { tick: 0, position: [1200.0, 0.5] },
            Row { tick: 2, position: [1200.125, -0.25] },
        ];
        for text in [
            "tick,x,y\n0,1200,0.5\n2,1200.125,-0.25",
            "tick,x speed,y (t/s),x (px),y\n0,9,9,1200,0.5\n2,9,9,1200.125,-0.25",
            "tick,x pos,y pos,note\n0,1200,0.5,\"two\nlines\"\n2,1200.125,-0.25,",
            "0,1200,0.5\n2,1200.125,-2.5E-01\n",
            "\u{feff}sep=;\r\nTick;X;Y\r\n0;1200;0,5\r\n;;\r\n2;1.200,125;-0,25\r\n",
            "Run 3,,,\n\ny (px), x (px), note, tick\n0.5,\"1,200\",\"a, b\",0\n−0.25,\"1,200.125\",,2.0\n",
            "\"tick\"\t\"x\"\t\"y\"\n0\t1 200\t0,5\n2\t1 200,125\t-0,25\n",
        ] {
            assert_eq!(parse(text).as_deref(), Ok(&expected[..]), "{text}");
        }
    }

    #[test]
    fn what_is_wrong_or_ambiguous_is_named() {
        for (text, expected) in [
            ("frame,a,b\n1,2,3", "line 1: there is no header"),
            ("tick,x,y\r\n\r\n0,0,0\r\n1,nan,0", "line 4: `x` must be a number, not `nan`"),
            ("tick,x,y\n0,0,0\n1,0", "line 3: `y` must be a number"),
            ("tick,x,y\n0,0,0\n1,0,5,0,25", "line 3: there are more cells than columns"),
            ("tick,x,y,note\n0,0,0,\n1,0,0,\"a\n2,0,0,\n3,0,0,", "line 3: a quote opens here"),
            ("tick,x,y,note\n0,0,0,\"a\n1,0,0,b\"\n2,0,0,", "line 2: a quote opens here"),
            ("tick,x speed,x place,y\n0,0,0,0", "line 1: there is no header"),
            ("tick,x,y\n3,0,0\n3,0,0", "line 3: tick 3 comes after tick 3"),
            (
                "tick\tx\ty\n0\t1,250\t0",
                "line 2: the comma in `1,250` could mark decimals or thousands",
            ),
            ("tick;x;y\n0;1,5;0\n1;2.5;0", "line 3: `x` must be a number, not `2.5`"),
        ] {
            let message = parse(text).unwrap_err().to_string();
            assert!(message.starts_with(expected), "{message}");
        }
    }
}
