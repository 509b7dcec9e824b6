//! One call by itself, for what it prints and for the backtrace of its panic.

use std::io::{self, Write};

use protocol::{Case, Party, Stop, catch, panics};

use super::InProcess;
use super::program::Purpose;

impl InProcess {
    /// Makes the call, after printing `mark`, and gives the backtrace of any panic if it `traces`.
    pub(super) fn marked_call(
        &mut self,
        case: &Case,
        mark: &str,
        contender: usize,
        traces: bool,
    ) -> Result<Option<String>, Stop> {
        if self.load(case, 0)?.is_none() || !self.accepts(contender, &self.inputs[0])? {
            return Ok(None);
        }
        // There is nowhere to report that a stream is closed.
        let _ = io::stdout().flush();
        let _ = io::stderr().write_all(mark.as_bytes());
        let own = &self.problem.functions[contender];
        self.call_programs_for(Purpose::Showing);
        super::strict::begin_call();
        let call = || {
            self.activity.guard(Party::Contender(contender), || {
                drop(own.call(&self.inputs[0]))
            })
        };
        let (outcome, backtrace) = panics::traced(traces, call);
        let _ = io::stdout().flush();
        Ok(backtrace.filter(|_| matches!(catch(outcome), Ok(Err(_)))))
    }
}
