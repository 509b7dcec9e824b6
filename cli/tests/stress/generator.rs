//! `--generator`.

use std::collections::HashSet;
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{fs, thread};

use serde_json::Value;

use crate::folder::Folder;

/// Its generator prints the size and a digit, and its reference their sum.
fn sums() -> Folder {
    let folder = Folder::new();
    folder
        .script("gen", "echo $2 $(($1 % 10))")
        .script("ref", "read a b; echo $((a + b))");
    folder
}

/// It is right unless that holds, and then does this.
fn unless(condition: &str, wrong: &str) -> String {
    format!("read a b; if [ $(({condition})) = 1 ]; then {wrong}; else echo $((a + b)); fi")
}

#[test]
fn a_failure_is_made_small_shown_saved_and_replayed() {
    let folder = sums();
    let name = "my $(touch x) 풀이";
    folder.script(name, &unless("a >= 37", "echo debugging >&2; echo 0 0"));
    let failure = folder.stress(&format!("--generator gen ref '{name}'"), 1);
    let input = failure.after("input: ").to_owned();
    let sum: u32 = input.split(' ').map(|it| it.parse::<u32>().unwrap()).sum();
    assert!(input.len() == 4 && sum >= 37, "{input}");
    assert_eq!(
        [failure.after("expected: "), failure.after("got: ")],
        [&*sum.to_string(), "0 0"]
    );
    let saved = folder.path(failure.after("saved: "));
    assert_eq!(fs::read_to_string(&saved).unwrap(), format!("{input}\n"));
    assert_eq!(
        fs::read_to_string(saved.with_extension("out")).unwrap(),
        format!("{sum}\n")
    );

    let failure = failure
        .says(&format!("{name}: wrong-answer"))
        .says("    debugging");
    assert_eq!(folder.replay(&failure, 1).after("input: "), input);
    folder.stress(&format!("--cases bakeoff-failures '{name}'"), 1);
    folder.script(name, &unless("0", "true"));
    folder.replay(&failure, 0);
    assert!(!folder.path("x").exists());
}

#[test]
fn an_input_that_comes_again_is_no_new_case() {
    let folder = sums();
    folder.script("same", &unless("0", "true"));
    for (generator, verdict) in [
        ("echo 1 2", "on 1 case."),
        ("echo $(($2 % 3)) 2", "on 3 cases."),
    ] {
        folder.script("gen", generator);
        (folder.stress("--generator gen ref same --count 60 --check-only", 0))
            .says(verdict)
            .says("has to take its randomness from the seed");
    }
}

#[test]
fn one_seed_finds_one_failure_on_any_number_of_cores() {
    let folder = sums();
    folder
        .script("gen", "echo $(($1 % 9000 + 1000)) 0")
        .script("bad", &unless("a % 29 == 0", "echo 0"));
    let input = |flags| {
        folder
            .stress(&format!("--generator gen ref bad {flags}"), 1)
            .after("input: ")
            .to_owned()
    };
    let first = input("--seed 5 --jobs 1");
    assert_eq!(input("--seed 5 --jobs 3"), first);
    assert_ne!(input("--seed 6"), first);
}

#[test]
fn a_generator_may_ignore_the_size_and_even_the_seed() {
    let folder = sums();
    folder.script("bad", &unless("a > 5", "echo 0"));
    for random in ["$1", "$(od -An -N2 -tu2 /dev/urandom)"] {
        folder.script("gen", &format!("r={random}; echo $((9 * (1 << r % 20))) 0"));
        let failure = folder
            .stress("--generator gen ref bad", 1)
            .says("bad: wrong-answer");
        assert!(failure.after("input: ").len() <= 4, "{}", failure.0);
    }
}

#[test]
fn so_many_cases_run_small_ones_first_and_the_reference_meets_each_input_once() {
    let folder = sums();
    folder.script("ref", "read a b; echo $a $b >> asked; echo $((a + b))");
    folder.script(
        "good",
        "read a b; echo $a >> sizes; printf ' %s \\r\\n\\n' $((a + b))",
    );
    let flags = "--generator gen ref good --check-only --count 75";
    folder
        .stress(&format!("{flags} --jobs 1"), 0)
        .says("agree on 75 cases");
    let sizes = fs::read_to_string(folder.path("sizes")).unwrap();
    assert!(
        sizes
            .lines()
            .take(65)
            .map(|it| it.parse::<u32>().unwrap())
            .is_sorted(),
        "{sizes}"
    );
    assert!(sizes.lines().any(|it| it == "1000"), "{sizes}");
    folder
        .stress("--generator gen ref good --check-only --count 4", 0)
        .says("The cases ended at size 15");
    fs::remove_file(folder.path("asked")).unwrap();
    folder.stress(&format!("{flags} --jobs 4"), 0);
    let asked = fs::read_to_string(folder.path("asked")).unwrap();
    assert_eq!(
        asked.lines().count(),
        HashSet::<_>::from_iter(asked.lines()).len()
    );
}

#[test]
fn whoever_crashes_is_blamed_by_name() {
    let folder = sums();
    folder.script("crashes", &unless("a >= 3", "echo ouch >&2; kill -ABRT $$"));
    let failure = folder
        .stress("--generator gen crashes ref", 1)
        .says("crashes (the reference): abort");
    let failure = failure.says("SIGABRT").says("ouch");
    assert!(!failure.0.contains("ref: "), "{}", failure.0);
    folder.replay(&failure, 1).says("SIGABRT");
    folder.script("gen", "[ $2 -lt 3 ] || exit 4; echo 1 1");
    let fault = folder
        .stress("--generator gen ref ref", 2)
        .says("the generator, at size 3, ran `gen ");
    fault.says("exited with code 4").says("--max-size");
}

#[test]
fn a_checker_gets_the_input_the_output_and_the_answer_and_judges_the_reference_too() {
    let folder = sums();
    folder.script(
        "parity",
        "read a b < \"$1\"; read got < \"$2\"; read answer < \"$3\"
        [ $(((got - answer) % 2)) = 0 ] || { echo other parity >&2; exit 1; }
        [ $got -ge $a ] || { echo too small; exit 2; }",
    );
    folder
        .script("more", "read a b; echo $((a + b + 2))")
        .script("odd", "read a b; echo $((a + b + 1))");
    folder
        .script("zero", "echo 0")
        .script("broken", "echo no answer >&2; exit 3");
    let stress = |rest, code| {
        folder.stress(
            &format!("--generator gen --count 10 --check-only --checker {rest}"),
            code,
        )
    };
    stress("parity ref more", 0);
    stress("parity ref odd", 1).says("`parity` exited with code 1: other parity");
    stress("parity zero zero", 1)
        .says("zero (the reference): wrong-answer")
        .says("code 2: too small");
    stress("broken ref more", 2).says("ran `broken`, which exited with code 3");
    folder.script(
        "raises",
        "echo 'Traceback (most recent call last):' >&2; exit 1",
    );
    stress("raises ref ref", 2).says("ran `raises`");
    stress("broken ref ref", 2).says("ran `broken`, which exited with code 3");
}

#[test]
fn a_part_of_testlib_s_score_is_no_pass_whatever_the_exit_code() {
    let folder = sums();
    folder.script("zero", "echo 0");
    for (said, code) in [
        ("partially correct (0) half", 0),
        ("partially correct (3) half", 3),
        ("partially correct (50) half", 50),
        ("points 0.5 half", 7),
    ] {
        let body = format!("cmp -s \"$2\" \"$3\" && exit; echo '{said}' >&2; exit {code}");
        folder.script("scores", &body);
        folder
            .stress("--generator gen --checker scores ref zero", 1)
            .says("zero: wrong-answer")
            .says(said);
    }
}

#[test]
fn a_sanitizer_s_report_is_a_failure_though_the_program_goes_on() {
    let folder = sums();
    for report in [
        "sum.cpp:4:12: runtime error: signed integer overflow",
        "==7==ERROR: AddressSanitizer: heap-buffer-overflow",
        "WARNING: ThreadSanitizer: data race (pid=7)",
    ] {
        // Most of so much stderr is not kept.
        let wrong = format!("(seq 3000; echo '{report}'; seq 3000) >&2; echo $((a + b))");
        folder.script("undefined", &unless("a >= 3", &wrong));
        folder
            .stress("--generator gen ref undefined", 1)
            .says("undefined: abort")
            .says(report);
    }
    let chatty = "echo 'caught: runtime error: none' >&2; echo $((a + b))";
    folder.script("chatty", &unless("1", chatty));
    folder.stress("--generator gen ref chatty --check-only --count 5", 0);
}

const SLOW_FLAGS: &str = "--generator gen --time-limit 0.6 --max-size 100";

/// The time of `slow` grows with the size, so it is slow and not stuck.
fn slow_sums() -> Folder {
    let folder = sums();
    folder.script("slow", "read a b; [ $a -lt 14 ] || sleep $(printf 0.%02d $((a < 30 ? 3 * a - 36 : 99))); echo $((a + b))");
    folder
}

#[test]
fn past_a_slow_reference_nothing_is_verified() {
    let folder = slow_sums();
    folder.script("same", "cmp -s \"$2\" \"$3\"");
    folder.script("large", &unless("a >= 90", "echo 0"));
    let passed = folder.stress(
        &format!("{SLOW_FLAGS} --checker same slow large --count 60"),
        0,
    );
    passed.says("unverified").says("The reference is slow");
}

#[test]
fn below_a_slow_reference_s_limit_everything_is_verified() {
    let folder = slow_sums();
    folder.script("rare", &unless("a == 13 && b == 3", "echo 0"));
    folder
        .stress(&format!("{SLOW_FLAGS} slow rare --budget 100"), 1)
        .says("input: 13 3");
}

#[test]
fn a_flaky_reference_is_the_one_that_fails() {
    let folder = sums();
    for wait in ["true", "sleep 0.12"] {
        folder.script("flaky", &format!("read a b; {wait}; echo $((a + b + $$))"));
        folder
            .stress("--generator gen flaky ref --max-size 2", 1)
            .says("flaky (the reference): flaky");
    }
}

#[test]
fn agreement_on_no_output_is_none() {
    sums()
        .stress("--generator gen true true --count 20", 2)
        .says("no program printed anything");
}

#[test]
fn those_that_agree_are_timed_into_the_usual_report() {
    let folder = sums();
    folder.script("bad", "echo 0");
    folder
        .stress(
            "--generator gen ref ./ref bad --count 20 --max-size 100 --out report",
            1,
        )
        .says("Peak memory");
    let summary: Value =
        serde_json::from_slice(&fs::read(folder.path("report/summary.json")).unwrap()).unwrap();
    let points = &summary["problems"][0]["points"];
    assert_eq!([&points[0]["size"], &points[1]["size"]], [10, 100]);
    let [first, second, failed] = [0, 1, 2].map(|it| &points[0]["rows"][it]);
    assert_eq!(
        [&first["contender"], &second["contender"], &failed["status"]],
        ["ref", "./ref", "failed"]
    );
    let [startup, time] = ["startup_ns", "ns"].map(|it| second[it].as_f64().unwrap());
    assert!(
        0.0 < startup && startup <= time && second["peak_memory_bytes"].as_u64() > Some(0),
        "{second}"
    );
    assert!(
        fs::read_to_string(folder.path("report/index.html"))
            .unwrap()
            .contains("Start-up")
    );
}

#[test]
fn a_run_that_is_stopped_or_killed_leaves_no_program_behind() {
    for (signal, code) in [("-INT", Some(130)), ("-KILL", None)] {
        let folder = sums();
        folder.script("hangs", "echo $$ > id; exec sleep 100");
        let mut command = folder.command("--generator gen ref hangs --jobs 1 --time-limit 100");
        let mut run = command
            .env("TMPDIR", folder.path(""))
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let id = soon(|| {
            fs::read_to_string(folder.path("id"))
                .ok()
                .filter(|it| it.ends_with('\n'))
        });
        assert!(
            Command::new("kill")
                .args([signal, &run.id().to_string()])
                .status()
                .unwrap()
                .success()
        );
        assert_eq!(run.wait().unwrap().code(), code);
        let state = || {
            Command::new("ps")
                .args(["-o", "stat=", "-p", id.trim()])
                .output()
                .unwrap()
                .stdout
        };
        soon(|| {
            state()
                .trim_ascii()
                .first()
                .is_none_or(|&it| it == b'Z')
                .then_some(())
        });
    }
}

#[track_caller]
fn soon<T>(mut look: impl FnMut() -> Option<T>) -> T {
    let found = (0..2_000)
        .find_map(|_| look().or_else(|| (thread::sleep(Duration::from_millis(10)), None).1));
    found.expect("it happens within 20 s")
}

#[test]
fn bad_usage_is_named_before_anything_runs() {
    let folder = sums();
    folder.file("notes.txt", "").file("a.py", "");
    for (arguments, cause) in [
        ("ref", "--problem"),
        ("--generator gen ref", "needs two programs"),
        (
            "--generator gen ref missing.cpp",
            "no file or command `missing.cpp`",
        ),
        (
            "--generator gen ref 'missing -x'",
            "no file or command `missing`",
        ),
        (
            "--generator gen ref notes.txt",
            "is not executable, and is no source",
        ),
        ("--generator gen ref .", "is a folder"),
        ("--generator gen ref 'ref | cat'", "no shell sees it"),
        (
            "--generator gen ref ref --min-size 2000",
            "above the largest size",
        ),
        ("--generator gen ref \"'ref\"", "quote that is not closed"),
        (
            "--generator gen ref a.py --compiler py=missing",
            "needs `missing`, which was not found",
        ),
        ("--generator gen ref ref --flags go=-x", "expected c, cpp"),
        ("--generator gen ref ref --wide", "--wide"),
        (
            "--generator gen ref ref --out notes.txt",
            "cannot write to notes.txt",
        ),
        ("--problem maze ref", "hilbert, queue, robot"),
        ("--problem queue ref --max-size 51", "--wide goes past"),
        ("--problem robot ref --tolerance 0.1", "takes no --checker"),
        ("--problem queue ref --replay notes.txt", "notes.txt: "),
    ] {
        folder.stress(arguments, 2).says(cause);
    }
}
