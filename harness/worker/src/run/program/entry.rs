//! Making a contender of a program.

use std::cell::RefCell;
use std::ffi::OsStr;
use std::fmt::{Debug, Display};
use std::rc::Rc;
use std::time::Duration;

use protocol::{Started, Verdict};

use super::context::Purpose;
use super::running::Stdin;
use super::{Context, Link, Program, ProgramError, Running};
use crate::problem::{Contender, Entry};

/// A line that is answered sooner is not worth a file to remember it in.
const SLOW_LINE: Duration = Duration::from_millis(1);

impl<I: 'static, O: Debug + 'static> Entry<I, O> {
    /// A program in any language, which is started for each case.
    ///
    /// `command` has its words, which no shell sees. `to_text` gives its standard input, and `parse`
    /// makes the output of all that it prints. It fails if that does not parse, if it does not
    /// exit with 0, or on a sanitizer's report. A reference is asked only once for each input that is checked.
    ///
    /// It is held to the problem's time and memory limits, and may print a sixteenth of the latter.
    /// A reference's last 256 MiB of answers are kept for the run, so it is never found flaky,
    /// unless it answers [line by line](Contender::line_by_line) within a millisecond and is simply
    /// asked again.
    ///
    /// ```
    /// use bakeoff::Problem;
    ///
    /// fn words() -> Problem<String, usize> {
    ///     Problem::new("words")
    ///         .shape("prose", |d, n| d.string(n, "ab \n"))
    ///         .reference_with("wc", |c| c.program(["wc", "-w"], String::clone, |out| out.trim().parse()))
    ///         .contender("split", |s| s.split_whitespace().count())
    /// }
    /// ```
    pub fn program<E: Display>(
        self,
        command: impl IntoIterator<Item: AsRef<OsStr>>,
        to_text: impl Fn(&I) -> String + 'static,
        parse: impl Fn(&str) -> Result<O, E> + 'static,
    ) -> Contender<I, O> {
        let link = Link::default();
        let program = Program::new(command.into_iter().map(|it| it.as_ref().to_owned()), &link);
        let (has_words, started) = (!program.words.is_empty(), Rc::default());
        let caller = Caller {
            program,
            started: Rc::clone(&started),
            kept: RefCell::new(None),
        };
        let mut contender = self.with_stages(false, move |run| {
            run.prepare(&to_text)
                .time_mut(|text| caller.ask(text).unwrap_or_else(|error| caller.fail(error)))
                .finish_each(|(_, stdout)| {
                    parsed(&caller.program.link.context(), &stdout, &parse)
                        .unwrap_or_else(|error| caller.fail(error))
                })
        });
        (contender.erased.program, contender.link) = (Some(started), Some(link));
        contender.listing.started = Some(Started::ForEachCase);
        contender.listing.misuse = (!has_words).then(|| "is a `program` with no command".into());
        contender
    }
}

fn parsed<O, E: Display>(
    context: &Context,
    stdout: &[u8],
    parse: impl Fn(&str) -> Result<O, E>,
) -> Result<O, ProgramError> {
    let text = str::from_utf8(stdout).map_err(|error| error.to_string());
    let output = text.and_then(|text| parse(text).map_err(|error| error.to_string()));
    output.map_err(|why| {
        ProgramError::unreadable(
            context,
            stdout,
            format!("an output that parses, but: {why}"),
        )
    })
}

struct Caller {
    program: Program,
    started: Rc<std::cell::Cell<Started>>,
    /// The process of a program that is started once.
    kept: RefCell<Option<Running>>,
}

impl Caller {
    fn ask(&self, text: &str) -> Result<Vec<u8>, ProgramError> {
        match self.started.get() {
            Started::ForEachCase => self.program.run(text.as_bytes()),
            Started::Once => {
                let line = text.strip_suffix('\n').unwrap_or(text);
                self.program
                    .remembering(line.as_bytes(), SLOW_LINE, || self.ask_kept(line))
            }
        }
    }

    /// The line that it answers with, and what it wrote to stderr meanwhile.
    fn ask_kept(&self, line: &str) -> Result<(Vec<u8>, String), ProgramError> {
        let context = self.program.link.context();
        let failure = |verdict, detail| Err(ProgramError::new(&context, verdict, detail));
        if line.contains(['\n', '\r']) {
            return failure(
                Verdict::Abort,
                "is asked line by line, and the text of this input has a line break",
            );
        }
        let mut kept = self.kept.borrow_mut();
        kept.take_if(|_| context.purpose.get() == Purpose::StartUp);
        let running = match &mut *kept {
            Some(running) => running,
            none => none.insert(Running::start(
                &self.program,
                Rc::clone(&context),
                Stdin::Kept,
            )?),
        };
        // Taken for an answer, a line that is left over could be right by chance.
        require_silence(&context, running, b"")?;
        running.begin_call(Rc::clone(&context));
        running.write(line.as_bytes());
        running.write(b"\n");
        let Some(answer) = running.read_line()?.map(<[u8]>::to_vec) else {
            return failure(
                Verdict::Abort,
                "exited with code 0, where it has to answer each line and stay",
            );
        };
        require_silence(&context, running, &[&answer[..], b"\n"].concat())?;
        running.require_no_report()?;
        let stderr = running.stderr();
        match context.purpose.get() {
            Purpose::PeakMemory => context.peak_bytes.set(running.peak_so_far()),
            Purpose::Showing => *kept = None,
            _ => {}
        }
        Ok((answer, stderr))
    }

    /// After any failure the next line gets a new process.
    fn fail(&self, error: ProgramError) -> ! {
        self.kept.take();
        error.raise()
    }
}

fn require_silence(
    context: &Context,
    running: &mut Running,
    answer: &[u8],
) -> Result<(), ProgramError> {
    match running.further_output() {
        [] => Ok(()),
        more => Err(ProgramError::unreadable(
            context,
            &[answer, more].concat(),
            "one line for each line, and nothing else".to_owned(),
        )),
    }
}
