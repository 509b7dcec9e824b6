//! Whatever the problems list, against the reference and against known answers.

use bakeoff::internal::{Role, call, contenders};
use bakeoff_impls::hilbert::problem::{
    Batch, hilbert, hilbert_64, hilbert_encode, hilbert_encode_64,
};
use bakeoff_impls::hilbert::text::{answer, parse};

bakeoff::tests!(hilbert, hilbert_encode, hilbert_64, hilbert_encode_64);

#[test]
fn every_contender_gives_the_known_answers() {
    let problem = hilbert_64();
    let mut listings = contenders(&problem);
    listings.retain(|listing| listing.role != Role::KnownWrong);
    for (input, expected) in crate::cases::read(include_str!("../cases/hilbert.jsonl")) {
        let (curve, step) = parse(&input).unwrap();
        for listing in &listings {
            // Enough copies to fill a block of every kernel.
            let cells = call(&problem, &listing.name, Batch::new(curve, vec![step; 129]));
            for cell in cells.unwrap().unwrap() {
                assert_eq!(answer(cell), expected, "{} on {input:?}", listing.name);
            }
        }
    }
}

#[cfg(target_arch = "x86_64")]
#[test]
fn the_avx2_kernel_is_a_contender_wherever_it_can_run() {
    let contenders = contenders(&hilbert());
    let is_listed = |name| contenders.iter().any(|listing| listing.name == name);
    assert_eq!(is_listed("simd-avx2"), is_x86_feature_detected!("avx2"));
    // Without AVX-512, plain `hakmem` is already its rival.
    assert!(!is_listed("hakmem-avx2") || is_x86_feature_detected!("avx512f"));
}
