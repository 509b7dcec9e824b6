use bakeoff::Problem;

pub fn sort() -> Problem<Vec<u32>, Vec<u32>> {
    Problem::new("sort")
        .shape("random", |d, n| d.vec(n, |d| d.any::<u32>()))
        .shape("few-values", |d, n| d.vec(n, |d| d.int(0..4)))
        .reference_with("stable", |c| c.in_place(|v| v.sort()))
        .contender_with("unstable", |c| c.in_place(|v| v.sort_unstable()))
}

bakeoff::tests!(sort);
