//! `bakeoff stress` on sources. It needs gcc, g++, rustc, python3, node and a JDK.
#![cfg(unix)]

#[allow(dead_code, reason = "the other tests use the rest")]
#[path = "stress/folder.rs"]
mod folder;

use folder::Folder;

fn with_one_case() -> Folder {
    let folder = Folder::new();
    folder.file("d/a.in", "20 22\n").file("d/a.out", "42 끝\n");
    folder
}

fn example(path: &str) -> String {
    format!(
        "'{}/../examples/programs/{path}'",
        env!("CARGO_MANIFEST_DIR")
    )
}

#[test]
fn each_language_is_built_once_whatever_its_file_is_called() {
    let folder = with_one_case();
    let sources = [
        (
            "c",
            "#include <math.h>\n#include <stdio.h>\nint main() { double a, b; scanf(\"%lf %lf\", &a, &b); printf(\"%.0f 끝\", cbrt(pow(a + b, 3))); }",
        ),
        (
            "CPP",
            "#include <cstdio>\nint main() { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d 끝\", a + b); }",
        ),
        (
            "rs",
            "fn main() { let s = std::io::read_to_string(std::io::stdin()).unwrap(); println!(\"{} 끝\", s.split_whitespace().flat_map(str::parse::<u32>).sum::<u32>()); }",
        ),
        (
            "py",
            "print(sum(map(int, open('/dev/stdin').read().split())), '끝')",
        ),
        (
            "js",
            "const [a, b] = require('fs').readFileSync('/dev/stdin', 'utf8').split(' '); console.log(+a + +b, '끝');",
        ),
        (
            "java",
            "\u{feff}package a.b;\r\nclass Pair {}\r\npublic class 풀이 { public static void main(String[] x) { var in = new java.util.Scanner(System.in); System.out.println(in.nextInt() + in.nextInt() + \" 끝\"); } }",
        ),
    ];
    let mut arguments = "--cases d --check-only --".to_owned();
    for (extension, source) in sources {
        folder.file(&format!("-1번 $x.{extension}"), source);
        arguments += &format!(" '-1번 $x.{extension}'");
    }
    let builds = || {
        folder
            .stress(&arguments, 0)
            .says("6")
            .0
            .matches("building")
            .count()
    };
    assert_eq!([builds(), builds()], [4, 0]);
    assert!(
        folder
            .command(&arguments)
            .env("LC_ALL", "C")
            .output()
            .unwrap()
            .status
            .success()
    );
}

/// From Java 19 on, its streams follow the locale.
#[test]
fn java_prints_other_scripts_under_the_c_locale() {
    let folder = with_one_case();
    let source =
        r#"class A { public static void main(String[] x) { System.out.println("42 \uB05D"); } }"#;
    folder.file("A.java", source);
    let mut stress = folder.command("--cases d --check-only A.java");
    assert!(stress.env("LC_ALL", "C").output().unwrap().status.success());
}

#[test]
fn a_build_is_made_again_after_any_change_to_a_header_a_module_or_a_flag() {
    let folder = with_one_case();
    folder.file(
        "a.c",
        "#include <stdio.h>\n#include \"my #1.h\"\nint main() { printf(\"%d 끝\", N); }",
    );
    folder.file("a.rs", "mod n; fn main() { println!(\"{} 끝\", n::N); }");
    for (number, code) in [(42, 0), (43, 1), (42, 0)] {
        folder
            .file("my #1.h", format!("#ifndef N\n#define N {number}\n#endif"))
            .file("n.rs", format!("pub const N: u8 = {number};"));
        for source in ["a.c", "a.rs"] {
            folder.stress(&format!("--cases d --check-only {source}"), code);
        }
    }
    folder.file(
        "b.c",
        "#include <stdio.h>\nint n(); int main() { printf(\"%d 끝\", n()); }",
    );
    for (number, code) in [(42, 0), (43, 1)] {
        folder.file("n.c", format!("int n() {{ return {number}; }}"));
        folder.stress("--cases d --check-only b.c --flags c=n.c", code);
    }
    let failure = folder
        .stress("--cases d a.c --flags 'c=-O1 -DN=7'", 1)
        .says("got: 7");
    folder.replay(&failure, 1).says("got: 7");
}

#[test]
fn a_source_that_cannot_be_built_says_why() {
    let folder = with_one_case();
    for (name, source, cause) in [
        ("a.cpp", "int main() { oops; }", "oops"),
        ("a.rs", "fn main() { oops; }", "oops"),
        ("a.java", "class A { oops }", "oops"),
        (
            "b.java",
            "class Solution {}",
            "no class with a method `main`",
        ),
    ] {
        folder
            .file(name, source)
            .stress(&format!("--cases d {name}"), 2)
            .says(&format!("error: `{name}` "))
            .says(cause);
    }
}

#[test]
fn a_memory_limit_holds_for_runtimes_that_reserve_far_more() {
    let folder = with_one_case();
    let java = |kept| {
        format!(
            "class A {{ public static void main(String[] x) {{ var all = new java.util.ArrayList<int[]>(); for (int i = 0; i < 2000; i++) {{ all.add(new int[100000]); if (all.size() > {kept}) all.clear(); }} System.out.println(\"42 끝\"); }} }}"
        )
    };
    let js = |kept| {
        format!(
            "let all = []; for (let i = 0; i < 1000; i++) {{ all.push(new Array(100000).fill(i)); if (all.length > {kept}) all = []; }} console.log('42 끝');"
        )
    };
    let python =
        |kept| format!("all = [b'x' * (400000 + i) for i in range({kept})]; print('42 끝')");
    let languages: [(_, &dyn Fn(u32) -> String); 3] =
        [("a.java", &java), ("a.js", &js), ("a.py", &python)];
    for (name, source) in languages {
        let arguments = format!("--cases d {name} --check-only --memory-limit 256 --time-limit 20");
        folder.file(name, source(2)).stress(&arguments, 0);
        folder
            .file(name, source(2_000))
            .stress(&arguments, 1)
            .says(": out-of-memory");
    }
}

#[test]
fn the_wrong_examples_pass_the_samples_and_are_caught() {
    let folder = Folder::new();
    folder
        .file("d/1.in", "4 10")
        .file("d/1.out", "3 4")
        .file("d/2.in", "8 19")
        .file("d/2.out", "2 6");
    for wrong in ["hilbert/mirrored.cpp", "hilbert/Mirrored.java"].map(example) {
        folder.stress(&format!("--cases d --check-only {wrong}"), 0);
        folder
            .stress(&format!("--problem hilbert {wrong}"), 1)
            .says("input: 4 ");
    }
    for wrong in ["queue/halfway.py", "queue/stale.js"].map(example) {
        folder
            .stress(&format!("--problem queue {wrong}"), 1)
            .says(": wrong-answer");
    }
    folder
        .stress(
            &format!(
                "--problem robot {} --flags java=-Xss1m",
                example("robot/Recursive.java")
            ),
            1,
        )
        .says(": stack-overflow");
}

#[test]
fn java_and_node_get_the_stack_that_ulimit_gives() {
    let folder = with_one_case();
    let java = "public class Deep { static int down(int n) { return n == 0 ? 42 : down(n - 1); } public static void main(String[] x) { System.out.println(down(200_000) + \" 끝\"); } }";
    let js = "const down = n => n == 0 ? 42 : down(n - 1); console.log(down(200000), '끝');";
    folder.file("Deep.java", java).file("deep.js", js);
    for source in ["Deep.java", "deep.js"] {
        for (kib, code, verdict) in [(1_024, 1, "stack-overflow"), (65_536, 0, "passed")] {
            let stress = folder.command(&format!("--cases d --check-only {source}"));
            let output = std::process::Command::new("sh")
                .args(["-c", &format!("ulimit -s {kib} && exec \"$@\""), "sh"])
                .arg(stress.get_program())
                .args(stress.get_args())
                .envs(
                    stress
                        .get_envs()
                        .filter_map(|(name, value)| Some((name, value?))),
                )
                .current_dir(stress.get_current_dir().unwrap())
                .output()
                .unwrap();
            let said =
                String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
            assert!(
                output.status.code() == Some(code) && said.contains(verdict),
                "{said}"
            );
        }
    }
}

#[test]
fn the_right_examples_agree_with_our_references() {
    for (problem, right) in [
        ("hilbert", "walk.cpp"),
        ("hilbert", "Walk.java"),
        ("queue", "rotate.py"),
        ("queue", "places.js"),
        ("robot", "stack.py"),
    ] {
        let program = example(&format!("{problem}/{right}"));
        Folder::new().stress(
            &format!("--problem {problem} {program} --check-only --count 125 --time-limit 20"),
            0,
        );
    }
}
