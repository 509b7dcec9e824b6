//! The ways in which people lay out a project.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::repository::{Repository, bench_of, git_in, package, target, with_bakeoff};

const HISTOGRAM: &str = "pub fn histogram(values: &[u8]) -> std::collections::HashMap<u8, usize> {
    let mut counts = std::collections::HashMap::new();
    values.iter().for_each(|&value| *counts.entry(value).or_default() += 1);
    counts
}";

/// Every file under a folder, `.git` too, with its contents.
fn files(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let paths = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let of = |path: PathBuf| match path.is_dir() {
        true => files(&path),
        false => [(path.clone(), fs::read(path).unwrap())].into(),
    };
    paths.flat_map(of).collect()
}

#[test]
fn a_crate_in_a_subfolder_that_had_no_bakeoff_no_bench_and_no_lockfile() {
    let it = Repository::new("some where/newcomer");
    it.write("Cargo.toml", &package("newcomer", ""))
        .write("src/lib.rs", HISTOGRAM);
    it.write(".gitattributes", "src export-ignore").commit();
    it.git("config core.splitIndex true");
    it.write("Cargo.toml", &package("newcomer", &with_bakeoff()))
        .lock();
    let data = r#"concat!(env!("CARGO_MANIFEST_DIR"), "/data/untracked")"#;
    let described = bench_of("|v| newcomer::histogram(v)").replace(
        ".sizes(",
        &format!(".input(\"file\", 3, || std::fs::read({data}).unwrap()).sizes("),
    );
    it.write("data/untracked", "abc")
        .write("tests/all problems.rs", &described);
    it.write(
        "benches/problems.rs",
        "include!(\"../tests/all problems.rs\");",
    );
    it.git("add --all -- *.toml");
    it.bench("--no-run", "").exits(0);
    let before = files(&it.root());

    let flags = "--against main --quick --no-criterion --no-instructions --fail-above 500";
    let summary = it
        .bench("", flags)
        .exits(0)
        .says("No answer changed since main")
        .summary();
    assert_eq!(
        summary["against"]["commit"],
        it.git("rev-parse main").trim()
    );
    assert_eq!(summary["against"]["times"].as_array().unwrap().len(), 2);
    assert_eq!(summary["problems"][0]["contenders"][1]["name"], "f@main");
    if cfg!(all(target_os = "linux", target_arch = "x86_64")) {
        assert_eq!(summary["against"]["shuffled_layouts"], true);
        let layout = |name| fs::read(target().join("bakeoff-builds/layouts").join(name)).unwrap();
        assert!(layout("0") != layout("1"));
    }
    it.bench("", flags).exits(0).never_says("Compiling");
    assert!(
        files(&it.root()) == before,
        "a file of the user's or of git's changed"
    );

    it.edit("src/lib.rs", "+= 1", "+= 1 + usize::from(value == 77)");
    let ended = it
        .check()
        .exits(1)
        .says("changed\ninput: [77]\nbefore: {77: 1}\nafter: {77: 2}");
    it.check().exits(1).says("found by a saved failure");
    let replay = ended
        .text
        .lines()
        .find_map(|it| it.strip_prefix("replay: "))
        .unwrap();
    let mut shell = Command::new("sh");
    let cargo = it.cargo("");
    shell
        .args([
            "-c",
            &replay.replace("cargo bench", "cargo bench --profile dev"),
        ])
        .current_dir(it.path(""));
    shell.envs(
        cargo
            .get_envs()
            .filter_map(|(name, value)| Some((name, value?))),
    );
    it.run(&mut shell).exits(1).says("found by BAKEOFF_REPLAY");
}

#[test]
fn a_workspace_gets_the_same_features_profile_and_flags_on_both_sides() {
    let it = Repository::new("");
    let root = "[workspace]\nmembers = ['crates/*']\nresolver = '2'\npackage.edition = '2021'
        dependencies.inner = { path = 'crates/inner' }\n";
    let member =
        |name, rest| package(name, rest).replace("edition = '2021'", "edition.workspace = true");
    it.write(
        "Cargo.toml",
        &format!("{root}[profile.dev.package.inner]\ndebug-assertions = false"),
    );
    it.write(
        "crates/inner/Cargo.toml",
        &member(
            "inner",
            "[lib]\ncrate-type = ['cdylib', 'rlib']\n[features]\ndeep = []",
        ),
    );
    it.write(
        "crates/inner/src/lib.rs",
        "pub fn settings(v: &[u8]) -> (usize, bool, bool, bool) {
            (v.len(), cfg!(feature = \"deep\"), cfg!(loud), cfg!(debug_assertions))
        }",
    );
    let features = "[features]\ndefault = ['usual']\nusual = []\nfast = []\n[dependencies]\ninner.workspace = true";
    it.write("crates/outer/Cargo.toml", &member("outer", features));
    it.write(
        "crates/outer/src/main.rs",
        "fn main() { print!(\"earlier\") }",
    );
    it.write(
        "crates/outer/src/lib.rs",
        "pub fn f(v: &[u8]) -> String {
            format!(\"{:?}\", (inner::settings(v), cfg!(feature = \"usual\"), cfg!(feature = \"fast\")))
        }",
    );
    it.commit();

    it.lock();
    it.write(
        "crates/outer/Cargo.toml",
        &member("outer", &format!("{features}\n{}", with_bakeoff())),
    );
    it.write(
        "crates/outer/benches/problems.rs",
        &bench_of("|v| outer::f(v)"),
    );
    it.edit("crates/outer/src/main.rs", "earlier", "today");
    let flags = "-p outer --no-default-features --features fast,inner/deep";
    it.bench(flags, "--against main --check-only").exits(0);
    assert_eq!(
        Command::new(target().join("debug/outer"))
            .output()
            .unwrap()
            .stdout,
        b"today"
    );

    it.edit("crates/inner/src/lib.rs", "v.len()", "v.len().min(2)");
    let ended = it.bench(flags, "--against main --check-only").exits(1);
    ended.says(r#"before: "((3, true, true, false), false, true)""#);
}

#[test]
fn a_new_package_of_benchmarks_for_a_library_that_has_moved() {
    let it = Repository::new("");
    it.write("Cargo.toml", &package("moved", ""))
        .write("src/lib.rs", HISTOGRAM)
        .commit();
    fs::create_dir(it.path("core")).unwrap();
    it.git("mv Cargo.toml src core");
    it.write(
        "Cargo.toml",
        "[workspace]\nmembers = ['core', 'speed']\nresolver = '2'",
    )
    .lock();
    it.write(
        "speed/Cargo.toml",
        &package(
            "speed",
            &format!("{}moved.path = '../core'", with_bakeoff()),
        ),
    );
    it.write(
        "speed/benches/problems.rs",
        &bench_of("|v| moved::histogram(v)"),
    );
    it.edit("core/src/lib.rs", "+= 1", "= 1");
    it.check().exits(1).says("input: [0, 0]");
}

#[test]
fn code_that_the_bench_target_takes_from_src_is_the_commits() {
    let it = Repository::new("");
    it.write("Cargo.toml", &package("program", &with_bakeoff()))
        .lock();
    it.write(
        "src/main.rs",
        "mod count; fn main() { count::histogram(&[]); }",
    );
    it.write("src/count/mod.rs", "mod old; pub use old::*;")
        .write("src/count/old.rs", HISTOGRAM);
    let bench = bench_of("|v| count::histogram(v)");
    it.write(
        "benches/problems.rs",
        &format!("#[path = \"../src/count/mod.rs\"] mod count; {bench}"),
    )
    .commit();
    fs::remove_file(it.path("src/count/old.rs")).unwrap();
    it.write("src/count/mod.rs", &HISTOGRAM.replace("+= 1", "= 1"));
    it.check()
        .exits(1)
        .says("input: [0, 0]")
        .never_says("were not compared");

    let absolute = format!(
        "mod count {{ include!({:?}); }}",
        it.path("src/count/mod.rs")
    );
    it.write("benches/problems.rs", &format!("{absolute} {bench}"))
        .commit();
    it.check().exits(2).says("by an absolute path");
}

#[test]
fn a_submodule_is_at_the_commit_that_was_recorded_and_a_path_outside_stays() {
    let it = Repository::new("");
    it.write("../outside/Cargo.toml", &package("outside", ""))
        .write("../outside/src/lib.rs", "pub const ONE: u8 = 1;");
    it.write("../origin/Cargo.toml", &package("module", ""))
        .write("../origin/src/lib.rs", HISTOGRAM);
    for step in ["init", "add --all", "commit --message=first"] {
        git_in(&it.path("../origin"), step);
    }
    it.git("submodule add ../origin module");
    let dependencies = "[dependencies]\nmodule.path = 'module'\noutside.path = '../outside'";
    it.write(
        "Cargo.toml",
        &package("parent", &format!("{dependencies}\n{}", with_bakeoff())),
    )
    .lock();
    it.write(
        "benches/problems.rs",
        &bench_of("|v| (module::histogram(v), outside::ONE)"),
    )
    .commit();
    it.edit("module/src/lib.rs", "+= 1", "= 1");
    git_in(&it.path("module"), "commit --all --message=second");
    it.check().exits(1).says("input: [0, 0]");
}

#[test]
fn a_feature_that_a_dev_dependency_has_gained_is_the_change_unless_the_description_needs_it() {
    let it = Repository::new("");
    it.write(
        "gaining/Cargo.toml",
        &package("gaining", "[features]\nfast = []\nmore = []"),
    );
    it.write("gaining/src/lib.rs", "pub const FAST: bool = cfg!(feature = \"fast\");\n#[cfg(feature = \"more\")] pub const MORE: u8 = 1;");
    let off = "[dependencies]\nunbuilt = { path = 'unbuilt', optional = true }";
    it.write("unbuilt/Cargo.toml", &package("unbuilt", ""))
        .write("unbuilt/src/lib.rs", "fn (");
    it.write(
        "Cargo.toml",
        &package(
            "gainer",
            &format!(
                "{off}\n{}gaining = {{ path = 'gaining', features = [] }}",
                with_bakeoff()
            ),
        ),
    );
    it.write(
        "benches/problems.rs",
        &bench_of("|v| (v.len(), gaining::FAST /* unbuilt */)"),
    )
    .lock()
    .commit();
    it.edit("Cargo.toml", "features = []", "features = ['fast']")
        .check()
        .exits(1)
        .says("after: (0, true)");
    it.edit("Cargo.toml", "'fast'", "'more'").edit(
        "benches/problems.rs",
        "d.any::<u8>()",
        "d.any::<u8>() | gaining::MORE",
    );
    it.check()
        .exits(0)
        .says("need today's features of `gaining`");
}

#[cfg(unix)]
#[test]
fn a_link_that_leads_outside_is_not_written_through() {
    let it = Repository::new("");
    let manifest = package("linked", "# Mine.");
    it.write("../linked/Cargo.toml", &manifest)
        .write("../linked/src/lib.rs", HISTOGRAM);
    std::os::unix::fs::symlink(
        fs::canonicalize(it.path("../linked")).unwrap(),
        it.path("link"),
    )
    .unwrap();
    it.write(
        "Cargo.toml",
        &package(
            "linking",
            &format!("{}linked.path = 'link'", with_bakeoff()),
        ),
    )
    .lock();
    it.write("benches/problems.rs", &bench_of("|v| linked::histogram(v)"))
        .commit();
    it.check().exits(0);
    assert_eq!(
        files(&it.path("../linked"))
            .into_values()
            .collect::<Vec<_>>(),
        [manifest.as_bytes(), HISTOGRAM.as_bytes()]
    );
}
