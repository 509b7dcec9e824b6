mod sorts;

use criterion::{BatchSize, BenchmarkId, Criterion, criterion_group, criterion_main};

fn sort(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("sort");
    for size in sorts::SIZES {
        let input = sorts::random(size);
        for (name, sort) in sorts::SORTS {
            group.bench_function(BenchmarkId::new(name, size), |it| {
                it.iter_batched_ref(|| input.clone(), sort, BatchSize::SmallInput);
            });
        }
    }
    group.finish();
}

criterion_group!(all, sort);
criterion_main!(all);
