//! A place in a text, as an editor counts it.

use std::ops::Add;

/// How much comes before a place.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Place {
    pub(super) lines: usize,
    /// Characters on the last line.
    pub(super) columns: usize,
    pub(super) bytes: usize,
}

impl Place {
    /// The end of `text`. A line ends in LF, CRLF or a lone CR.
    pub(crate) fn after(text: &str) -> Self {
        let lines = line_ends(text.as_bytes());
        let last_line = match lines {
            0 => text,
            _ => text.rsplit(['\n', '\r']).next().unwrap_or(text),
        };
        Self {
            lines,
            columns: last_line.chars().count(),
            bytes: text.len(),
        }
    }
}

/// Every byte of a long list comes through here, so it counts in bytes, which vectorises.
fn line_ends(bytes: &[u8]) -> usize {
    const RUN: usize = 192;

    let Some((&last, _)) = bytes.split_last() else {
        return 0;
    };
    let ends = |byte: u8, next: u8| u8::from((byte == b'\n') | (byte == b'\r') & (next != b'\n'));
    let runs = bytes.chunks(RUN).zip(bytes[1..].chunks(RUN));
    let in_run = |(run, next): (&[u8], &[u8])| {
        let pairs = run.iter().zip(next);
        usize::from(pairs.map(|(&byte, &next)| ends(byte, next)).sum::<u8>())
    };
    runs.map(in_run).sum::<usize>() + usize::from(ends(last, 0))
}

/// The end of one text followed by another, which must not part a CR from its LF.
impl Add for Place {
    type Output = Self;

    fn add(self, more: Self) -> Self {
        Self {
            lines: self.lines + more.lines,
            columns: more.columns + if more.lines == 0 { self.columns } else { 0 },
            bytes: self.bytes + more.bytes,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_line_end_counts_once_wherever_it_falls() {
        for end in ["\n", "\r\n", "\r"] {
            for (padding, lines) in (0..400).zip((1..400).cycle().step_by(7)) {
                let text = format!("{}{}é1", " ".repeat(padding), end.repeat(lines));
                let (columns, bytes) = (2, text.len());
                let expected = Place {
                    lines,
                    columns,
                    bytes,
                };
                assert_eq!(Place::after(&text), expected);
                assert_eq!(Place::after(&text[..bytes - 3]).lines, lines);
            }
        }
    }
}
