//! A filter leaves work out, and blames nobody whom the whole check would pass.

use bakeoff::Problem;
use bakeoff::internal::Settings;
use bakeoff::internal::results::Verdict;

use crate::rig::{assert_agrees, checks, failure, is_trigger, settings};

#[test]
fn those_left_out_still_have_a_vote() {
    let check = checks(|_| {
        let wrong = |list: &Vec<u8>| list.len() + usize::from(is_trigger(list));
        Problem::new("p")
            .shape("bytes", |d, n| d.vec(n, |d| d.any::<u8>()))
            .sizes([64])
            .contender("a", Vec::len)
            .contender("b", Vec::len)
            .contender("c", Vec::len)
            .contender("wrong", wrong)
            .contender("also-wrong", wrong)
    });
    // Alone, in a tie, and in a false majority.
    for wanted in [vec![3], vec![0, 3], vec![0, 3, 4]] {
        let contenders = Some(wanted);
        let checked = check(
            0,
            Settings {
                contenders,
                ..settings()
            },
        );
        assert_agrees(&checked, "a");
        failure(&checked, "wrong", Verdict::WrongAnswer);
        failure(&checked, "also-wrong", Verdict::WrongAnswer);
        assert_eq!(checked.contenders.len(), 3, "{checked:#?}");
    }
}
