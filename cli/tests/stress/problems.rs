//! `--problem`.

use std::fs;

use crate::folder::Folder;

/// It logs each input, and has `bakeoff solve` answer it.
fn solving(problem: &str) -> String {
    format!(
        "tee -a inputs | '{}' solve {problem}",
        env!("CARGO_BIN_EXE_bakeoff")
    )
}

/// The largest and the smallest first number of the inputs that were logged, each of so many lines.
fn range_of_inputs(folder: &Folder, lines: usize) -> [u64; 2] {
    let inputs = fs::read_to_string(folder.path("inputs")).unwrap();
    fs::remove_file(folder.path("inputs")).unwrap();
    let firsts = inputs
        .lines()
        .step_by(lines)
        .map(|it| it.split(' ').next().unwrap().parse().unwrap());
    [firsts.clone().min().unwrap(), firsts.max().unwrap()]
}

#[test]
fn inputs_keep_to_the_judges_limits_unless_they_are_wide() {
    let folder = Folder::new();
    for (problem, lines, judged, wide) in [
        ("hilbert", 1, [2, 1 << 15], 1 << 32),
        ("queue", 2, [1, 50], 1 << 40),
    ] {
        folder.script("right", &solving(problem));
        let flags = format!("--problem {problem} right --check-only --jobs 1 --count 110");
        folder.stress(&flags, 0);
        assert_eq!(range_of_inputs(&folder, lines), judged);
        folder.stress(&format!("{flags} --wide"), 0);
        assert!(range_of_inputs(&folder, lines)[1] >= wide);
    }
}

#[test]
fn a_wrong_answer_is_shrunk_fully() {
    let folder = Folder::new();
    let solve = format!("'{}' solve", env!("CARGO_BIN_EXE_bakeoff"));
    folder.script(
        "walk",
        &format!("read n m; [ $m -gt 40 ] && m=1; echo $n $m | {solve} hilbert"),
    );
    let failure = folder
        .stress("--problem hilbert walk", 1)
        .says("input: 8 41\nexpected: 7 7\ngot: 1 1\n");
    folder.replay(&failure, 1).says("input: 8 41\n");
    folder.script(
        "queue",
        &format!("read n m; [ $n -ge 9 -a $m -ge 2 ] && exit 1; (echo $n $m; cat) | {solve} queue"),
    );
    folder
        .stress("--problem queue queue", 1)
        .says("input:\n9 2\n1 2\nexpected: 0\ngot: exited with code 1");
}

/// Depth first. A function's arguments are its only local variables.
const ROBOT: &str = r#"
step() { echo move; read moved; [ $moved = 1 ]; }
visit() {
    eval "seen_$1_$2=1"; echo clean
    for turn in 0 1 2 3; do
        way=$((($3 + turn) % 4))
        row=$(($1 + (way - 1) % 2 * (way != 3))); col=$(($2 + (2 - way) % 2 * (way != 0)))
        if eval "[ -z \"\$seen_${row}_$col\" ]" && step; then
            visit $row $col $way; printf 'right\nright\n'; step; printf 'left\r\n left\n\n'
        fi
        echo right
    done
}
visit 100 100 0; echo done"#;

#[test]
fn a_robot_is_driven_through_its_commands() {
    let folder = Folder::new();
    folder
        .script("right", ROBOT)
        .script("lazy", "echo clean; echo done");
    folder
        .stress("--problem robot right --max-size 20", 0)
        .says("Peak memory");
    let failure = folder
        .stress("--problem robot lazy", 1)
        .says("room = [[1,1]], row = 0, col = 0");
    let failure = failure
        .says("can be reached, and was not cleaned")
        .says("The transcript ends: clean, done");
    folder.replay(&failure, 1).says("cleaned=1 reachable=2");
}

#[test]
fn a_robot_that_breaks_the_rules_gets_a_verdict_and_its_transcript() {
    let folder = Folder::new();
    for (script, verdict, cause, end) in [
        (
            "echo clean; echo jump",
            "wrong-answer",
            "\"jump\" is an unknown command",
            "ends: clean",
        ),
        (
            "echo clean",
            "wrong-answer",
            "without `done`",
            "ends: clean",
        ),
        (
            "exec yes move",
            "wrong-answer",
            "budget of commands ran out",
            "move → 0, move → 0",
        ),
        (
            "echo left; printf move; read moved",
            "timeout",
            "has to flush",
            "ends: left",
        ),
        (
            "echo move; read moved; exit 9",
            "abort",
            "code 9",
            "ends: move → 0",
        ),
    ] {
        folder.script("robot", script);
        let failure = folder.stress("--problem robot robot --time-limit 200ms", 1);
        failure
            .says(&format!("robot: {verdict}"))
            .says(cause)
            .says(end)
            .says("room = [[1]]");
    }
}
