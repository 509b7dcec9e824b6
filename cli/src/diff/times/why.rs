//! The functions whose instructions have grown.

use remote::Functions;

/// So many slowdowns are explained, each by up to so many functions, which have this share of the growth.
pub const MOST_EXPLAINED: usize = 6;
const MOST_FUNCTIONS: usize = 4;
const LEAST_SHARE: f64 = 0.05;

/// With the counts of one iteration, from a file of callgrind's for each side. Valgrind may have refused either.
pub fn grew(files: [Option<String>; 2], iterations: u64) -> Vec<(String, [u64; 2])> {
    let counts = |file: String| {
        let mut functions = Functions::default();
        functions.add(&file, 1, "the caller");
        functions.counts()
    };
    let [Some(old), Some(new)] = files.map(|it| it.map(counts)) else {
        return Vec::new();
    };
    let of_one = |count: i64| count.max(0) as u64 / iterations;
    let mut all = Vec::from_iter(
        new.into_iter()
            .map(|(name, count)| (old.get(&name).copied().unwrap_or(0), count, name)),
    );
    all.retain(|it| of_one(it.1) > of_one(it.0));
    all.sort_by(|a, b| (a.0 - a.1, &a.2).cmp(&(b.0 - b.1, &b.2)));
    let least = LEAST_SHARE * all.iter().map(|it| it.1 - it.0).sum::<i64>() as f64;
    let large = all
        .into_iter()
        .take(MOST_FUNCTIONS)
        .filter(|it| (it.1 - it.0) as f64 >= least);
    large
        .map(|(old, new, name)| (name, [old, new].map(of_one)))
        .collect()
}
