//! As much of Rust's syntax as it takes to find items, and the calls that describe a problem.

use std::collections::BTreeSet;
use std::ops::Range;

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};

/// The methods of `Problem` that say which inputs there are, and how outputs are judged and shown.
const DESCRIBING: &str = "shape check_shape input corpus examples every from_strategy from_quickcheck sizes min_size check_up_to compare canonical tolerance allow allow_change checker cost throughput describe size_unit picture time_limit stack_limit memory_limit";
const CONTENDING: &str = "reference reference_with contender contender_with";

const KEYWORDS: &str =
    "fn struct enum union trait impl mod use static type const macro_rules crate";

/// Identifiers.
pub(crate) type Words = BTreeSet<String>;

pub(super) struct File {
    pub text: String,
    /// Those of its inline modules too. A `use` is one for each name that it brings.
    pub items: Vec<Item>,
    /// Each inline module's path, and the place of its closing brace.
    pub modules: Vec<(String, usize)>,
    /// Each `env!`, `include_str!` and `include_bytes!` of a literal: its name, all of it, and the literal.
    pub lookups: Vec<(String, Range<usize>, String)>,
}

#[derive(Default)]
pub(super) struct Item {
    pub module: String,
    /// Its keyword, or `!` if it calls a macro.
    pub kind: String,
    /// That of an `impl` is all of its heading.
    pub name: String,
    pub range: Range<usize>,
    /// Where it goes on after its attributes.
    pub start: usize,
    /// A `use` of only this name.
    pub import: Option<String>,
    /// Those ahead of its body.
    pub heading: Words,
    /// All, but for those in calls that describe.
    pub words: Words,
    pub chains: Vec<Chain>,
}

/// Method calls in a row, on a `Problem`.
pub(super) struct Chain {
    /// The text of the name that the problem is given just ahead of them.
    pub problem: Option<String>,
    pub calls: Vec<Call>,
}

pub(super) struct Call {
    pub range: Range<usize>,
    /// If not, it may hold code under test.
    pub describes: bool,
    /// What tells it from the others: the name of a contender, or of the method too if it is not ours.
    pub key: String,
    pub words: Words,
}

impl File {
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim_start_matches('\u{feff}');
        let tokens = Vec::from_iter(text.parse::<TokenStream>().ok()?);
        let mut file = Self {
            text: text.to_owned(),
            items: Vec::new(),
            modules: Vec::new(),
            lookups: Vec::new(),
        };
        file.add_module(String::new(), &tokens, text.len());
        file.add_lookups(&tokens);
        Some(file)
    }

    fn add_module(&mut self, module: String, mut tokens: &[TokenTree], end: usize) {
        while !tokens.is_empty() {
            let is_last = |last: usize| match &tokens[last] {
                TokenTree::Group(it) if it.delimiter() == Delimiter::Brace => {
                    !["use", "static", "type", "const"].contains(&&*keyword(&tokens[..last]).0)
                }
                // An attribute of the module itself.
                TokenTree::Group(_) => last == 2 && is(&tokens[0], "#") && is(&tokens[1], "!"),
                token => is(token, ";"),
            };
            let own;
            (own, tokens) = tokens.split_at(
                (0..tokens.len())
                    .position(is_last)
                    .map_or(tokens.len(), |it| it + 1),
            );
            self.add_item(&module, own);
        }
        self.modules.push((module, end));
    }

    fn add_item(&mut self, module: &str, tokens: &[TokenTree]) {
        let ((kind, place), (last, heading)) = (
            keyword(tokens),
            tokens.split_last().expect("it has a token"),
        );
        let item = |name| Item {
            module: module.to_owned(),
            kind: kind.clone(),
            name,
            range: range(tokens),
            ..Item::default()
        };
        let rest = heading.get(place + 1..).unwrap_or_default();
        if kind == "use" {
            let start = &self.text
                [tokens[0].span().byte_range().start..tokens[place].span().byte_range().end];
            for (name, path) in imports(rest, "") {
                let words = path.split([':', ' ']).map(String::from).collect();
                self.items.push(Item {
                    import: Some(format!("{start} {path};")),
                    words,
                    ..item(name)
                });
            }
            return;
        }
        let mut item = item(match &*kind {
            "impl" => text(rest),
            "!" => tokens[place.saturating_sub(1)].to_string(),
            _ => (rest
                .iter()
                .find(|it| matches!(it, TokenTree::Ident(it) if it != "mut"))
                .map(ToString::to_string))
            .unwrap_or_default(),
        });
        item.heading = words(heading);
        let first = tokens.iter().find(|it| matches!(it, TokenTree::Ident(_)));
        item.start = first.unwrap_or(last).span().byte_range().start;
        match last {
            TokenTree::Group(body) if kind == "mod" => {
                self.add_module(
                    format!("{module}::{}", item.name),
                    &inside(body),
                    body.span_close().byte_range().start,
                );
            }
            _ => item.scan(tokens),
        }
        self.items.push(item);
    }

    fn add_lookups(&mut self, tokens: &[TokenTree]) {
        for (place, token) in tokens.iter().enumerate() {
            let TokenTree::Group(group) = token else {
                continue;
            };
            let (inner, call) = (inside(group), &tokens[place.saturating_sub(2)..=place]);
            match (call, &inner[..]) {
                ([name, bang, _], [TokenTree::Literal(it)])
                    if is(bang, "!") && among(name, "env include_str include_bytes") =>
                {
                    self.lookups
                        .push((name.to_string(), range(call), it.to_string()));
                }
                _ => self.add_lookups(&inner),
            }
        }
    }
}

impl Item {
    /// Whether it makes a problem, or a part of one.
    pub fn describes(&self) -> bool {
        !self.chains.is_empty() || (self.kind == "fn" && self.heading.contains("Problem"))
    }

    pub fn all_words(&self) -> impl Iterator<Item = &String> {
        let calls = self.chains.iter().flat_map(|it| &it.calls);
        self.words.iter().chain(calls.flat_map(|it| &it.words))
    }

    /// Adds the words and the chains among `tokens`.
    fn scan(&mut self, tokens: &[TokenTree]) {
        let mut place = 0;
        while place < tokens.len() {
            let (calls, count) = chain(&tokens[place..]);
            if calls.is_empty() {
                match &tokens[place] {
                    TokenTree::Group(it) => self.scan(&inside(it)),
                    token => self.words.extend(words(std::slice::from_ref(token))),
                }
            } else {
                let problem = match &tokens[..place] {
                    [.., name, TokenTree::Group(it)] if among(name, "new with_compare") => {
                        Some(first_argument(it).0)
                    }
                    _ => None,
                };
                self.words.extend(
                    calls
                        .iter()
                        .filter(|it| !it.describes)
                        .flat_map(|it| it.words.clone()),
                );
                self.chains.push(Chain { problem, calls });
            }
            place += count.max(1);
        }
    }
}

/// The calls that `tokens` start with, and how many tokens those are, if one adds a shape or a contender.
fn chain(tokens: &[TokenTree]) -> (Vec<Call>, usize) {
    let (mut calls, mut rest, mut is_ours) = (Vec::new(), tokens, false);
    while let [dot, method @ TokenTree::Ident(_), next, ..] = rest
        && is(dot, ".")
        && (is(next, ":") || arguments(next).is_some())
        && let Some((end, group)) =
            (rest.iter().enumerate()).find_map(|(place, it)| Some((place, arguments(it)?)))
    {
        let (own, (first, has_more)) = (&rest[..=end], first_argument(group));
        let contends = among(method, CONTENDING);
        is_ours |= has_more && (contends || among(method, "shape check_shape corpus"));
        calls.push(Call {
            range: range(own),
            describes: among(method, DESCRIBING),
            key: if contends {
                first
            } else {
                format!("{method} {first}")
            },
            words: words(&own[2..]),
        });
        rest = &rest[end + 1..];
    }
    if is_ours {
        (calls, tokens.len() - rest.len())
    } else {
        (Vec::new(), 0)
    }
}

/// The kind of the item that `tokens` start, and the place of what says so.
fn keyword(tokens: &[TokenTree]) -> (String, usize) {
    let says = |&place: &usize| match tokens.get(place + 1) {
        Some(next) if is(&tokens[place], "const") => !among(next, "fn unsafe async extern"),
        Some(next) if is(&tokens[place], "crate") => !is(next, ":"),
        _ => {
            among(&tokens[place], KEYWORDS)
                || (is(&tokens[place], "!") && place > 0 && !is(&tokens[place - 1], "#"))
        }
    };
    (0..tokens.len())
        .find(says)
        .map_or((String::new(), 0), |it| (tokens[it].to_string(), it))
}

/// Each name that the tree of a `use` brings, and its path in full. A glob or a `_` goes by that path.
fn imports(tokens: &[TokenTree], above: &str) -> Vec<(String, String)> {
    let branch = |tokens: &[TokenTree]| match tokens {
        [] => Vec::new(),
        [path @ .., TokenTree::Group(it)] => {
            imports(&inside(it), &format!("{above}{}", text(path)))
        }
        [.., last] => {
            let path = format!("{above}{}", text(tokens)).replace("::self", "");
            let name = path
                .rsplit([':', ' '])
                .next()
                .filter(|_| !among(last, "* _"));
            vec![(name.unwrap_or(&path).to_owned(), path)]
        }
    };
    tokens.split(|it| is(it, ",")).flat_map(branch).collect()
}

/// Its text, and whether another follows.
fn first_argument(group: &Group) -> (String, bool) {
    let tokens = inside(group);
    let mut all = tokens.split(|it| is(it, ",")).filter(|it| !it.is_empty());
    (text(all.next().unwrap_or_default()), all.next().is_some())
}

fn arguments(token: &TokenTree) -> Option<&Group> {
    match token {
        TokenTree::Group(it) if it.delimiter() == Delimiter::Parenthesis => Some(it),
        _ => None,
    }
}

fn words(tokens: &[TokenTree]) -> Words {
    let of = |token: &TokenTree| match token {
        TokenTree::Group(it) => words(&inside(it)),
        TokenTree::Ident(it) => [it.to_string()].into(),
        // A format string may name a constant.
        TokenTree::Literal(it) => (it.to_string().split('{').skip(1))
            .filter_map(|it| it.split(['}', ':']).next().map(String::from))
            .collect(),
        TokenTree::Punct(_) => Words::new(),
    };
    tokens.iter().flat_map(of).collect()
}

/// Alike however it is spaced.
fn text(tokens: &[TokenTree]) -> String {
    let spaced = |it: &TokenTree| {
        if is(it, "as") {
            " as ".to_owned()
        } else {
            it.to_string()
        }
    };
    tokens.iter().map(spaced).collect()
}

fn inside(group: &Group) -> Vec<TokenTree> {
    group.stream().into_iter().collect()
}

fn range(tokens: &[TokenTree]) -> Range<usize> {
    tokens[0].span().byte_range().start..tokens[tokens.len() - 1].span().byte_range().end
}

fn is(token: &TokenTree, text: &str) -> bool {
    !matches!(token, TokenTree::Group(_)) && token.to_string() == text
}

fn among(token: &TokenTree, texts: &str) -> bool {
    !matches!(token, TokenTree::Group(_)) && texts.split(' ').any(|it| it == token.to_string())
}
