//! Cutting a file down to the fewest bytes that still fail.
//!
//! It knows no format. But most formats have lines, lists and brackets, and a cut that respects
//! those is likelier to leave something that a parser takes.

use std::collections::HashSet;
use std::ops::Range;

use super::Halt;

/// Up to this length, every run of bytes is tried.
const SHORT: usize = 96;

/// The parts of the file that are left, in order.
pub(crate) type Spans = Vec<Range<usize>>;

/// Says whether these parts, which are these bytes, fail in the way that is wanted.
pub(crate) type Oracle<'a> = &'a mut dyn FnMut(&Spans, &[u8]) -> Result<bool, Halt>;

/// Gives the parts and their bytes, and whether it got to the end.
pub(crate) fn shrink(bytes: Vec<u8>, oracle: Oracle<'_>) -> (Spans, Vec<u8>, bool) {
    let mut shrinker = Shrinker {
        spans: Vec::from_iter(Some(0..bytes.len())),
        is_text: str::from_utf8(&bytes).is_ok(),
        bytes,
        oracle,
        passed: HashSet::new(),
    };
    let is_finished = shrinker.run().is_ok();
    (shrinker.spans, shrinker.bytes, is_finished)
}

struct Shrinker<'a> {
    spans: Spans,
    bytes: Vec<u8>,
    /// Whether cuts keep to the bounds of characters.
    is_text: bool,
    oracle: Oracle<'a>,
    passed: HashSet<Spans>,
}

impl Shrinker<'_> {
    fn run(&mut self) -> Result<(), Halt> {
        // Coarse cuts first: a fine one costs as much as the file is long.
        for most_pieces in [8, 64, 1_024, usize::MAX] {
            loop {
                let length = self.bytes.len();
                self.cut_pieces(most_pieces, |it, place| it.is_bound(place))?;
                self.cut_pieces(most_pieces, |it, place| it.bytes[place - 1] == b'\n')?;
                self.cut_structure(most_pieces)?;
                self.cut_any_run()?;
                if self.bytes.len() == length {
                    break;
                }
            }
        }
        Ok(())
    }

    fn is_bound(&self, place: usize) -> bool {
        !self.is_text || self.bytes.get(place).is_none_or(|byte| byte & 0xc0 != 0x80)
    }

    /// Cuts halves, then quarters and so on, each moved up to a place where `may_cut`.
    fn cut_pieces(&mut self, most: usize, may_cut: fn(&Self, usize) -> bool) -> Result<(), Halt> {
        let mut step = self.bytes.len().div_ceil(2);
        while step > 0 && self.bytes.len() / step <= most {
            let mut start = 0;
            while start < self.bytes.len() {
                let length = self.bytes.len();
                let end = (start + step..length)
                    .find(|&it| may_cut(self, it))
                    .unwrap_or(length);
                if !self.keeps([0..start, end..length])? {
                    start = end;
                }
            }
            step /= 2;
        }
        Ok(())
    }

    /// Keeps only what is in one pair of brackets or quotes, or cuts items out of one.
    fn cut_structure(&mut self, most: usize) -> Result<(), Halt> {
        let mut done = 0;
        'anew: loop {
            let length = self.bytes.len();
            for group in groups(&self.bytes).into_iter().take(most).skip(done) {
                let (start, end) = (group[0] - 1, group[group.len() - 1] + 1);
                if self.keeps([start..end, end..end])? {
                    done = 0;
                    continue 'anew;
                }
                let items = group.len() - 1;
                let mut step = items;
                while step > 0 && items / step <= most {
                    for first in (0..items).step_by(step) {
                        let last = (first + step).min(items);
                        // Of the commas around them one has to stay, unless it would come first or last.
                        let cut =
                            group[first]..group[last] + usize::from(first == 0 && last < items);
                        if self.keeps([0..cut.start, cut.end..length])? {
                            continue 'anew;
                        }
                    }
                    step /= 2;
                }
                done += 1;
            }
            return Ok(());
        }
    }

    /// Cuts, or keeps only, any one run.
    fn cut_any_run(&mut self) -> Result<(), Halt> {
        'anew: while self.bytes.len() <= SHORT {
            let length = self.bytes.len();
            let bounds = Vec::from_iter((0..=length).filter(|&it| self.is_bound(it)));
            for (place, &start) in bounds.iter().enumerate() {
                for &end in bounds[place + 1..].iter().rev() {
                    if self.keeps([0..start, end..length])? || self.keeps([start..end, end..end])? {
                        continue 'anew;
                    }
                }
            }
            break;
        }
        Ok(())
    }

    /// Tries what is in these two runs alone, and keeps that if it is shorter and fails.
    fn keeps(&mut self, runs: [Range<usize>; 2]) -> Result<bool, Halt> {
        let (mut spans, mut offset) = (Spans::new(), 0);
        for span in &self.spans {
            for run in &runs {
                let (from, to) = (run.start.max(offset), run.end.min(offset + span.len()));
                spans.extend(
                    (from < to).then(|| span.start + from - offset..span.start + to - offset),
                );
            }
            offset += span.len();
        }
        let bytes = runs.map(|run| &self.bytes[run]).concat();
        if bytes.len() == self.bytes.len() || self.passed.contains(&spans) {
            return Ok(false);
        }
        let fails = (self.oracle)(&spans, &bytes)?;
        match fails {
            true => (self.spans, self.bytes) = (spans, bytes),
            false => _ = self.passed.insert(spans),
        }
        Ok(fails)
    }
}

/// Each pair of brackets or quotes, the longest first, as the places where its inside starts, where
/// its own commas are, and where its inside ends.
fn groups(bytes: &[u8]) -> Vec<Vec<usize>> {
    let (mut open, mut closed): (Vec<Vec<usize>>, Vec<_>) = Default::default();
    let (mut is_quoted, mut is_escaped) = (false, false);
    for (place, &byte) in bytes.iter().enumerate() {
        match byte {
            _ if is_escaped => is_escaped = false,
            b'\\' => is_escaped = true,
            b'"' | b'(' | b'[' | b'{' if !is_quoted => {
                is_quoted = byte == b'"';
                open.push(vec![place + 1]);
            }
            b'"' | b')' | b']' | b'}' if is_quoted == (byte == b'"') => {
                is_quoted = false;
                closed.extend(open.pop().map(|group| [group, vec![place]].concat()));
            }
            b',' if !is_quoted => open.last_mut().into_iter().for_each(|it| it.push(place)),
            _ => {}
        }
    }
    closed.sort_by_key(|group| std::cmp::Reverse(group[group.len() - 1] - group[0]));
    closed
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What is left, and how many tries that took.
    fn shrunk(text: &str, fails: impl Fn(&str) -> bool) -> (String, usize) {
        let mut tries = 0;
        let (spans, bytes, is_finished) = shrink(text.into(), &mut |_, bytes| {
            tries += 1;
            Ok(fails(str::from_utf8(bytes).expect("no character is cut")))
        });
        let of_spans: String = spans.into_iter().map(|span| &text[span]).collect();
        assert!(is_finished && of_spans.as_bytes() == bytes);
        (of_spans, tries)
    }

    #[test]
    fn one_odd_character_is_found_by_halving() {
        let text = format!("{0}\u{2028}{0}", "가나 다\n".repeat(4_000));
        let (left, tries) = shrunk(&text, |it| it.contains('\u{2028}'));
        assert!(left == "\u{2028}" && tries < 60, "{left:?} in {tries}");
    }

    #[test]
    fn two_distant_parts_are_both_kept() {
        let text = format!("{0}<{0}>{0}", "abc ".repeat(5_000));
        assert_eq!(
            shrunk(&text, |it| it.contains('<') && it.contains('>')).0,
            "<>"
        );
    }

    #[test]
    fn a_document_that_has_to_parse_is_cut_along_its_brackets() {
        let row = |name: &str| {
            format!(r#"{{"id": 17, "tags": ["a,]", "{name}"], "more": {{"x": null}}}}"#)
        };
        let rows = (0..1_500).map(|it| row(if it == 1_111 { "odd é one" } else { "b" }));
        let text = format!(
            r#"{{"rows": [{}], "end": true}}"#,
            Vec::from_iter(rows).join(", ")
        );
        let is_json = |it: &str| serde_json::from_str::<serde_json::Value>(it).is_ok();
        let (left, tries) = shrunk(&text, |it| it.contains('é') && is_json(it));
        assert!(left == "\"é\"" && tries < 3_000, "{left:?} in {tries}");
        assert_eq!(
            shrunk(&text, |it| it.contains('é')
                && it.starts_with('{')
                && is_json(it))
            .0,
            r#"{"":["é"]}"#
        );
    }
}
