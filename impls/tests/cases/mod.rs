//! Inputs with known answers: the judges' samples, then answers from independent solutions.

/// The input and the answer on each line of a `.jsonl` file in this folder.
pub fn read(lines: &str) -> Vec<(String, String)> {
    let case = |line| {
        let case: serde_json::Value = serde_json::from_str(line).unwrap();
        let field = |name| case[name].as_str().unwrap().to_owned();
        (field("in"), field("out"))
    };
    let cases: Vec<_> = lines.lines().map(case).collect();
    assert!(!cases.is_empty());
    cases
}
