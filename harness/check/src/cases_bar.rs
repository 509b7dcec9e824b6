//! How far trying every case has come, on stderr.

use std::io::{self, Write};
use std::time::{Duration, Instant};

/// How far a check has come.
pub enum Reached<'a> {
    /// This share of its usual cases.
    Share(f64),
    /// So many of all the cases of a listed shape.
    Cases {
        shape: &'a str,
        done: u64,
        count: u64,
    },
}

/// Without a bar there is a line at most this often.
const LINE_INTERVAL: Duration = Duration::from_secs(5);

pub struct CasesBar {
    problem: String,
    last_line: Instant,
    #[cfg(feature = "bar")]
    bar: Option<indicatif::ProgressBar>,
}

impl CasesBar {
    pub fn new(problem: &str) -> Self {
        Self {
            problem: problem.to_owned(),
            last_line: Instant::now(),
            #[cfg(feature = "bar")]
            bar: None,
        }
    }

    pub fn show(&mut self, reached: &Reached) {
        let &Reached::Cases { shape, done, count } = reached else {
            #[cfg(feature = "bar")]
            drop(self.bar.take());
            return;
        };
        let label = format!("{}/{shape}", self.problem)
            .escape_debug()
            .to_string();
        #[cfg(feature = "bar")]
        {
            use indicatif::{ProgressBar, ProgressStyle};
            let style = ProgressStyle::with_template(
                "{bar:24} {percent:>3}%  about {eta} left  {wide_msg}",
            );
            let new = || ProgressBar::new(count).with_style(style.expect("the template is valid"));
            self.bar.take_if(|_| done == 0);
            let bar = self.bar.get_or_insert_with(new);
            bar.set_message(format!("trying every case of {label}"));
            bar.set_position(done);
            if !bar.is_hidden() {
                return;
            }
        }
        if self.last_line.elapsed() >= LINE_INTERVAL {
            self.last_line = Instant::now();
            let percent = 100.0 * done as f64 / count as f64;
            // There is nowhere to report that stderr is closed.
            let _ = writeln!(io::stderr(), "{percent:3.0}%  trying every case of {label}");
        }
    }
}
