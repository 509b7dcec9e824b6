//! Running a script, and writing down what each step shows.

use std::any::Any;
use std::fmt::{self, Debug, Write};
use std::hash::{Hash, Hasher};
use std::slice;
use std::time::{Duration, Instant};

use protocol::panics::{self, Unwound};
use serde::{Deserialize, Serialize};

use crate::{Plan, Restraint, Script, Token};

/// So many bytes of a value's text are compared.
const LONGEST_TEXT: usize = 1 << 16;

const MISMATCH: &str = "a script fits the functions that were made from its plan";

/// Makes one call, and shows its result.
pub type Function = fn(&mut Context);

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Answer {
    pub call: usize,
    pub is_look: bool,
    /// The text of its result, and of each variable that it may have changed.
    pub parts: Vec<String>,
    /// What a caller may not rely on.
    pub minor: Option<String>,
    /// The message of its panic, which is minor too.
    pub panic: Option<String>,
    /// How long the call took, in a driver for timing.
    #[serde(skip)]
    pub took: Duration,
}

/// Those of the steps that ran. They print as JSON.
#[derive(Serialize, Deserialize)]
pub struct Answers(pub Vec<Answer>);

impl Debug for Answers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&serde_json::to_string(self).map_err(|_| fmt::Error)?)
    }
}

/// An answer, with hashes for its texts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mark {
    pub call: usize,
    pub is_look: bool,
    pub major: u64,
    pub minor: u64,
}

impl Mark {
    pub fn all(marks: &[u64]) -> impl Iterator<Item = Self> + Clone {
        let mark = |&[call, major, minor]: &[u64; 3]| Self {
            call: call as usize / 2,
            is_look: call % 2 == 1,
            major,
            minor,
        };
        marks.as_chunks().0.iter().map(mark)
    }
}

impl Answers {
    pub(crate) fn marks(&self) -> Vec<u64> {
        let marks = |it: &Answer| {
            let call = 2 * it.call as u64 + u64::from(it.is_look);
            [
                call,
                hash((&it.parts, it.panic.is_some())),
                hash((&it.minor, &it.panic)),
            ]
        };
        self.0.iter().flat_map(marks).collect()
    }
}

/// The two builds may have different compilers, whose `DefaultHasher`s need not agree.
fn hash(value: impl Hash) -> u64 {
    struct Fnv(u64);
    impl Hasher for Fnv {
        fn write(&mut self, bytes: &[u8]) {
            self.0 = bytes.iter().copied().fold(self.0, protocol::text::fnv_step);
        }
        fn finish(&self) -> u64 {
            self.0
        }
    }
    let mut hasher = Fnv(protocol::text::FNV_START);
    value.hash(&mut hasher);
    hasher.finish()
}

pub(crate) fn run(script: &Script, plan: &Plan, functions: &[Function]) -> Answers {
    let (mut values, mut answers, mut borrowers) = (Vec::new(), Vec::new(), &[][..]);
    for step in &script.steps {
        let restraint = plan.calls[step.call].restraint;
        let is_restrained = restraint != Restraint::None && restraint >= step.restraint();
        if is_restrained && !step.is_look {
            break;
        }
        let mut context = Context {
            tokens: step.tokens.iter(),
            values: &mut values,
            wanted: step.keeps.map(|it| it.0),
            answer: Answer {
                call: step.call,
                is_look: step.is_look,
                ..Answer::default()
            },
        };
        (step.drops.iter()).for_each(|&it| discard(context.values[it].take()));
        borrowers = &step.borrowers;
        let panic =
            panics::catch(|| (!is_restrained).then(|| functions[step.call](&mut context))).err();
        let (mut answer, is_missing) = (
            context.answer,
            step.keeps.is_some_and(|it| values.len() <= it.1),
        );
        if let Some(Unwound::Panic(message)) = panic {
            // Its place moves with every edit.
            (answer.parts, answer.minor) = (Vec::new(), None);
            answer.panic = Some(message.split_once(": ").map_or("", |it| it.1).to_owned());
        }
        let has_ended = is_missing || (answer.panic.is_some() && !step.is_look);
        answers.push(answer);
        if has_ended {
            break;
        }
    }
    (borrowers.iter()).for_each(|&it| discard(values.get_mut(it).and_then(Option::take)));
    values.into_iter().rev().for_each(discard);
    Answers(answers)
}

fn discard(value: Option<Box<dyn Any>>) {
    // A `drop` that panics has no result to show that in.
    let _ = panics::catch(|| drop(value));
}

/// What the function of a step takes its arguments from, and shows its result to.
///
/// The references that it gives claim to last for good. A script uses none after the end of what it
/// borrows, and no call is generated that asks for a `'static` reference to a value that is held.
pub struct Context<'a> {
    tokens: slice::Iter<'a, Token>,
    values: &'a mut Vec<Option<Box<dyn Any>>>,
    wanted: Option<usize>,
    answer: Answer,
}

/// A value that is held, or that another lends.
enum Held<T: ?Sized> {
    Owned(Box<T>),
    Lent(*mut T),
}

macro_rules! next {
    ($context:ident, $kind:ident) => {
        match $context.tokens.next() {
            Some(Token::$kind(it)) => it,
            _ => unreachable!("{MISMATCH}"),
        }
    };
}

impl Context<'_> {
    pub fn int(&mut self) -> i128 {
        *next!(self, Int)
    }

    pub fn float(&mut self) -> f64 {
        *next!(self, Float)
    }

    pub fn index(&mut self) -> usize {
        *next!(self, Index)
    }

    pub fn char(&mut self) -> char {
        next!(self, Text).parse().expect(MISMATCH)
    }

    /// The library may keep it for good. A worker is replaced once it has leaked much.
    pub fn text(&mut self) -> &'static str {
        next!(self, Text).clone().leak()
    }

    pub fn bytes(&mut self) -> &'static [u8] {
        next!(self, Bytes).clone().leak()
    }

    pub fn list<T>(&mut self, element: fn(&mut Self) -> T) -> Vec<T> {
        let mut list = Vec::new();
        for _ in 0..self.index() {
            list.push(element(self));
        }
        list
    }

    pub fn owned<T: 'static>(&mut self) -> T {
        let place = self.place();
        match self.values[place]
            .take()
            .and_then(|it| it.downcast().ok())
            .map(|it| *it)
        {
            Some(Held::Owned(value)) => *value,
            _ => unreachable!("{MISMATCH}"),
        }
    }

    fn place(&mut self) -> usize {
        match self.tokens.next() {
            Some(&Token::Value(place, _)) => place,
            _ => unreachable!("{MISMATCH}"),
        }
    }

    fn value(&mut self) -> &mut dyn Any {
        let place = self.place();
        self.values[place].as_deref_mut().expect(MISMATCH)
    }

    fn pointer<T: ?Sized + 'static>(&mut self) -> *mut T {
        match self.value().downcast_mut().expect(MISMATCH) {
            Held::Owned(value) => &raw mut **value,
            Held::Lent(value) => *value,
        }
    }

    pub fn shared<T: ?Sized + 'static>(&mut self) -> &'static T {
        // SAFETY: the script has dropped whatever borrows it exclusively, and drops what comes of this before it.
        unsafe { &*self.pointer() }
    }

    pub fn exclusive<T: ?Sized + 'static>(&mut self) -> &'static mut T {
        // SAFETY: likewise for any borrow, and a script passes no value so that was lent only to be shared.
        unsafe { &mut *self.pointer() }
    }

    /// The output that is to be kept.
    pub fn wanted(&self) -> Option<usize> {
        self.wanted
    }

    pub fn keep<T: 'static>(&mut self, value: Option<T>) {
        if let Some(value) = value {
            self.hold(Box::new(Held::Owned(Box::new(value))));
        }
    }

    pub fn keep_shared<T: ?Sized>(&mut self, value: Option<&'static T>) {
        if let Some(value) = value {
            self.hold(Box::new(Held::Lent(std::ptr::from_ref(value).cast_mut())));
        }
    }

    pub fn keep_exclusive<T: ?Sized>(&mut self, value: Option<&'static mut T>) {
        if let Some(value) = value {
            self.hold(Box::new(Held::Lent(std::ptr::from_mut(value))));
        }
    }

    fn hold(&mut self, value: Box<dyn Any>) {
        self.values.push(Some(value));
    }

    /// Takes note that a call which began at `start` has just given this `result`.
    pub fn took<T>(&mut self, result: &T, start: Instant) {
        std::hint::black_box(result);
        self.answer.took = start.elapsed();
    }

    pub fn show(&mut self, value: &dyn Debug) {
        self.answer.parts.push(text_of(value));
    }

    pub fn show_minor(&mut self, value: &dyn Debug) {
        self.answer.minor = Some(text_of(value));
    }
}

fn text_of(value: &dyn Debug) -> String {
    struct Limited(String);
    impl Write for Limited {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            let has_room = self.0.len() + text.len() <= LONGEST_TEXT;
            has_room.then(|| self.0.push_str(text)).ok_or(fmt::Error)
        }
    }
    let mut text = Limited(String::new());
    // The start of a long text has to do.
    let _ = write!(text, "{value:?}");
    text.0
}
