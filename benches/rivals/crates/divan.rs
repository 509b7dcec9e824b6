mod sorts;

use divan::Bencher;

fn run(bencher: Bencher, size: usize, sort: fn(&mut Vec<u32>)) {
    let input = sorts::random(size);
    bencher.with_inputs(|| input.clone()).bench_refs(sort);
}

#[divan::bench(args = sorts::SIZES)]
fn stable(bencher: Bencher, size: usize) {
    run(bencher, size, sorts::stable);
}

#[divan::bench(args = sorts::SIZES)]
fn unstable(bencher: Bencher, size: usize) {
    run(bencher, size, sorts::unstable);
}

#[divan::bench(args = sorts::SIZES)]
fn heap(bencher: Bencher, size: usize) {
    run(bencher, size, sorts::heap);
}

fn main() {
    divan::main();
}
