//! The judge's samples, and counts from independent solutions.

use bakeoff_impls::robot::{self, text};
use serde_json::Value;

use crate::rooms::{DEPTH_FIRST, FRONTIER, clean};

#[test]
fn every_contender_gives_the_known_counts() {
    let cases: Vec<_> = include_str!("../cases/robot.jsonl").lines().collect();
    assert_eq!(cases.len(), 12);
    for case in cases {
        let case: Value = serde_json::from_str(case).unwrap();
        let room = text::parse(case["in"].as_str().unwrap()).unwrap();
        let expected = format!(
            "cleaned={0} reachable={0} moves={1} bumps={2} turns={3}",
            case["cleaned"], case["moves"], case["bumps"], case["turns"]
        );
        for contender in DEPTH_FIRST {
            assert_eq!(text::answer(&room, &clean(&room, contender)), expected);
        }
        let best = clean(&room, |robot| robot::clean_room(robot));
        assert_eq!(best, clean(&room, FRONTIER));
        assert_eq!(best.cleaned(), case["cleaned"]);
    }
}
