mod sorts;

use bakeoff::Problem;

fn sort() -> Problem<Vec<u32>, Vec<u32>> {
    Problem::new("sort")
        .shape("random", |d, n| d.vec(n, |d| d.any::<u32>()))
        .sizes(sorts::SIZES)
        .reference_with("stable", |c| c.in_place(sorts::stable))
        .contender_with("unstable", |c| c.in_place(sorts::unstable))
        .contender_with("heap", |c| c.in_place(sorts::heap))
}

bakeoff::main!(sort);
