use bakeoff::Problem;

pub fn sum() -> Problem<Vec<f64>, f64> {
    Problem::new("sum")
        .shape("unit", |d, n| d.vec(n, |d| d.float(-1.0..1.0)))
        .reference("in-order", |v| v.iter().sum())
        .contender("by-blocks", |v| v.chunks(64).map(|block| block.iter().sum::<f64>()).sum())
        .tolerance(1e-9, 1e-9)
}

bakeoff::tests!(sum);
