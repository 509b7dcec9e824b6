//! Comparing values of two builds, which share no type, by their `Debug` text.
//!
//! A digest takes the items between a pair of braces in any order, as those of a `HashMap` come.
//! Their order is kept beside it.

use std::fmt::Debug;
use std::mem;

use serde::{Deserialize, Serialize};

use crate::text::{self, Extent, FNV_START, fnv_step};
use crate::{Follower, Orders, Tolerance, derive_seed};

/// No float prints longer.
const LONGEST_FLOAT: usize = 32;

/// All that is compared of a text, however long that is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Digest {
    hash: u64,
    /// The bits of the floats that the hash leaves out.
    floats: Vec<u64>,
    /// Whether it has an ellipsis outside any quotes, as a large array of ndarray's does.
    is_abridged: bool,
}

impl Digest {
    /// It `keeps_floats` out of the hash, for a tolerance to judge. There is none of a value that
    /// cannot be printed to its end, such as a cyclic one.
    pub fn of(value: &dyn Debug, extent: Extent, keeps_floats: bool) -> Option<Self> {
        Some(Self::with_orders(value, extent, keeps_floats)?.0)
    }

    pub fn with_orders(
        value: &dyn Debug,
        extent: Extent,
        keeps_floats: bool,
    ) -> Option<(Self, Orders)> {
        let mut hasher = Hasher {
            keeps_floats,
            ..Hasher::default()
        };
        let take = |piece: &str| piece.bytes().for_each(|byte| hasher.take(byte));
        text::print_start(value, extent, take).then(|| hasher.finish())
    }

    pub fn is_abridged(&self) -> bool {
        self.is_abridged
    }

    pub fn floats(&self) -> usize {
        self.floats.len()
    }

    pub fn float_values(&self) -> impl Iterator<Item = f64> {
        self.floats.iter().copied().map(f64::from_bits)
    }

    pub fn matches(&self, other: &Self, tolerance: Option<Tolerance>) -> bool {
        let is_close = |(&a, &b)| tolerance.is_some_and(|it| it.admits([a, b].map(f64::from_bits)));
        self.hash == other.hash && self.floats.iter().zip(&other.floats).all(is_close)
    }

    fn fold(&mut self, word: u64) {
        self.hash = derive_seed(self.hash, word);
    }
}

impl Default for Digest {
    fn default() -> Self {
        Self {
            hash: FNV_START,
            floats: Vec::new(),
            is_abridged: false,
        }
    }
}

/// What a byte is to the structure of a text.
enum Token {
    Quoted,
    Plain,
    Open,
    /// A comma between the items of a pair of braces.
    Separator,
    Close,
}

#[derive(Default)]
struct Scanner {
    quote: Option<u8>,
    is_escaped: bool,
    /// For each open brace, the other brackets that are open inside it.
    brackets: Vec<usize>,
}

impl Scanner {
    fn scan(&mut self, byte: u8) -> Token {
        if let Some(quote) = self.quote {
            self.quote = (self.is_escaped || byte != quote).then_some(quote);
            self.is_escaped = !self.is_escaped && byte == b'\\';
            return Token::Quoted;
        }
        match (byte, self.brackets.last_mut()) {
            (b'"' | b'\'', _) => self.quote = Some(byte),
            (b'[' | b'(', Some(open)) => *open += 1,
            (b']' | b')', Some(open)) => *open = open.saturating_sub(1),
            (b',', Some(0)) => return Token::Separator,
            (b'{', _) => {
                self.brackets.push(0);
                return Token::Open;
            }
            (b'}', Some(_)) => {
                self.brackets.pop();
                return Token::Close;
            }
            _ => {}
        }
        Token::Plain
    }
}

/// A pair of braces that has yet to close.
#[derive(Default)]
struct Group {
    before: Digest,
    /// That of its items' hashes, which no order changes.
    sum: u64,
    with_floats: Vec<Digest>,
}

#[derive(Default)]
struct Hasher {
    keeps_floats: bool,
    scanner: Scanner,
    follower: Follower,
    groups: Vec<Group>,
    /// The innermost item so far, or the whole text outside any braces.
    item: Digest,
    /// Letters, digits and signs that may turn out to be a float.
    word: Vec<u8>,
    /// Spaces count only once something follows them in their item.
    spaces: usize,
    is_abridged: bool,
}

impl Hasher {
    fn take(&mut self, byte: u8) {
        let token = self.scanner.scan(byte);
        let is_of_word = byte.is_ascii_alphanumeric() || b"_.-".contains(&byte);
        if is_of_word && matches!(token, Token::Plain) && self.word.len() <= LONGEST_FLOAT {
            return self.word.push(byte);
        }
        self.end_word();
        match token {
            Token::Plain if byte == b' ' => self.spaces += 1,
            Token::Plain | Token::Quoted => self.add(&[byte]),
            Token::Open => {
                self.add(b"{");
                let before = mem::take(&mut self.item);
                self.groups.push(Group {
                    before,
                    ..Group::default()
                });
            }
            Token::Separator => self.end_item(),
            Token::Close => self.end_group(),
        }
        if byte != b' ' && !matches!(token, Token::Quoted) {
            self.follower.mark(byte);
        }
    }

    fn add(&mut self, bytes: &[u8]) {
        let (spaces, item) = (mem::take(&mut self.spaces), &mut self.item);
        let spaces = std::iter::repeat_n(b' ', spaces * usize::from(item.hash != FNV_START));
        item.hash = (spaces.chain(bytes.iter().copied())).fold(item.hash, fnv_step);
    }

    fn end_word(&mut self) {
        if self.word.is_empty() {
            return;
        }
        let word = mem::take(&mut self.word);
        self.follower.word(&word);
        self.is_abridged |= word.ends_with(b"...");
        match self.keeps_floats.then(|| float(&word)).flatten() {
            Some(float) => {
                // No text has this byte.
                self.add(&[0xff]);
                self.item.floats.push(float.to_bits());
            }
            // As under `==`.
            None if word == b"-0.0" => self.add(b"0.0"),
            None => self.add(&word),
        }
        self.word = word;
        self.word.clear();
    }

    fn end_item(&mut self) {
        let item = mem::take(&mut self.item);
        self.follower.item(item.hash);
        let group = self.groups.last_mut().expect("a brace is open");
        group.sum = group.sum.wrapping_add(derive_seed(item.hash, 0));
        group
            .with_floats
            .extend((item.floats() > 0).then_some(item));
        self.spaces = 0;
    }

    fn end_group(&mut self) {
        self.end_item();
        let mut group = self.groups.pop().expect("a brace is open");
        let floats = |item: &Digest| Vec::from_iter(item.float_values());
        group.with_floats.sort_by(|a, b| {
            let by_value = || {
                let orders = floats(a).into_iter().zip(floats(b));
                orders.fold(std::cmp::Ordering::Equal, |order, (a, b)| {
                    order.then(a.total_cmp(&b))
                })
            };
            a.hash.cmp(&b.hash).then_with(by_value)
        });
        self.item = group.before;
        self.item.fold(group.sum);
        (self.item.floats).extend(group.with_floats.into_iter().flat_map(|item| item.floats));
    }

    fn finish(mut self) -> (Digest, Orders) {
        self.end_word();
        self.item.fold(self.spaces as u64);
        // A hand-written `Debug` may leave braces open.
        while !self.groups.is_empty() {
            self.end_group();
            self.item.fold(1);
        }
        self.item.is_abridged = self.is_abridged;
        (self.item, self.follower.orders)
    }
}

/// The value of a word that `Debug` would print for a finite float, and never for an integer.
fn float(word: &[u8]) -> Option<f64> {
    let word = str::from_utf8(word).ok()?;
    let number = word.contains(['.', 'e']).then(|| word.parse::<f64>().ok());
    number.flatten().filter(|number| number.is_finite())
}

/// `text` with the entries of its maps and sets in order, so that two can be read side by side.
pub fn sorted(text: &str) -> String {
    let mut scanner = Scanner::default();
    // For the whole text and for each open brace, its items so far.
    let mut groups = vec![vec![Vec::new()]];
    let close = |groups: &mut Vec<Vec<Vec<u8>>>, end: &[u8]| {
        let mut items = groups.pop().expect("a brace is open");
        // A struct prints a space there, and its fields read best as they were declared.
        if !items[0].starts_with(b" ") && !end.is_empty() {
            items[0].insert(0, b' ');
            items.sort_by_cached_key(|item| (key_length(item), item.clone()));
            items[0] = items[0].trim_ascii_start().to_vec();
        }
        let outer = groups.last_mut().and_then(|items| items.last_mut());
        (outer.expect("the whole text is an item"))
            .extend([b"{", &*items.join(&b','), end].concat());
    };
    for byte in text.bytes() {
        let items = groups.last_mut().expect("the whole text is a group");
        match scanner.scan(byte) {
            Token::Plain | Token::Quoted => items.last_mut().expect("it has one").push(byte),
            Token::Separator => items.push(Vec::new()),
            Token::Open => groups.push(vec![Vec::new()]),
            Token::Close => close(&mut groups, b"}"),
        }
    }
    while groups.len() > 1 {
        close(&mut groups, b"");
    }
    String::from_utf8_lossy(&groups[0][0]).into_owned()
}

/// Shorter keys come first, which puts whole numbers in their order.
fn key_length(item: &[u8]) -> usize {
    item.iter().take_while(|&&byte| byte != b':').count()
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    const LOOSE: Tolerance = Tolerance {
        relative: 0.01,
        absolute: 0.0,
    };

    fn digest(text: &str, keeps_floats: bool) -> Digest {
        with_orders(text, keeps_floats).0
    }

    fn with_orders(text: &str, keeps_floats: bool) -> (Digest, Orders) {
        let extent = Extent {
            bytes: usize::MAX,
            stack_bytes: 1 << 16,
        };
        Digest::with_orders(&format_args!("{text}"), extent, keeps_floats).unwrap()
    }

    #[test]
    fn maps_sets_and_fields_may_come_in_any_order_and_zero_with_either_sign() {
        for [a, b] in [
            [
                r#"({1: [2, 3], 4: {"a,}", '"'}}, 5)"#,
                r#"({4: {'"', "a,}"}, 1: [2, 3]}, 5)"#,
            ],
            ["P { x: 1, y: (2, 3) }", "P { y: (2, 3), x: 1 }"],
            [r#"{"\\": 1, "\"": 2}"#, r#"{"\"": 2, "\\": 1}"#],
            ["[-0.0]", "[0.0]"],
        ] {
            assert!(digest(a, false).matches(&digest(b, false), None), "{a}");
        }
    }

    #[test]
    fn each_place_in_a_type_has_an_order_of_its_own_and_fields_have_none() {
        let sites =
            |a, b| Vec::from_iter((with_orders(a, false).1).sites_unlike(&with_orders(b, false).1));
        assert!(sites("P { x: 1, y: {2} }", "P { y: {2}, x: 1 }").is_empty());
        for [first, one_turned, other_turned] in [
            ["({1, 2}, {3, 4})", "({2, 1}, {3, 4})", "({1, 2}, {4, 3})"],
            [
                "P { a: {1, 2}, b: {3, 4} }",
                "P { a: {2, 1}, b: {3, 4} }",
                "P { a: {1, 2}, b: {4, 3} }",
            ],
            [
                "{1: {5, 6}, 2: {7}}",
                "{2: {7}, 1: {5, 6}}",
                "{1: {6, 5}, 2: {7}}",
            ],
            [
                "[A({1, 2}), B({3, 4})]",
                "[A({2, 1}), B({3, 4})]",
                "[A({1, 2}), B({4, 3})]",
            ],
            [
                r#"Map {"a": Set {x, y}, "b": 1}"#,
                r#"Map {"b": 1, "a": Set {x, y}}"#,
                r#"Map {"a": Set {y, x}, "b": 1}"#,
            ],
        ] {
            let [one, other] = [one_turned, other_turned].map(|it| sites(first, it));
            assert!(
                one.len() == 1 && other.len() == 1 && one != other,
                "{first}"
            );
        }
        let list = "[{1, 2}, {3, 4}]";
        assert_eq!(
            sites(list, "[{2, 1}, {3, 4}]"),
            sites(list, "[{1, 2}, {4, 3}]")
        );
    }

    #[test]
    fn nothing_else_is_ignored() {
        let texts = [
            "[0, 1]",
            "[1, 0]",
            "{1: 2, 3: 4}",
            "{1: 4, 3: 2}",
            "{1: [2, 3]}",
            "{1: [3, 2]}",
            "{}",
            "{1, 1}",
            "{2, 2}",
            "{1}",
            "{{1}, {2, 3}}",
            "{{1, 2}, {3}}",
            r#""{a, b}""#,
            r#""{b, a}""#,
            r#""-0.0""#,
            r#""0.0""#,
            "1 23",
            "12 3",
            "123",
            "123 ",
            "1.10",
            "1.1",
            "1 {2",
            "1 {2}",
            "3 {2",
            "a}",
            "[{1}, {2}]",
            "[{2}, {1}]",
        ];
        let hashes = HashSet::from(texts.map(|text| digest(text, false).hash));
        assert_eq!(hashes.len(), texts.len());
    }

    #[test]
    fn a_tolerance_covers_finite_floats_and_no_other_number() {
        let agree = |a, b| digest(a, true).matches(&digest(b, true), Some(LOOSE));
        assert!(agree("([1000.0, 1e-7], NaN)", "([1001.0, 1.001e-7], NaN)"));
        assert!(agree("{1: 10.0, 2: 20.0}", "{2: 20.1, 1: 10.05}"));
        assert!(agree("{10.0, 20.0}", "{20.1, 10.05}"));
        for [a, b] in [
            ["[1000.0]", "[1011.0]"],
            ["[1000]", "[1001]"],
            ["[1.0]", "[1.0, 1.0]"],
            ["inf", "1e308"],
            ["NaN", "0.0"],
            [r#""1000.0""#, r#""1001.0""#],
            ["{1: 10.0, 2: 20.0}", "{1: 20.0, 2: 10.0}"],
        ] {
            assert!(!agree(a, b), "{a}");
        }
    }

    #[test]
    fn an_ellipsis_counts_only_outside_quotes() {
        let texts = ["{1: [1, 2, ..., 9]}", r#"["...", 1..2, S { .. }]"#];
        assert_eq!(texts.map(|it| digest(it, false).is_abridged), [true, false]);
    }

    #[test]
    fn only_maps_and_sets_are_shown_sorted() {
        assert_eq!(
            sorted(r#"S { z: {10: "}", 9: {'b', 'a'}}, a: [2, 1], e: {} }"#),
            r#"S { z: {9: {'a', 'b'}, 10: "}"}, a: [2, 1], e: {} }"#
        );
        assert_eq!(sorted("{3, 1, {2"), "{3, 1, {2");
    }
}
