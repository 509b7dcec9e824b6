//! What does an accurate sum of floats cost?

use accurate::sum::{Kahan, Neumaier, OnlineExactSum};
use accurate::traits::{SumAccumulator, SumWithAccumulator};
use bakeoff::Problem;

fn with<A: SumAccumulator<f64>>(values: &[f64]) -> f64 {
    values.iter().copied().sum_with_accumulator::<A>()
}

/// Eight running sums, which the compiler can keep in vector registers.
fn lanes(values: &[f64]) -> f64 {
    let (rows, rest) = values.as_chunks::<8>();
    let add = |sums: [f64; 8], row: &[f64; 8]| std::array::from_fn(|it| sums[it] + row[it]);
    rows.iter().fold([0.0; 8], add).iter().chain(rest).sum()
}

fn sum() -> Problem<Vec<f64>, f64> {
    Problem::new("sum")
        .describe("The sum of a list of floats. The reference rounds only once.")
        .shape("positive", |d, n| d.vec(n, |d| d.float(0.0..1.0)))
        .sizes([100, 10_000, 1_000_000])
        .size_unit("floats")
        .throughput("floats", Vec::len)
        .reference("exact", |v| with::<OnlineExactSum<f64>>(v))
        .contender("in-order", |v| v.iter().sum())
        .contender("lanes", |v| lanes(v))
        .contender("kahan", |v| with::<Kahan<f64>>(v))
        .contender("neumaier", |v| with::<Neumaier<f64>>(v))
        .tolerance(1e-9, 0.0)
}

bakeoff::main!(sum);
