//! A source's file, with today's inputs in place of its own.
//!
//! It starts from the source's text, so whatever it fails to recognise stays the source's. That
//! can leave a shape uncompared, which the run then says, but it never hides a change.

use std::ops::Range;

use super::syntax::{Chain, File, Item, Words};

/// One file, as it is today and as the source has it.
pub(super) struct Pair {
    pub today: File,
    pub earlier: File,
    /// If so, any of its items may be called from elsewhere.
    pub is_library: bool,
    /// The macro that lists the target's problems.
    pub listing: &'static str,
    /// Today's folders, of its package and of itself, in which its inputs lie.
    pub folders: [String; 2],
}

pub(super) struct Splicer {
    /// Whether the source's own problems get today's inputs.
    replaces: bool,
    /// The names that the source's contenders may use.
    tested: Words,
    /// Those that are written in a contender, the source's or a new one.
    called: Words,
    /// Those that the descriptions use.
    wanted: Words,
    /// The names of the problems that come whole from today.
    pub added: Vec<String>,
}

impl Splicer {
    /// The text of each of the source's files.
    pub fn run(pairs: &[Pair], replaces: bool) -> (Vec<String>, Self) {
        let mut this = Self {
            replaces,
            tested: tested(pairs),
            called: Words::new(),
            wanted: Words::new(),
            added: Vec::new(),
        };
        loop {
            let count = this.wanted.len();
            this.added.clear();
            let texts = Vec::from_iter(pairs.iter().map(|it| this.splice(it)));
            if this.wanted.len() == count {
                return (texts, this);
            }
        }
    }

    fn splice(&mut self, pair: &Pair) -> String {
        let (today, earlier, mut edits) = (&pair.today, &pair.earlier, Vec::new());
        for now in &today.items {
            let Some(&(_, end)) = earlier.modules.iter().find(|it| it.0 == now.module) else {
                continue;
            };
            let is_namesake = |it: &&Item| {
                (&it.module, &it.name) == (&now.module, &now.name)
                    && (it.kind == "!") == (now.kind == "!")
            };
            // Items of one name, for different platforms, go by their order.
            let place = today
                .items
                .iter()
                .filter(is_namesake)
                .position(|it| std::ptr::eq(it, now));
            let mut namesakes = earlier.items.iter().filter(is_namesake);
            let is_wanted =
                self.wanted.contains(&now.name) || (pair.lists(now) && !pair.is_library);
            let (first, then) = (namesakes.clone().next(), namesakes.nth(place.unwrap_or(0)));
            // A problem that only `tests!` named may be a bench target's too by now.
            if let Some(then) = then.filter(|it| is_wanted && (it.describes() || it.kind == "mod"))
                && now.heading.contains("pub")
                && !then.heading.contains("pub")
            {
                edits.push((then.start..then.start, "pub ".to_owned()));
            }
            match (first, then) {
                (_, Some(then)) if is_wanted && then.describes() => {
                    self.wanted.extend(then.words.iter().cloned());
                    self.called.extend(then.words.iter().cloned());
                    let replaces = self.replaces;
                    for (now, then) in chains(now, then).filter(|_| replaces) {
                        let range =
                            then.calls[0].range.start..then.calls[then.calls.len() - 1].range.end;
                        edits.push((range, self.chain(pair, now, then)));
                    }
                }
                (_, Some(then)) if is_wanted && (pair.lists(now) || self.is_helper(pair, then)) => {
                    edits.push((then.range.clone(), self.whole(pair, now)));
                }
                (first, None)
                    if (first.is_none() || pair.lists(now))
                        && self.is_needed(pair, now, is_wanted) =>
                {
                    // Whatever ran the source's own benchmarks gives way.
                    let is_rival = |it: &&Item| {
                        now.name == "main" && it.module.is_empty() && it.name.ends_with("main")
                    };
                    edits.extend(
                        earlier
                            .items
                            .iter()
                            .filter(is_rival)
                            .map(|it| (it.range.clone(), String::new())),
                    );
                    edits.push((end..end, format!("\n{}\n", self.whole(pair, now))));
                }
                _ => {}
            }
        }
        edited(&earlier.text, 0..earlier.text.len(), edits)
    }

    /// Whether one of the source's items serves only the descriptions.
    fn is_helper(&self, pair: &Pair, item: &Item) -> bool {
        let is_private = !pair.is_library && !self.tested.contains(&item.name);
        self.replaces
            && ["fn", "const", "static"].contains(&&*item.kind)
            && (is_private || item.heading.contains("Draw"))
    }

    /// Whether to add an item that the source lacks.
    fn is_needed(&self, pair: &Pair, item: &Item, is_wanted: bool) -> bool {
        let (todays, earlier) = (pair.today.items.iter(), pair.earlier.items.iter());
        let is_named = |it: &Item| it.kind != "use" && it.all_words().any(|it| *it == item.name);
        let is_added = |it: &Item| {
            self.wanted.contains(&it.name) && earlier.clone().all(|own| own.name != it.name)
        };
        // It would hide what the source's code gets from a glob.
        let has_glob = earlier
            .clone()
            .any(|it| it.kind == "use" && it.name.ends_with('*'));
        // Outside a description, a function that a contender calls may be the source's under a new name.
        let is_tested = self.called.contains(&item.name) && item.kind == "fn" && !item.describes();
        let is_unfit = (has_glob && self.tested.contains(&item.name))
            || (is_tested && (pair.is_library || !todays.clone().any(Item::describes)));
        match &*item.kind {
            "impl" => todays
                .clone()
                .any(|it| it.import.is_none() && is_added(it) && item.heading.contains(&it.name)),
            // That of a trait or of a glob, which no other item names.
            "use" if !todays.clone().any(is_named) && !pair.is_library => {
                self.replaces || todays.clone().any(is_added)
            }
            _ => is_wanted && !is_unfit,
        }
    }

    /// Today's calls, but with the source's contenders.
    fn chain(&mut self, pair: &Pair, now: &Chain, then: &Chain) -> String {
        let mut own = Vec::from_iter(then.calls.iter().filter(|it| !it.describes));
        // One that is new may be one that is gone, under another name.
        let may_be_renamed = own
            .iter()
            .any(|own| now.calls.iter().all(|it| it.key != own.key));
        let (mut text, mut done) = (String::new(), now.calls[0].range.start);
        for call in &now.calls {
            // So that a file which has not changed keeps its lines.
            text +=
                &pair.today.text[std::mem::replace(&mut done, call.range.end)..call.range.start];
            match own.iter().position(|it| it.key == call.key) {
                Some(place) => text += &pair.earlier.text[own.remove(place).range.clone()],
                None if may_be_renamed && !call.describes => {}
                None => {
                    self.wanted.extend(call.words.iter().cloned());
                    self.called
                        .extend(call.words.iter().filter(|_| !call.describes).cloned());
                    text += &pair.with_todays_data(call.range.clone());
                }
            }
        }
        own.iter()
            .fold(text, |text, it| text + &pair.earlier.text[it.range.clone()])
    }

    /// The text of one of today's items.
    fn whole(&mut self, pair: &Pair, item: &Item) -> String {
        let path = format!("{}::{}", item.module, item.name);
        let inner = (pair.today.items.iter())
            .filter(|it| item.kind == "mod" && it.module.starts_with(&path));
        for it in inner.chain([item]) {
            self.wanted.extend(it.all_words().cloned());
            self.called
                .extend(it.words.iter().filter(|_| it.describes()).cloned());
            self.added
                .extend(it.chains.iter().filter_map(|it| it.problem.clone()));
        }
        item.import
            .clone()
            .unwrap_or_else(|| pair.with_todays_data(item.range.clone()))
    }
}

impl Pair {
    fn lists(&self, item: &Item) -> bool {
        item.kind == "!" && item.name == self.listing
    }

    /// Some of today's text, which finds its data where it does today.
    fn with_todays_data(&self, range: Range<usize>) -> String {
        let ([package, folder], lookups) = (&self.folders, self.today.lookups.iter());
        let edits = lookups.filter(|it| range.contains(&it.1.start)).filter_map(
            |(name, place, literal)| {
                let text = match &**name {
                    "env" => (literal == "\"CARGO_MANIFEST_DIR\"")
                        .then(|| format!("concat!({package:?})"))?,
                    _ if literal.starts_with("\"/") => return None,
                    _ => format!("{name}!(concat!({folder:?}, \"/\", {literal}))"),
                };
                Some((place.clone(), text))
            },
        );
        edited(&self.today.text, range.clone(), edits.collect())
    }
}

/// Each of today's chains in an item, with the source's.
fn chains<'a>(now: &'a Item, then: &'a Item) -> impl Iterator<Item = (&'a Chain, &'a Chain)> {
    let by_order = now.chains.len() == then.chains.len();
    then.chains
        .iter()
        .enumerate()
        .filter_map(move |(place, own)| {
            let named = now
                .chains
                .iter()
                .find(|it| it.problem.is_some() && it.problem == own.problem);
            Some((if by_order { &now.chains[place] } else { named? }, own))
        })
}

/// Every name that can be reached from the source's contenders, or from what has no name to be reached by.
fn tested(pairs: &[Pair]) -> Words {
    let items = || pairs.iter().flat_map(|it| &it.earlier.items);
    let is_root = |it: &&Item| {
        it.describes()
            || it.kind == "impl"
            || (it.kind == "!" && !["main", "tests"].contains(&&*it.name))
    };
    let mut open = Vec::from_iter(items().filter(is_root).flat_map(|it| &it.words));
    let mut tested = Words::new();
    while let Some(word) = open.pop() {
        if tested.insert(word.clone()) {
            open.extend(
                items()
                    .filter(|it| it.name == *word)
                    .flat_map(|it| &it.words),
            );
        }
    }
    tested
}

/// A `range` of `text`, with parts of it replaced.
fn edited(text: &str, range: Range<usize>, mut edits: Vec<(Range<usize>, String)>) -> String {
    edits.sort_by_key(|it| it.0.start);
    let (mut new, mut done) = (String::new(), range.start);
    for (part, replacement) in edits {
        new.extend([&text[done..part.start.max(done)], &replacement]);
        done = done.max(part.end);
    }
    new + &text[done..range.end]
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Without its spaces.
    fn spliced(earlier: &str, today: &str, is_library: bool) -> String {
        let pair = |earlier, today, is_library| Pair {
            today: File::parse(today).unwrap(),
            earlier: File::parse(earlier).unwrap(),
            is_library,
            listing: "main",
            folders: ["/package", "/folder"].map(String::from),
        };
        let pairs = [
            pair(earlier, today, is_library),
            pair("", "main!(p);", false),
        ];
        Splicer::run(&pairs, true).0[0].split_whitespace().collect()
    }

    #[track_caller]
    fn assert_gives([earlier, today]: [&str; 2], is_library: bool, expected: &str) {
        assert_eq!(
            spliced(earlier, today, is_library),
            String::from_iter(expected.split_whitespace())
        );
    }

    #[test]
    fn contenders_and_all_that_they_use_stay_the_sources_and_the_rest_is_todays() {
        let file = |n| {
            let [own, input] = [n / 10, n % 10];
            format!(
                r#"const USED: u8 = {own}; const BOTH: u8 = {own}; fn deep() -> u8 {{ USED }} fn parse() {{ {input} }}
                /// Its é.
                fn p() -> Problem<u8, impl Iterator<Item = u8>> {{
                    let local = {own};
                    Problem::new("p").shape("s", |d, _| BOTH + {input}).contender("a", |x| deep() + BOTH + {own})
                        .corpus("c", "c", parse).custom::<u8>(0, {own}).sizes([{input}])
                }}"#
            )
        };
        assert_gives([&file(11), &file(22)], false, &file(12));
    }

    #[test]
    fn a_new_shape_brings_what_it_needs_into_a_library_and_nothing_else() {
        let earlier = r#"use bakeoff::Problem; pub fn f() { 1 }
            mod m { fn p() -> Problem { new("p").reference("f", f) } }"#;
        let today = r#"use bakeoff::Problem; pub fn f() { 2 } fn unused() {} impl New for u8 {}
            mod m { use bakeoff::{Draw, Len as _}; struct S; impl S {} fn big(d: &mut Draw) { S }
            fn p() -> Problem { new("p").shape("big", big).reference("f", |x| f(x)) } }"#;
        let expected = r#"use bakeoff::Problem; pub fn f() { 1 }
            mod m { fn p() -> Problem { new("p").shape("big", big).reference("f", f) }
            use bakeoff::Draw; struct S; impl S {} fn big(d: &mut Draw) { S } }"#;
        assert_gives([earlier, today], true, expected);
    }

    #[test]
    fn a_new_contender_is_added_unless_it_may_be_a_renamed_one() {
        let with = |calls: &str| format!("fn p() -> Problem {{ it{calls} }}");
        let [a, b, c] = ["a", "b", "c"].map(|it| format!(".contender({it:?}, {it})"));
        let both = with(&format!("{a}{b}"));
        assert_gives([&with(&a), &both], false, &both);
        assert_gives([&both, &with(&format!("{a}{c}"))], false, &both);
    }

    #[test]
    fn nothing_is_added_that_would_hide_an_import() {
        let earlier = "use lib::*; fn p() -> Problem { it.reference(1, f) }";
        let today = "use lib::*; fn f() {} fn p() -> Problem { it.reference(1, f) }";
        assert_gives([earlier, today], false, earlier);
    }

    #[test]
    fn no_function_under_test_is_added_to_a_library() {
        let problem = "fn p() -> Problem { it.reference(1, renamed) }";
        assert_gives(
            ["fn f() {}", &format!("fn renamed() {{}} {problem}")],
            true,
            &format!("fn f() {{}} {problem}"),
        );
    }

    #[test]
    fn inputs_are_read_from_todays_files_and_contenders_read_their_own() {
        let with = |path: &str, data: &str| {
            format!(
                r#"fn p() -> Problem {{ it.input("i", 1, || ({path}, {data})).reference("r", |_| include_str!("t")) }}"#
            )
        };
        let text = with(r#"env!("CARGO_MANIFEST_DIR")"#, r#"include_bytes!("d")"#);
        let expected = with(
            r#"concat!("/package")"#,
            r#"include_bytes!(concat!("/folder", "/", "d"))"#,
        );
        assert_gives([&text, &text], false, &expected);
    }

    #[test]
    fn a_problem_that_has_become_public_is_so_there_too() {
        let with = |start| {
            format!("/// A sum.\n#[inline] {start} fn p() -> Problem {{ it.reference(1, f) }}")
        };
        assert_gives([&with(""), &with("pub")], false, &with("pub"));
    }

    #[test]
    fn another_harness_gives_way() {
        let earlier = "fn old() {} criterion_main!(old);";
        assert_gives(
            [earlier, "bakeoff::main!(p);"],
            false,
            "fn old() {} bakeoff::main!(p);",
        );
    }
}
