//! The reports of sanitizers, after some of which a program goes on and exits with 0.

/// The first line of the first report in `stderr`.
pub(super) fn report(stderr: &[u8]) -> Option<String> {
    let text = String::from_utf8_lossy(stderr);
    text.lines()
        .find(|it| begins_a_report(it))
        .map(String::from)
}

fn begins_a_report(line: &str) -> bool {
    let before = |sign| line.split_once(sign).map(|it| it.0);
    // That of undefined behaviour follows `file:4:12`, `(file+0x1f)` or `<unknown>`.
    let is_place =
        |it: &str| it.ends_with(|last: char| last.is_ascii_digit() || ")>".contains(last));
    let is_heading = |it: &str| it.contains("ERROR: ") || it.contains("WARNING: ");
    before(": runtime error: ").is_some_and(is_place)
        || before("Sanitizer: ").is_some_and(is_heading)
}
