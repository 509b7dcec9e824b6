//! Each source of cases, catching a planted bug by itself.

use bakeoff::Problem;
use bakeoff::internal::Settings;
use proptest::prelude::any;
use results::Verdict;
use wording::Account;

use crate::fixtures::{
    TRIGGER, assert_says, check, checks, contender, failure, is_trigger, lengths, settings,
};

fn planted(problem: Problem<Vec<u8>, usize>) -> Problem<Vec<u8>, usize> {
    problem
        .sizes([64])
        .reference("len", Vec::len)
        .contender("wrong", |list| list.len() + usize::from(is_trigger(list)))
}

#[test]
fn a_proptest_strategy_finds_a_bug_and_shrinks_it() {
    let checked = check(|| {
        planted(
            Problem::new("p")
                .from_strategy("theirs", |n| proptest::collection::vec(any::<u8>(), 0..=n)),
        )
    });
    let case = &failure(&checked, "wrong", Verdict::WrongAnswer).case;
    let mut input: Vec<u8> = serde_json::from_str(&case.input).unwrap();
    input.sort_unstable();
    assert_eq!(
        (case.found_by.as_str(), input),
        ("proptest", vec![0, 0, 200])
    );
}

#[test]
fn a_quickcheck_arbitrary_finds_a_bug_and_shrinks_it() {
    let checked = check(|| planted(Problem::new("p").from_quickcheck("theirs")));
    let case = &failure(&checked, "wrong", Verdict::WrongAnswer).case;
    let mut input: Vec<u8> = serde_json::from_str(&case.input).unwrap();
    input.sort_unstable();
    assert_eq!(
        (case.found_by.as_str(), input),
        ("quickcheck", vec![0, 0, 200])
    );
}

#[test]
fn a_case_that_a_shape_drew_is_credited_to_no_library() {
    let check =
        checks(|_| planted(Problem::new("p").shape("bytes", |d, n| d.vec(n, |d| d.any::<u8>()))));
    for seed in 0..8 {
        let checked = check(0, Settings { seed, ..settings() });
        let case = &failure(&checked, "wrong", Verdict::WrongAnswer).case;
        assert_eq!((&*case.input, &*case.found_by), (TRIGGER, "random search"));
    }
}

#[test]
fn counting_tries_every_small_case_and_says_how_far_it_got() {
    let check = checks(|is_planted| {
        let needle = move |text: &String| is_planted == 1 && text == "bcabc";
        Problem::new("p")
            .shape("abc", |d, n| d.string(n, "abc"))
            .sizes([5])
            .reference("no", |_| false)
            .contender("needle", needle)
    });
    let clean = check(0, settings());
    assert_eq!(clean.exhaustive[0].up_to, 5);
    // The counted ones, 60 in no order of size, one from each of the 4 bands, 6 of the largest size and 2 in a leap.
    assert_eq!(clean.cases, 1 + 3 + 9 + 27 + 81 + 243 + 60 + 4 + 6 + 2);
    let planted = check(1, settings());
    assert_eq!(
        failure(&planted, "needle", Verdict::WrongAnswer)
            .case
            .found_by,
        "exhaustive search"
    );
}

#[test]
fn counting_knows_permutations_and_dependent_choices() {
    let check = checks(|which| {
        let shape = move |d: &mut bakeoff::Draw, n: usize| match which {
            0 => d.distinct(n, 0..n),
            1 => {
                let mut items: Vec<_> = (0..n).collect();
                d.shuffle(&mut items);
                items
            }
            _ => {
                let most = d.int(0..=n);
                vec![most, d.int(0..=most)]
            }
        };
        Problem::new("p")
            .shape("s", shape)
            .min_size(4)
            .sizes([4])
            .reference("a", Vec::len)
            .contender("b", Vec::len)
    });
    assert_eq!(
        [0, 1, 2].map(|which| check(which, settings()).cases),
        [24, 24, 15]
    );
}

#[test]
fn it_says_where_the_search_ended_if_larger_sizes_are_measured() {
    let checked = check(|| lengths().contender("right", Vec::len).check_up_to(20));
    assert!(checked.coverage("p").contains("went up to size 20."));
}

#[test]
fn a_sum_that_overflows_is_shrunk_to_the_fewest_elements() {
    let checked = check(|| {
        let sum = |list: &Vec<u8>| list.iter().map(|&byte| u32::from(byte)).sum::<u32>();
        let shape = |d: &mut bakeoff::Draw, n| d.vec(n, |d| d.any::<u8>());
        Problem::new("p")
            .shape("bytes", shape)
            .reference("wide", sum)
            .contender("narrow", move |list| sum(list) % 65_536)
    });
    let input = &failure(&checked, "narrow", Verdict::WrongAnswer).case.input;
    assert_eq!(*input, format!("{:?}", [vec![1], vec![255; 257]].concat()));
}

#[test]
fn a_fixed_input_is_checked() {
    let checked = check(|| planted(Problem::new("p").input("file", 4, || vec![1, 2, 3, 255])));
    assert_says(&checked, &["input: [1, 2, 3, 255]", "a fixed input"]);
}

#[test]
fn a_seed_repeats_its_work_and_the_number_of_cases_scales_it() {
    let check = checks(|_| {
        let rare = |list: &Vec<u8>| list.len() + usize::from(list.len() > 99 && list[7] == 77);
        lengths()
            .contender("right", Vec::len)
            .contender("rare", rare)
    });
    let run = |seed, cases| {
        check(
            0,
            Settings {
                seed,
                cases: Some(cases),
                ..settings()
            },
        )
    };
    assert_eq!(run(5, 4_000), run(5, 4_000));
    let compared = |cases| contender(&run(5, cases), "right").cases_compared;
    assert!((3_000..5_000).contains(&compared(4_000)));
    assert!((300..500).contains(&compared(400)));
}

#[test]
fn a_matrix_is_left_off_before_it_outgrows_memory() {
    let check = checks(|_| {
        let matrix = |d: &mut bakeoff::Draw, n| d.vec(n, |d| d.vec(n, |d| d.bool()));
        Problem::new("p")
            .shape("square", matrix)
            .min_size(1_000)
            .sizes([4_096])
            .reference("a", Vec::len)
            .contender("b", Vec::len)
    });
    let checked = check(
        0,
        Settings {
            cases: Some(1),
            ..settings()
        },
    );
    assert!(
        checked.passed() && checked.notes[0].contains("below size 1024"),
        "{checked:#?}"
    );
}
