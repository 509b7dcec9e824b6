//! How quick programs are to check: `cargo bench --bench stress`. It needs g++, python3 and a JDK.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use bakeoff::Problem;
use bakeoff::internal::{self, Settings};

const CASES: u32 = 1_000;
const RUNS: usize = 5;

const GENERATOR: &str = "#include <bits/stdc++.h>
int main(int, char** words) {
    std::mt19937 random(std::atoi(words[1]));
    int count = std::atoi(words[2]);
    std::cout << count << '\\n';
    while (count--) std::cout << random() % 1000 << ' ';
}";

const SUM: &str = "#include <bits/stdc++.h>
int main() {
    long count, sum = 0;
    std::cin >> count;
    for (long value; std::cin >> value;) sum += value;
    std::cout << sum << '\\n';
}";

const SHELL_LOOP: &str = r#"for ((seed = 1; seed <= $0; seed++)); do
    ./generator "$seed" 10 > in; ./first < in > expected; ./second < in > got
    diff -w expected got || exit
done"#;

fn port() -> Problem<u32, u32> {
    let original = [
        "python3",
        "-c",
        "import sys\nfor line in sys.stdin: print(int(line) // 2, flush=True)",
    ];
    Problem::new("port")
        .shape("any", |d, _| d.any::<u32>())
        .reference_with("original", |c| {
            c.program(original, u32::to_string, str::parse)
                .line_by_line()
        })
        .contender("port", |n| n / 2)
}

fn main() {
    internal::serve_if_worker(|_| port());
    let (start, checked) = (
        Instant::now(),
        internal::check(port(), Vec::new(), 0, Settings::new("")),
    );
    assert!(checked.passed());
    let rate = checked.contenders[1].cases_compared as f64 / start.elapsed().as_secs_f64();
    println!(
        "A port against its Python original, line by line: {rate:.0} cases a second (target: 5,000)"
    );

    let folder = tempfile::tempdir().expect("there is a temporary folder");
    against_the_shell(folder.path());
    for (name, target) in [("mirrored.cpp", 5), ("Mirrored.java", 30)] {
        let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("../examples/programs/hilbert");
        let seconds = seconds(
            stress(folder.path())
                .args(["--problem", "hilbert"])
                .arg(source.join(name)),
            1,
        );
        println!("{name} is built, caught and shrunk in {seconds:.1} s (target: {target})");
    }
}

/// Both run the same executables, in turn.
fn against_the_shell(folder: &Path) {
    for (name, source) in [("generator", GENERATOR), ("first", SUM), ("second", SUM)] {
        fs::write(folder.join("source.cpp"), source).expect("the folder can be written to");
        seconds(
            Command::new("g++")
                .args(["-O2", "source.cpp", "-o", name])
                .current_dir(folder),
            0,
        );
    }
    let (mut ours, mut shell) = (stress(folder), Command::new("bash"));
    ours.args([
        "--generator",
        "generator",
        "first",
        "second",
        "--check-only",
        "--count",
        &CASES.to_string(),
    ]);
    shell
        .args(["-c", SHELL_LOOP, &CASES.to_string()])
        .current_dir(folder);
    let mut runs =
        [(); RUNS].map(|()| [&mut ours, &mut shell].map(|it| f64::from(CASES) / seconds(it, 0)));
    runs.sort_by(|a, b| (a[0] / a[1]).total_cmp(&(b[0] / b[1])));
    let [ours, shell] = runs[RUNS / 2];
    println!(
        "C++: {ours:.0} cases a second, and a shell loop {shell:.0}: {:.2} times (target: 2)",
        ours / shell
    );
}

fn stress(folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_bakeoff"));
    command
        .arg("stress")
        .current_dir(folder)
        .env("BAKEOFF_CACHE", folder);
    command
}

fn seconds(command: &mut Command, code: i32) -> f64 {
    let start = Instant::now();
    let output = command.output().expect("it is installed");
    assert_eq!(output.status.code(), Some(code), "{output:?}");
    start.elapsed().as_secs_f64()
}
