//! How long a user waits, with each tool's defaults, for three sorts at four sizes.
//!
//! `cargo bench --bench rivals -- [PART]` makes a crate for each tool under the target folder, prints
//! each ratio beside its target, and exits with 1 if one is missed. The parts are `build`, `rebuild`
//! and `run`. It needs a POSIX shell, whose `times` gives the CPU time.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};
use std::time::{Instant, SystemTime};
use std::{env, fs};

/// Each figure but a cold build is the median of so many, taken in turns.
const RUNS: usize = 5;

/// The title of the last column of our ranking.
const RANKED: &str = "Growth";

/// Leaves a commit whose lockfile is not that of the work tree.
const COMMIT_ANOTHER_LOCKFILE: &str = "cargo update itoa --precise 1.0.14
    rm -rf .git && git init && git add Cargo.* *.rs && git -c user.name=bench -c user.email= commit -m before
    cargo update itoa";

/// A crate that uses one tool.
struct Tool {
    name: &'static str,
    folder: PathBuf,
}

impl Tool {
    fn new(name: &'static str, dependency: &str, source: &str) -> Self {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR"))
            .join("rivals")
            .join(name);
        let manifest = format!(
            "[package]\nname = \"sorts\"\nedition = \"2024\"\n\n[workspace]\n\n[dev-dependencies]\n{dependency}\n\n\
             [[bench]]\nname = \"sorts\"\npath = \"main.rs\"\nharness = false\n"
        );
        fs::create_dir_all(&folder).expect("the target folder can be written to");
        let tool = Self { name, folder };
        tool.write("Cargo.toml", &manifest);
        tool.write("main.rs", source);
        tool.edit_a_contender();
        tool.cpu_seconds("cargo fetch");
        tool
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.folder.join(name), text).expect("the target folder can be written to");
    }

    fn edit_a_contender(&self) {
        let edited = format!("{:?}", SystemTime::now());
        self.write(
            "sorts.rs",
            &include_str!("crates/sorts.rs").replace("EDITED", &edited),
        );
    }

    /// As in a user's crate, without this repository's flags.
    fn shell(&self, script: &str) -> Command {
        let mut shell = Command::new("sh");
        shell
            .args(["-ec", script])
            .current_dir(&self.folder)
            .env("RUSTFLAGS", "");
        shell
            .env("CARGO_TARGET_DIR", "target")
            .env("BAKEOFF_OUT", self.folder.join("report"));
        shell
    }

    fn cpu_seconds(&self, script: &str) -> f64 {
        let output = self
            .shell(&format!("{{ {script}\n}} >&2; times"))
            .output()
            .expect("there is a shell");
        assert!(
            output.status.success(),
            "{}: {}",
            self.name,
            String::from_utf8_lossy(&output.stderr)
        );
        let seconds = |time: &str| {
            let (minutes, seconds) = time.trim_end_matches('s').split_once('m')?;
            Some(60.0 * minutes.parse::<f64>().ok()? + seconds.parse::<f64>().ok()?)
        };
        let times = String::from_utf8_lossy(&output.stdout).into_owned();
        times
            .split_whitespace()
            .map(|it| seconds(it).expect("it is a time"))
            .sum()
    }

    fn build(&self) -> f64 {
        self.cpu_seconds("cargo bench --no-run")
    }

    /// The seconds until a ranking of ours is printed, which are infinite if none is, and until the end.
    fn run(&self) -> [f64; 2] {
        let (start, mut command) = (Instant::now(), self.shell("exec cargo bench"));
        let mut child = command
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .expect("there is a shell");
        let lines = BufReader::new(child.stdout.take().expect("it is piped")).lines();
        let rankings = lines
            .map_while(Result::ok)
            .filter(|it| it.trim().ends_with(RANKED));
        let ranked = Vec::from_iter(rankings.map(|_| start.elapsed().as_secs_f64()));
        assert!(
            child.wait().is_ok_and(|it| it.success()),
            "{} failed",
            self.name
        );
        let ranked = *ranked.first().unwrap_or(&f64::INFINITY);
        [ranked, start.elapsed().as_secs_f64()]
    }
}

fn tools() -> [Tool; 5] {
    let harness = Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("harness");
    let ours = |name, features| {
        let dependency = format!("bakeoff = {{ path = {harness:?}{features} }}");
        Tool::new(name, &dependency, include_str!("crates/bakeoff.rs"))
    };
    let light = ours("bakeoff-command", ", default-features = false");
    let manifest =
        fs::read_to_string(light.folder.join("Cargo.toml")).expect("it has been written");
    light.write(
        "Cargo.toml",
        &manifest
            .replace(
                "[[bench]]\nname = \"sorts\"",
                "[[test]]\nname = \"problems\"",
            )
            .replace("harness = false", ""),
    );
    light.write(
        "main.rs",
        &include_str!("crates/bakeoff.rs").replace("main!", "tests!"),
    );
    [
        Tool::new(
            "divan",
            "divan = \"=0.1.21\"",
            include_str!("crates/divan.rs"),
        ),
        Tool::new(
            "criterion",
            "criterion = \"=0.8.2\"",
            include_str!("crates/criterion.rs"),
        ),
        Tool::new(
            "zenbench",
            "zenbench = \"=0.1.11\"",
            include_str!("crates/zenbench.rs"),
        ),
        ours("bakeoff", ""),
        light,
    ]
}

/// For each tool, the median of each of its figures.
fn medians<const N: usize, const M: usize>(
    tools: [&Tool; N],
    take: impl Fn(&Tool) -> [f64; M],
) -> [[f64; M]; N] {
    let runs = [(); RUNS].map(|()| tools.map(&take));
    std::array::from_fn(|tool| {
        std::array::from_fn(|figure| {
            let mut all = runs.map(|run| run[tool][figure]);
            all.sort_by(f64::total_cmp);
            all[RUNS / 2]
        })
    })
}

fn main() -> ExitCode {
    let parts = Vec::from_iter(env::args().skip(1).filter(|it| it != "--bench"));
    if let Some(unknown) = parts
        .iter()
        .find(|it| !["build", "rebuild", "run"].contains(&it.as_str()))
    {
        eprintln!("error: `{unknown}` is none of build, rebuild and run");
        return ExitCode::from(2);
    }
    let is_wanted = |part: &str| parts.is_empty() || parts.iter().any(|it| it == part);
    let (tools, mut is_met) = (tools(), true);
    let [divan, criterion, zenbench, ours, light] = tools.each_ref();
    let mut score = |what: &str, own: f64, rival: &Tool, its: f64, most: f64| {
        let (ratio, outcome) = (own / its, if own <= most * its { "met" } else { "MISSED" });
        println!(
            "{what}: {own:.2} s, and {}'s {its:.2}: {ratio:.2} times (target: {most}; {outcome})",
            rival.name
        );
        is_met &= own <= most * its;
    };

    if is_wanted("build") {
        let cold =
            |tool: &Tool, script| (tool.cpu_seconds("cargo clean"), tool.cpu_seconds(script)).1;
        let its = cold(criterion, "cargo bench --no-run");
        ours.cpu_seconds(COMMIT_ANOTHER_LOCKFILE);
        score(
            "A cold build",
            cold(ours, "cargo bench --no-run"),
            criterion,
            its,
            1.5,
        );
        let against = ours.cpu_seconds(
            "cargo bench -- --against HEAD --quick --no-instructions --fail-above 100",
        );
        score(
            "What --against adds, with its run",
            against,
            criterion,
            its,
            0.5,
        );
        light.cpu_seconds(&format!(
            "cargo install --debug --path {:?} --root . --target-dir command",
            Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("cli")
        ));
        score(
            "A cold build by the command",
            cold(light, "bin/bakeoff bench --list"),
            criterion,
            its,
            0.5,
        );
    }
    if is_wanted("rebuild") {
        [criterion, ours].iter().for_each(|it| _ = it.build());
        let [[its], [own]] = medians([criterion, ours], |it| {
            [(it.edit_a_contender(), it.build()).1]
        });
        score(
            "A build after one contender has changed",
            own,
            criterion,
            its,
            1.0,
        );
    }
    if is_wanted("run") {
        [divan, zenbench, ours].iter().for_each(|it| _ = it.build());
        let [[_, quickest], [_, careful], [ranked, all]] =
            medians([divan, zenbench, ours], Tool::run);
        assert!(ranked.is_finite(), "no line ends with {RANKED:?}");
        score("The whole run", all, zenbench, careful, 1.0);
        score("Until the ranking", ranked, divan, quickest, 3.0);
    }
    ExitCode::from(u8::from(!is_met))
}
