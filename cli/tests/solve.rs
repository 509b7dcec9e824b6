//! `bakeoff list` and `bakeoff solve`, run as a user runs them.

use std::io::{self, Write};
use std::process::{Command, Output, Stdio};

use serde_json::Value;

const ROOM: &str = "[[1,1,1],[1,0,1]]\n1\n0\n";

/// Each problem's input and answer.
const SAMPLES: [(&str, &str, &str); 3] = [
    ("hilbert", "4 10\n", "3 4"),
    ("queue", "10 3\n2 9 5\n", "8"),
    (
        "robot --with recursive",
        ROOM,
        "cleaned=5 reachable=5 moves=8 bumps=12 turns=36",
    ),
];

fn bakeoff(args: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_bakeoff"));
    piped(&mut command).args(args.split(' '));
    command
}

fn piped(command: &mut Command) -> &mut Command {
    command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
}

fn feed(command: &mut Command, input: impl AsRef<[u8]>) -> Output {
    let mut child = command.spawn().unwrap();
    // A refusal may close the pipe first.
    let _ = child.stdin.take().unwrap().write_all(input.as_ref());
    child.wait_with_output().unwrap()
}

#[track_caller]
fn success(output: Output) -> String {
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

#[track_caller]
fn solve(args: &str, input: impl AsRef<[u8]>) -> String {
    let answer = success(feed(&mut bakeoff(&format!("solve {args}")), input));
    answer.strip_suffix('\n').unwrap().to_owned()
}

#[track_caller]
fn assert_refused(output: Output, reason: &str) {
    let error = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(2), "{output:?}");
    assert!(
        error.starts_with("error: ") && error.contains(reason),
        "{error}"
    );
    assert_eq!(
        (error.lines().count(), output.stdout.len()),
        (1, 0),
        "{output:?}"
    );
}

fn list(args: &str) -> String {
    success(feed(&mut bakeoff(args), ""))
}

fn empty_map(height: usize, width: usize) -> String {
    let rows = (".".repeat(width) + "\n").repeat(height);
    format!("height {height}\nwidth {width}\nmap\n{rows}")
}

#[test]
fn list_names_problems_and_contenders_but_not_the_known_wrong() {
    assert_eq!(list("list"), "hilbert\nqueue\nrobot\n");
    let robots = list("list robot");
    assert!(robots.starts_with("recursive-hashset\nrecursive\nexplicit-stack\nfrontier\n"));
    assert!(!robots.contains("no-turn-back"));
}

#[test]
fn every_listed_contender_and_the_default_solve_the_known_cases() {
    for (problem, cases) in [
        (
            "hilbert",
            include_str!("../../impls/tests/cases/hilbert.jsonl"),
        ),
        ("queue", include_str!("../../impls/tests/cases/queue.jsonl")),
        ("robot", include_str!("../../impls/tests/cases/robot.jsonl")),
    ] {
        let contenders = list(&format!("list {problem}"));
        let named = contenders
            .lines()
            .map(|name| format!("{problem} --with {name}"));
        for args in named.chain([problem.to_owned()]) {
            for case in cases.lines().step_by(3) {
                let case: Value = serde_json::from_str(case).unwrap();
                let answer = solve(&args, case["in"].as_str().unwrap());
                match case["out"].as_str() {
                    Some(expected) => assert_eq!(answer, expected.trim(), "{args}"),
                    None => {
                        let counts = format!("cleaned={0} reachable={0} ", case["cleaned"]);
                        assert!(answer.starts_with(&counts), "{args}: {answer}");
                    }
                }
            }
        }
    }
}

#[test]
fn the_limits_are_within_reach() {
    assert_eq!(
        solve("hilbert", "4294967296 18446744073709551616"),
        "4294967296 1"
    );
    assert_eq!(
        solve("queue", "1000000000000000000 1 1000000000000000000"),
        "1"
    );
    assert_eq!(solve("queue", "5 0"), "0");
    assert!(solve("robot", empty_map(2, 4_096)).starts_with("cleaned=8192 "));
}

#[test]
fn input_as_people_save_it_gives_the_same_answer() {
    for (args, clean, answer) in SAMPLES {
        let windows = format!("\u{FEFF}{}", clean.replace('\n', "\r\n"));
        for text in [
            &windows,
            &clean.replace(' ', "\t"),
            &clean.replace([' ', '\n'], "\u{A0}"),
            &format!("\n{}", clean.replace('\n', " \n\n")),
            clean.replace('\n', " ").trim_end(),
        ] {
            assert_eq!(solve(args, text), answer, "{text:?}");
        }
        let powershell: Vec<_> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(solve(args, powershell), answer);
    }
}

#[test]
fn bytes_that_are_not_text_are_refused_with_their_place_and_cause() {
    let not_text = "(\u{FFFD} stands for bytes that are not text; save the input as UTF-8)";
    let map = b"height 1\nwidth 3\nmap\n.\xB7.";
    #[rustfmt::skip]
    let cases: [(_, &[u8], _); 6] = [
        ("hilbert", b"4\n 1\xA00", "line 2, column 2: "),
        ("hilbert", b"4 10 \xE2\x80", "line 1, column 6: "),
        ("hilbert", b"\xFF\xFE4\0 \x001\x000", "line 1, column 3: "),
        ("queue", b"\xEF\xBB\xBF5 1\n\xFF", "line 2, column 1: "),
        ("robot", b"[[1,\xA01]] 0 0", "line 1, column 5: "),
        ("robot", map, "line 4, column 2: "),
    ];
    for (problem, input, place) in cases {
        let output = feed(&mut bakeoff(&format!("solve {problem}")), input);
        assert_refused(output.clone(), place);
        assert_refused(output, not_text);
    }
}

#[test]
fn utf_16_without_a_byte_order_mark_is_refused_by_name() {
    let map = empty_map(2, 2);
    let robots = [
        ("robot", &*map),
        ("robot", "room = [[1]], row = 0, col = 0"),
    ];
    let samples = SAMPLES.map(|(args, text, _)| (args, text));
    for (args, text) in samples.into_iter().chain(robots) {
        for order in [u16::to_le_bytes, u16::to_be_bytes] {
            let bytes: Vec<_> = text.encode_utf16().flat_map(order).collect();
            let output = feed(&mut bakeoff(&format!("solve {args}")), bytes);
            assert_refused(output, "UTF-16 without a byte order mark");
        }
    }
}

#[test]
fn a_character_may_straddle_two_reads() {
    // The wide space has three bytes, so most reads end inside one.
    let text = format!("\u{FEFF}10 3 2{}9 5", "\u{2003}".repeat(500_000));
    let utf16: Vec<_> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
    assert_eq!(solve("queue", utf16), "8");
    assert_eq!(solve("queue", text), "8");
}

#[test]
fn a_file_is_read_and_named_in_errors() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("in.txt"), "4\n10").unwrap();
    let run = |args| feed(bakeoff(args).current_dir(&folder), "8 19");
    assert_eq!(success(run("solve hilbert in.txt")), "3 4\n");
    assert_eq!(success(run("solve hilbert -")), "2 6\n");
    assert_refused(run("solve queue in.txt"), "in.txt: line 2, column 1: ");
    assert_refused(run("solve queue absent.txt"), "absent.txt: ");
    assert_refused(run("solve queue ."), ".: ");
}

#[test]
fn start_moves_the_robot() {
    let map = "height 1\nwidth 4\nmap\n.@..";
    assert!(solve("robot", map).starts_with("cleaned=1 reachable=1 "));
    assert!(solve("robot --start 0,3", map).starts_with("cleaned=2 reachable=2 "));
}

#[test]
fn wrong_input_gets_one_line_and_exit_2() {
    #[rustfmt::skip]
    let cases = [
        ("list maze", "", "unknown problem \"maze\"; choose one of hilbert, queue, robot"),
        ("solve maze", "", "unknown problem \"maze\""),
        ("solve queue --with heap", "", "unknown contender \"heap\" for queue; choose one of linked-list, "),
        ("solve robot --with no-turn-back", ROOM, "unknown contender"),
        ("solve hilbert", "", "the input is empty"),
        ("solve hilbert", "4 ten", "line 1, column 3: expected a whole number"),
        ("solve hilbert", "6 1", "line 1, column 1: the side n must be a power of two"),
        ("solve hilbert", "4 17", "line 1, column 3: the step m must be from 1 to 16"),
        ("solve hilbert --start 0,0", "4 1", "--start is only for robot"),
        ("solve queue", "5 2\n3 3", "line 2, column 3: element 2 of 2 repeats element 1"),
        ("solve queue --with vecdeque", "10000001 1 1", "vecdeque builds the ring"),
        ("solve robot", "[[1,1],[1]] 0 0", "line 1, column 8: the room is ragged"),
        ("solve robot", "[[1,0]] 0 1", "line 1, column 9: the start (row 0, column 1) is a wall"),
        ("solve robot --start 1,1", ROOM, "the start (row 1, column 1) is a wall"),
        ("solve robot --start -1,0", ROOM, "--start takes ROW,COL"),
    ];
    for (args, input, reason) in cases {
        assert_refused(feed(&mut bakeoff(args), input), reason);
    }
}

#[test]
fn input_past_a_limit_is_refused_before_it_has_all_come() {
    for (problem, head, filler, reason) in [
        ("hilbert", "4 10", " 1", "expected nothing after the step m"),
        (
            "queue",
            "99999999 10000001",
            " 1",
            "the count M must be from 0 to 10000000",
        ),
        ("robot", "[[", "1,", "the room is too large"),
        (
            "robot",
            "height 9999 width 1 map",
            "\n.",
            "the height must be from 1 to 4096",
        ),
    ] {
        let mut child = bakeoff(&format!("solve {problem}")).spawn().unwrap();
        let input = head.to_owned() + &filler.repeat(2 << 20);
        let written = child.stdin.take().unwrap().write_all(input.as_bytes());
        assert!(written.is_err(), "{problem} read all 4 MiB");
        assert_refused(child.wait_with_output().unwrap(), reason);
    }
}

#[test]
fn a_long_input_is_not_refused_for_where_its_head_ends() {
    // The start is on a wall until its last digit comes.
    let text = "room = [[0,0,0,0,0,0,0,0,0,0,1]], row = 0, col = 1";
    let input = format!(
        "{}{text}{}0",
        " ".repeat((1 << 20) - text.len()),
        "\n".repeat(1 << 17)
    );
    assert!(solve("robot", input).starts_with("cleaned=1 "));
}

#[test]
fn a_queue_longer_than_its_head_is_solved_or_refused_in_the_right_place() {
    let in_order: String = (1..300_000).map(|target| format!("{target}\r\n")).collect();
    let ending_in = |last| format!("300001 300000\r\n{in_order} {last}");
    for args in ["queue", "queue --with fenwick"] {
        assert_eq!(solve(args, ending_in("300001")), "1");
        for (last, reason) in [
            (
                "x",
                "line 300001, column 2: expected a whole number for element 300000",
            ),
            (
                "",
                "line 300001, column 2: expected element 300000 of 300000, but the input ends",
            ),
            (
                "17",
                "element 300000 of 300000 repeats element 17: both are 17",
            ),
        ] {
            let output = feed(&mut bakeoff(&format!("solve {args}")), ending_in(last));
            assert_refused(output, reason);
        }
    }
}

#[test]
fn a_recursive_robot_gets_the_stack_it_needs_or_explains_itself() {
    let (deep, too_deep) = (empty_map(128, 4_096), empty_map(129, 4_096));
    assert!(solve("robot --with recursive", deep).starts_with("cleaned=524288 "));
    for name in ["recursive", "recursive-hashset"] {
        let output = feed(
            &mut bakeoff(&format!("solve robot --with {name}")),
            &too_deep,
        );
        assert_refused(
            output,
            "takes up to 524288 reachable cells, and this room has 528384",
        );
    }
    assert!(solve("robot --with explicit-stack", too_deep).starts_with("cleaned=528384 "));
}

#[test]
fn a_contender_that_would_run_for_hours_explains_itself() {
    let from_both_halves = (1..=300_000).map(|low| format!(" {} {low}", 5_000_000 + low));
    let input = "10000000 600000".to_owned() + &from_both_halves.collect::<String>();
    let rotations = solve("queue", &input);
    for (name, work) in [
        (
            "linked-list",
            format!("{rotations} rotations, roughly 8 hours"),
        ),
        ("vecdeque", format!("{rotations} rotations")),
        ("index-arithmetic", "179999700000 comparisons".to_owned()),
    ] {
        let output = feed(&mut bakeoff(&format!("solve queue --with {name}")), &input);
        assert_refused(output, &format!("{name} would need {work}"));
    }
}

/// Other systems do not enforce `ulimit -v`.
#[cfg(target_os = "linux")]
#[test]
fn running_out_of_memory_is_an_error_and_no_abort() {
    let capped = |args: &str, input: &str| {
        let script = format!("ulimit -v {} && exec \"$0\" solve {args}", 48 << 10);
        let mut shell = Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_bakeoff")]);
        feed(piped(&mut shell), input)
    };
    for (args, input, answer) in SAMPLES {
        assert_eq!(success(capped(args, input)).trim_end(), answer);
    }

    let start_of_list: String = (1..300_000).map(|target| format!(" {target}")).collect();
    for (args, input) in [
        // While the text is read.
        ("hilbert", format!("4 10{}", " ".repeat(48 << 20))),
        ("robot", empty_map(4_096, 4_096)),
        // While it is parsed.
        ("queue", format!("10000000 10000000{start_of_list}")),
        // In a contender, on a thread of its own.
        ("queue --with linked-list", "10000000 1 1".to_owned()),
    ] {
        assert_refused(capped(args, &input), "out of memory");
    }
    let output = capped("robot --with recursive", &empty_map(128, 4_096));
    assert_refused(output, "out of memory");
}

#[test]
fn a_reader_that_has_left_is_no_error() {
    for (args, input, code) in [
        ("list", "", 0),
        ("solve hilbert", "4 10", 0),
        ("solve hilbert", "", 2),
    ] {
        let closed = || io::pipe().unwrap().1;
        let output = feed(bakeoff(args).stdout(closed()).stderr(closed()), input);
        assert_eq!(output.status.code(), Some(code), "{args}");
    }
}
