//! Set-ups, files, known differences and drawn types, across two builds.

use crate::repository::{Repository, package, with_bakeoff};

const LIBRARY: &str = "
    pub fn index(text: &str) -> Vec<usize> {
        text.match_indices('\\n').map(|it| it.0).collect()
    }
    pub fn half(value: f64) -> f64 {
        value / 2.0
    }";

const BENCH: &str = "
    use bakeoff::Problem;
    fn lines() -> Problem<String, usize> {
        let text = |bytes: &[u8]| String::from_utf8(bytes.to_vec()).ok();
        Problem::new(\"lines\")
            .corpus(\"texts\", \"texts\", text)
            .throughput(\"bytes\", String::len)
            .reference_with(\"indexed\", |c| c.with_setup(|s| work::index(s), |ends, _| ends.len()))
            .contender(\"std\", |s| s.lines().count())
            .allow(\"no last line end\", |s, _, _| !s.ends_with('\\n'))
            .canonical(|&count| count)
    }
    fn halves() -> Problem<Option<i16>, f64> {
        Problem::new(\"halves\")
            .shape(\"any\", |d, n| d.deserialize(n))
            .every(\"few\", 100, |index| Some(index as i16))
            .reference(\"f\", |it: &Option<i16>| work::half(it.unwrap_or(1).into()))
            .tolerance(1e-6, 0.0)
    }
    bakeoff::main!(lines, halves);";

#[test]
fn real_work_is_compared_with_its_twin() {
    let it = Repository::new("");
    it.write("Cargo.toml", &package("work", &with_bakeoff()));
    it.write("src/lib.rs", LIBRARY).lock().commit();
    it.write("benches/problems.rs", BENCH);
    it.write("texts/poem.txt", &"one\ttwo\n".repeat(100));
    it.edit("src/lib.rs", "/ 2.0", "* 0.500_000_001");

    let flags = "--against main --quick --no-criterion --no-instructions --fail-above 1000";
    let summary = it.bench("", flags).exits(0).summary();
    let (lines, times) = (&summary["problems"][0], &summary["against"]["times"][0]);
    assert!(lines["points"][0]["rows"][0]["per_second"].is_f64());
    assert_eq!(times["contender"], "indexed");
    for side in ["before", "after"] {
        assert!(times["setup_ns"][side].as_f64() > Some(0.0), "{times}");
    }
    let mut contenders = lines["contenders"].as_array().unwrap().iter();
    let rival = contenders.find(|it| it["name"] == "std").unwrap();
    assert!(rival["allowed"]["no last line end"].as_u64() > Some(0));

    it.edit("src/lib.rs", "'\\n'", "['\\n', '\\t']");
    it.edit("src/lib.rs", "0.500_000_001", "0.501");
    it.check()
        .exits(1)
        .says("lines: indexed (the reference): changed\ninput: \"\\t\\n\"\nbefore: 1\nafter: 2")
        .says("halves: f (the reference): changed");
}
