//! The ways to give a problem its inputs.

use std::env;
use std::fmt::Debug;
use std::path::Path;
use std::rc::Rc;

use protocol::{INPUTS_VARIABLE, Shape, Source};

use super::shape::{Drawer, Listed, Parser};
use super::{Generator, Problem, Value, column, corpus};
use crate::draw::Draw;

/// Runs `load` in that folder, if there is one.
fn among_the_inputs(load: &dyn Fn() -> Value) -> Value {
    let Some((inputs, own)) =
        env::var_os(INPUTS_VARIABLE).and_then(|it| Some((it, env::current_dir().ok()?)))
    else {
        return load();
    };
    let enter =
        |folder: &Path| env::set_current_dir(folder).expect("each build's folder is still there");
    enter(inputs.as_ref());
    let input = load();
    enter(&own);
    input
}

impl<I: Debug + 'static, O: Debug + 'static> Problem<I, O> {
    /// Adds a generator of valid inputs of a given size. A scalar problem ignores the size.
    ///
    /// Take all randomness from the [`Draw`]. A shape that varies without drawing gets a warning,
    /// and is never said to have had every case tried.
    ///
    /// ```
    /// # use bakeoff::Problem;
    /// let problem: Problem<Vec<u8>, usize> = Problem::new("zeros")
    ///     .shape("bytes", |d, n| d.vec(n, |d| d.any::<u8>()))
    ///     .shape("mostly-zero", |d, n| d.vec(n, |d| d.pick(&[0, 0, 0, 1])));
    /// ```
    pub fn shape(
        self,
        name: impl Into<String>,
        generate: impl Fn(&mut Draw, usize) -> I + 'static,
    ) -> Self {
        self.add_shape(
            Shape::new(name.into(), false, Source::Drawn),
            Generator::Drawn(drawn(generate), None),
        )
    }

    /// Adds a shape that is checked and fuzzed, but not measured.
    ///
    /// ```
    /// # use bakeoff::Problem;
    /// let problem: Problem<Vec<u8>, usize> = Problem::new("zeros")
    ///     .shape("bytes", |d, n| d.vec(n, |d| d.any::<u8>()))
    ///     .check_shape("all-ones", |_, n| vec![u8::MAX; n]);
    /// ```
    pub fn check_shape(
        self,
        name: impl Into<String>,
        generate: impl Fn(&mut Draw, usize) -> I + 'static,
    ) -> Self {
        self.add_shape(
            Shape::new(name.into(), true, Source::Drawn),
            Generator::Drawn(drawn(generate), None),
        )
    }

    /// Adds one fixed input, such as a real file. It is loaded when needed, checked and measured.
    ///
    /// It is not shrunk. `size` says where to plot it.
    ///
    /// ```
    /// # use bakeoff::Problem;
    /// let problem: Problem<Vec<u8>, usize> = Problem::new("zeros")
    ///     .input("zero-page", 4_096, || vec![0; 4_096]);
    /// ```
    pub fn input(
        self,
        name: impl Into<String>,
        size: usize,
        load: impl Fn() -> I + 'static,
    ) -> Self {
        let load = Box::new(move || among_the_inputs(&|| Value::new(load())));
        let source = Source::Fixed { size, corpus: None };
        self.add_shape(
            Shape::new(name.into(), false, source),
            Generator::Fixed(load),
        )
    }

    /// Adds each file in `folder`, and in the folders below it, as an input called `NAME/FILE`.
    ///
    /// `parse` gives `None` for bytes that are no valid input. Such a file is listed and left out.
    /// All files are checked, those of up to 96 KiB are mutated as [`examples`](Self::examples) are,
    /// and up to 24 are measured. Cargo runs tests and benchmarks in the package's folder.
    ///
    /// Hidden files and links to folders are left out. There may be 100,000 files, each of up to a
    /// quarter of the [`memory_limit`](Self::memory_limit). A folder that is missing or empty fails
    /// the check. A file that fails is cut in halves, by lines, and along its brackets, quotes and
    /// commas, never within a character if it is UTF-8. One that has to stay valid in a format
    /// without those may shrink little.
    ///
    /// ```
    /// use bakeoff::Problem;
    ///
    /// fn count_lines() -> Problem<String, usize> {
    ///     Problem::new("count-lines")
    ///         .corpus("sources", "src", |bytes| String::from_utf8(bytes.to_vec()).ok())
    ///         .reference("matches", |s| s.matches('\n').count())
    ///         .contender("bytes", |s| s.bytes().filter(|&b| b == b'\n').count())
    /// }
    /// ```
    pub fn corpus(
        self,
        name: impl Into<String>,
        folder: impl AsRef<Path>,
        parse: impl Fn(&[u8]) -> Option<I> + 'static,
    ) -> Self {
        let inputs = env::var_os(INPUTS_VARIABLE).unwrap_or_default();
        self.add_shapes(corpus::of_folder(
            name.into(),
            &Path::new(&inputs).join(folder),
            parser(parse),
        ))
    }

    /// Adds examples, called `NAME/1` and so on, which are checked as they are and mutated. They are
    /// not measured.
    ///
    /// `parse` gives `None` for bytes that are no valid input, and has to expect any bytes. A size is
    /// a number of bytes, and an input that fails is shrunk by cutting some out.
    ///
    /// ```
    /// use bakeoff::Problem;
    ///
    /// fn parse() -> Problem<String, Option<u32>> {
    ///     Problem::new("parse")
    ///         .examples("numbers", ["7", "+1024"], |bytes| String::from_utf8(bytes.to_vec()).ok())
    ///         .reference("narrow", |s| s.parse().ok())
    ///         .contender("wide", |s| s.parse::<u64>().ok()?.try_into().ok())
    /// }
    /// ```
    pub fn examples(
        self,
        name: impl Into<String>,
        examples: impl IntoIterator<Item: AsRef<[u8]>>,
        parse: impl Fn(&[u8]) -> Option<I> + 'static,
    ) -> Self {
        let examples = examples
            .into_iter()
            .map(|it| it.as_ref().to_vec())
            .collect();
        self.add_shapes(corpus::of_examples(name.into(), examples, parser(parse)))
    }

    /// Adds inputs that can be listed: `make` gives the one for each index below `count`.
    ///
    /// A check samples them, and a failure shrinks toward index 0. With `BAKEOFF_CASES=all` it tries
    /// every one, on all cores, and finds the first that fails. Like any shape that ignores the size,
    /// they are measured at one size.
    ///
    /// ```
    /// use bakeoff::Problem;
    ///
    /// fn ones() -> Problem<u32, u32> {
    ///     Problem::new("ones")
    ///         .every("words", 1 << 32, |index| index as u32)
    ///         .reference("ones", |x| x.count_ones())
    ///         .contender("zeros", |x| 32 - x.count_zeros())
    /// }
    /// ```
    pub fn every(
        self,
        name: impl Into<String>,
        count: u64,
        make: impl Fn(u64) -> I + 'static,
    ) -> Self {
        let (name, make) = (name.into(), Rc::new(make));
        if count == 0 {
            return self.add_shapes(Err(format!("`every` lists no inputs for `{name}`")));
        }
        let [for_one, for_each] = [Rc::clone(&make), Rc::clone(&make)];
        let listed = Listed {
            make: Box::new(move |index| Value::new(for_one(index))),
            make_each: Box::new(move |indices, slot| {
                let inputs = column::values_in(slot);
                inputs.clear();
                inputs.extend(indices.map(&*for_each));
            }),
        };
        let drawing = drawn(move |draw, _| make(draw.int(0..count)));
        let shape = Shape {
            listed: Some(count),
            ..Shape::new(name, false, Source::Drawn)
        };
        self.add_shape(shape, Generator::Drawn(drawing, Some(listed)))
    }

    pub(crate) fn add_shape(self, shape: Shape, generator: Generator) -> Self {
        self.add_shapes(Ok(vec![(shape, generator)]))
    }

    fn add_shapes(mut self, shapes: Result<Vec<(Shape, Generator)>, String>) -> Self {
        match shapes {
            Ok(shapes) => {
                let (shapes, generators): (Vec<_>, Vec<_>) = shapes.into_iter().unzip();
                self.erased.shapes.extend(shapes);
                self.erased.generators.extend(generators);
            }
            Err(mistake) => self.erased.misuses.push(mistake),
        }
        self
    }
}

fn drawn<I: Debug + 'static>(generate: impl Fn(&mut Draw, usize) -> I + 'static) -> Drawer {
    Box::new(move |draw, size| Value::new(generate(draw, size)))
}

fn parser<I: Debug + 'static>(parse: impl Fn(&[u8]) -> Option<I> + 'static) -> Parser {
    Rc::new(move |bytes| parse(bytes).map(Value::new))
}
