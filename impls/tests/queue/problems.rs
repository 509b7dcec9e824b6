//! Whatever the problem lists, against the reference and against known answers.

use bakeoff::internal::{Role, call, contenders};
use bakeoff_impls::queue::problem::queue;
use bakeoff_impls::queue::text::parse;

bakeoff::tests!(queue);

#[test]
fn every_contender_gives_the_known_answers() {
    let problem = queue();
    let mut listings = contenders(&problem);
    listings.retain(|listing| listing.role != Role::KnownWrong);
    for (input, expected) in crate::cases::read(include_str!("../cases/queue.jsonl")) {
        for listing in &listings {
            let count = call(&problem, &listing.name, parse(&input).unwrap());
            assert_eq!(
                count,
                expected.parse().ok().map(Ok),
                "{} on {input:?}",
                listing.name
            );
        }
    }
}
