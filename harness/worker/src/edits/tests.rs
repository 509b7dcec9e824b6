use std::fmt::Debug;

use protocol::search::Vocabulary;
use protocol::{Case, Random, Recipe};

use super::{Comparison, Editor};
use crate::{AnyProblem, Draw, Problem};

/// The inputs that 2,000 edits make of the one with these `values`.
fn edits_of<I: Clone + Debug + 'static>(
    shape: fn(&mut Draw, usize) -> I,
    (size, values): (usize, &[i128]),
    comparisons: &[Comparison],
) -> Vec<I> {
    let problem = AnyProblem::from(Problem::<I, ()>::new("p").shape("s", shape));
    let generator = &problem.generators[0];
    let case = Case::new(0, size, Recipe::Tape(values.to_vec()));
    let (_, parent) = generator.drawn(&case).unwrap();
    let mut editor = Editor {
        random: &mut Random::new(1),
        generator,
        sizes: 0..=40,
        vocabulary: &Vocabulary {
            words: vec![b"cab".to_vec()],
            ..Vocabulary::default()
        },
        donors: std::slice::from_ref(&parent),
    };
    let edit = |seed| {
        let draft = editor.edit(&parent, comparisons);
        assert!(draft.size <= 40);
        generator.drafted(draft, seed).unwrap().0.into_inner()
    };
    (0..2_000).map(edit).collect()
}

fn integers(bytes: u8, sides: [u64; 2]) -> [Comparison; 1] {
    [Comparison::Integers {
        bytes,
        sides,
        has_constant: true,
    }]
}

#[test]
fn a_number_becomes_the_one_that_it_was_compared_with() {
    let all = edits_of(
        |d, _| d.any::<(u8, i32)>(),
        (0, &[3, -77]),
        &integers(4, [-77_i32 as u32 as u64, 0xdead_beef]),
    );
    assert!(all.contains(&(3, 0xdead_beef_u32 as i32)));
}

#[test]
fn so_do_bytes_that_were_read_as_a_number_in_either_order() {
    for sides in [[0x0102, 0xcafe], [0x0201, 0xfeca]] {
        let all = edits_of(
            |d, n| d.vec(n, Draw::any::<u8>),
            (4, &[9, 1, 2, 9]),
            &integers(2, sides),
        );
        assert!(all.contains(&vec![9, 0xca, 0xfe, 9]));
    }
}

#[test]
fn so_do_its_digits_and_its_groups_of_bits() {
    let bytes = |d: &mut Draw, n| d.vec(n, Draw::any::<u8>);
    let all = edits_of(
        bytes,
        (3, &b"x42".map(i128::from)),
        &integers(4, [42, 65_537]),
    );
    assert!(all.contains(&b"x65537".to_vec()));
    let all = edits_of(
        bytes,
        (3, &[0x81, 0x82, 3]),
        &integers(4, [0xc101, 1_234_567]),
    );
    assert!(all.contains(&vec![0x87, 0xad, 0x4b]));
}

#[test]
fn a_sum_is_met_by_one_of_its_terms() {
    let all = edits_of(
        |d, n| d.vec(n, Draw::any::<u32>),
        (2, &[100, 200]),
        &integers(4, [300, 987_654]),
    );
    assert!(all.contains(&vec![987_454, 200]));
}

#[test]
fn a_text_takes_a_compared_one_and_the_code_s_words_and_keeps_to_its_alphabet() {
    let compared = ["aaaa", "dcba", "aa", "zz"].map(|it| it.as_bytes().to_vec());
    let comparisons = Vec::from_iter(
        compared
            .chunks(2)
            .map(|it| Comparison::Bytes([it[0].clone(), it[1].clone()])),
    );
    let all = edits_of(
        |d, n| d.string(n, "abcd"),
        (5, &[1, 0, 0, 0, 0]),
        &comparisons,
    );
    assert!(all.contains(&"bdcba".to_owned()) && all.contains(&"baaaacab".to_owned()));
    assert!(
        all.iter()
            .all(|it| it.chars().all(|it| "abcd".contains(it)))
    );
}

#[test]
fn a_list_takes_a_compared_length_and_what_follows_it_stays() {
    let shape = |d: &mut Draw, n| {
        (
            d.vec(n, Draw::any::<u8>),
            d.vec(n, Draw::any::<u8>),
            d.any::<u64>(),
        )
    };
    let all = edits_of(shape, (2, &[11, 12, 21, 22, 777]), &integers(8, [2, 33]));
    let repeated = |pair: [u8; 2]| pair.repeat(17)[..33].to_vec();
    assert!(all.contains(&(repeated([11, 12]), repeated([21, 22]), 777)));
    assert!(all.iter().filter(|it| it.2 == 777).count() > all.len() / 2);
}

#[test]
fn most_new_characters_are_ascii_and_some_are_not() {
    let values = [[100].as_slice(), &[97; 100]].concat();
    let all = edits_of(|d, _| d.vec(0..=200, Draw::any::<char>), (0, &values), &[]);
    let new = Vec::from_iter(all.into_iter().flatten().filter(|&it| it != 'a'));
    let others = new.iter().filter(|it| !it.is_ascii()).count();
    assert!(
        (new.len() / 20..new.len() / 3).contains(&others),
        "{others} of {}",
        new.len()
    );
}
