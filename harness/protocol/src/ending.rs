//! What is said of a process that has ended.

use std::process::ExitStatus;

use crate::text::abridge;

/// The most characters that are quoted, in all and of one line.
const QUOTED: usize = 540;
const QUOTED_OF_A_LINE: usize = 230;

/// What to say of a process whose stderr ends with `lines`.
pub fn how_it_ended(status: ExitStatus, lines: &[&str]) -> String {
    let mut detail = match sys::ended_by(status) {
        Some(cause) => format!("was ended by {cause}"),
        None => format!("exited with code {}", status.code().unwrap_or_default()),
    };
    if !lines.is_empty() {
        detail += &format!(", after printing {:?}", quote(lines));
    }
    detail
}

/// As many of the last lines as there is room for.
fn quote(lines: &[&str]) -> String {
    let (mut quoted, mut length) = (Vec::new(), 0);
    for line in lines.iter().rev().take(8) {
        let line = abridge(line, QUOTED_OF_A_LINE);
        length += line.chars().count();
        if length > QUOTED {
            break;
        }
        quoted.insert(0, line);
    }
    quoted.join("\n")
}
