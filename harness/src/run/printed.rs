//! One call by itself, for what it prints and for the backtrace of its panic.

use std::io::{self, Write};

use serde::{Deserialize, Serialize};

use super::program::Purpose;
use super::{InProcess, Party, Runner, Stop, catch, panics};
use crate::problem::Case;

/// What a worker prints before such a call. All that came earlier is somebody else's.
pub(super) const CALL_BEGINS: &str = "\0call\0";

/// What a call showed of itself.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Shown {
    /// The end of what it wrote to stdout and stderr.
    pub printed: String,
    pub backtrace: Option<String>,
}

impl InProcess {
    /// Makes the call, after printing `mark`, and gives the backtrace of any panic if it `traces`.
    pub(super) fn marked_call(
        &mut self,
        case: &Case,
        contender: usize,
        mark: &str,
        traces: bool,
    ) -> Result<Option<String>, Stop> {
        if self.load(case, 0)?.is_none() || !self.accepts(contender, &self.inputs[0])? {
            return Ok(None);
        }
        // There is nowhere to report that a stream is closed.
        let _ = io::stdout().flush();
        let _ = io::stderr().write_all(mark.as_bytes());
        let own = &self.problem().contenders[contender];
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
