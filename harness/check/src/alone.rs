//! Having each contender answer in a process in which no other has run.
//!
//! One that shares a memo table or a buffer with another may only repeat that one's answers. Outputs cannot
//! leave their process, so they are compared by their text, and right ones may print differently. So a
//! contender fails only if, alone, it prints otherwise than the reference or the majority do, and in
//! their company that difference goes away or its own text changes.

use std::rc::Rc;
use std::time::Duration;

use protocol::{Description, Digest, Party, Question, Runner, Stop, Verdict, catch, text};

use crate::counterexample::Counterexample;
use crate::log::inputs_of;
use crate::queries;

/// A contender has this long for all of its cases.
const TIME: Duration = Duration::from_secs(1);

/// A text may change from process to process, as that of a list made from a set does. So each has to
/// come again this many times. After the first of those, only so many disputes are followed up.
const CONFIRMATIONS: usize = 12;
const MOST_DISPUTES: usize = 16;

const NOTE: &str = "It does that in a process in which no other contender has run, and passes beside them. So it shares state with one, such as a memo table or a buffer, that hides the mistake.";

/// The counterexamples on the first of `questions` that has any. Unless it `is_thorough`, it finds out only
/// whether there seems to be one, as shrinking needs.
pub(super) fn find(
    runner: &mut dyn Runner,
    questions: &[Question],
    is_thorough: bool,
) -> Result<Vec<Counterexample>, Stop> {
    let problem = Rc::clone(runner.problem());
    let mut inquiry = Inquiry {
        runner,
        problem: &problem,
        questions,
        alone: Vec::new(),
        has_company: false,
    };
    let failure = match catch(inquiry.disputes(is_thorough))? {
        Ok(disputes) => {
            let first = disputes.iter().filter(|it| it.place == disputes[0].place);
            return first
                .map(|it| inquiry.counterexample(it, is_thorough))
                .collect();
        }
        Err(failure) => failure,
    };
    let place = failure.inputs.start.min(questions.len() - 1);
    // That case has passed. Printing its outputs, or holding two of each, may just take too much.
    let is_its_own = matches!(failure.party, Party::Contender(_)) && !inquiry.has_company;
    if failure.party == Party::Describer || (failure.verdict.ran_out() && !is_its_own) {
        return find(inquiry.runner, &questions[..place], is_thorough);
    }
    let found = Counterexample::new(failure, &questions[place].case).with_expected(false);
    Ok(vec![inquiry.with_its_circumstances(found, place)])
}

/// By question, what a contender's output printed.
type Texts = Vec<Option<Digest>>;

/// On the question at this place, the suspect alone prints otherwise than the standard alone.
struct Dispute {
    place: usize,
    suspect: usize,
    standard: usize,
}

struct Inquiry<'a> {
    runner: &'a mut dyn Runner,
    problem: &'a Description,
    questions: &'a [Question],
    /// By contender.
    alone: Vec<Texts>,
    /// Whether the last process had several contenders.
    has_company: bool,
}

impl Inquiry<'_> {
    /// Those that stand, in the order of their questions.
    fn disputes(&mut self, is_thorough: bool) -> Result<Vec<Dispute>, Stop> {
        for contender in 0..self.problem.contenders.len() {
            let texts = self.ask_alone(contender, self.questions.len(), TIME)?;
            self.alone.push(texts);
        }
        let mut disputes = Vec::new();
        for (place, question) in self.questions.iter().enumerate() {
            disputes.extend((question.contenders.iter()).filter_map(|&it| self.dispute(place, it)));
        }
        let count = |disputes: &[Dispute]| disputes.last().map_or(0, |it| it.place + 1);
        let together = self.ask_together(count(&disputes))?;
        disputes.retain(|it| {
            let (own, its) = (
                text(&together, it.suspect, it.place),
                text(&together, it.standard, it.place),
            );
            let has_changed = !self.are_alike(own, text(&self.alone, it.suspect, it.place));
            own.is_some() && its.is_some() && (has_changed || self.are_alike(own, its))
        });
        for _ in 0..if is_thorough { CONFIRMATIONS } else { 0 } {
            let count = count(&disputes);
            let mut alone = Vec::new();
            for contender in 0..self.alone.len() {
                let is_party = disputes
                    .iter()
                    .any(|it| [it.suspect, it.standard].contains(&contender));
                alone.push(self.ask_alone(
                    contender,
                    count * usize::from(is_party),
                    Duration::MAX,
                )?);
            }
            let again = [
                (&alone, &self.alone.clone()),
                (&self.ask_together(count)?, &together),
            ];
            disputes.retain(|it| {
                let is_steady = |who| {
                    again
                        .iter()
                        .all(|(now, then)| text(now, who, it.place) == text(then, who, it.place))
                };
                is_steady(it.suspect) && is_steady(it.standard)
            });
            disputes.truncate(MOST_DISPUTES.max(self.alone.len()));
        }
        Ok(disputes)
    }

    /// There is one if the reference prints otherwise, or without its answer, as many rivals as print alike.
    fn dispute(&self, place: usize, suspect: usize) -> Option<Dispute> {
        let of = |contender: usize| text(&self.alone, contender, place);
        let voters =
            (0..self.alone.len()).filter(|&it| self.problem.is_real(it) && of(it).is_some());
        let votes = |contender: usize| match self.problem.is_reference(0) && of(0).is_some() {
            true => usize::from(contender == 0),
            false => voters
                .clone()
                .filter(|&it| self.are_alike(of(it), of(contender)))
                .count(),
        };
        let standard = voters
            .clone()
            .rev()
            .filter(|&it| !self.are_alike(of(it), of(suspect)));
        let standard = standard.max_by_key(|&it| votes(it))?;
        (of(suspect).is_some() && votes(standard) >= votes(suspect).max(1)).then_some(Dispute {
            place,
            suspect,
            standard,
        })
    }

    fn are_alike(&self, a: Option<&Digest>, b: Option<&Digest>) -> bool {
        (a.zip(b)).is_some_and(|(a, b)| a.matches(b, self.problem.tolerance))
    }

    /// Its texts for the first `count` questions, or as many as it answers in `time`.
    fn ask_alone(&mut self, contender: usize, count: usize, time: Duration) -> Result<Texts, Stop> {
        let mut questions = self.questions[..count].to_vec();
        (questions.iter_mut()).for_each(|it| it.contenders.retain(|&it| it == contender));
        if questions.iter().all(|it| it.contenders.is_empty()) {
            return Ok(Vec::new());
        }
        self.has_company = false;
        let answers = self.runner.answers_afresh(&questions, time)?;
        Ok(answers
            .into_iter()
            .map(|mut it| it.pop().flatten())
            .collect())
    }

    /// By contender, its texts in one process with the others. Each is called twice, and has no text where
    /// the two differ, as they do if they show an address or a serial number.
    fn ask_together(&mut self, count: usize) -> Result<Vec<Texts>, Stop> {
        let mut questions = self.questions[..count].to_vec();
        (questions.iter_mut()).for_each(|it| it.contenders.extend_from_within(..));
        let mut all = vec![vec![None; count]; self.alone.len()];
        if count > 0 {
            self.has_company = true;
            let answers = self.runner.answers_afresh(&questions, Duration::MAX)?;
            for (place, texts) in answers.iter().enumerate() {
                let (first, second) = texts.split_at(texts.len() / 2);
                for (index, &contender) in self.questions[place].contenders.iter().enumerate() {
                    all[contender][place] = first[index]
                        .clone()
                        .filter(|_| first[index] == second[index]);
                }
            }
        }
        Ok(all)
    }

    fn counterexample(&mut self, it: &Dispute, is_thorough: bool) -> Result<Counterexample, Stop> {
        let Question { case, contenders } = &self.questions[it.place];
        let mut found = Counterexample::against(it.suspect, Verdict::WrongAnswer, "", case);
        found.contenders = match self.problem.is_reference(it.standard) {
            true => vec![it.standard, it.suspect],
            false => contenders.clone(),
        };
        if is_thorough {
            let longest = text::longest(self.problem.limits);
            let mut text = |contender| {
                self.runner.restart();
                queries::output_text(self.runner, case, contender, longest)
                    .map(Option::unwrap_or_default)
            };
            found = found.with_outputs(&text(it.standard)?, &text(it.suspect)?, longest);
            found.standard = Some(it.standard).filter(|&it| !self.problem.is_reference(it));
        }
        self.has_company = false;
        Ok(self.with_its_circumstances(found, it.place))
    }

    fn with_its_circumstances(&self, mut found: Counterexample, place: usize) -> Counterexample {
        found.met = inputs_of(self.questions[..place].iter().map(|it| &it.case));
        found.is_alone = !self.has_company;
        found.notes.extend(found.is_alone.then(|| NOTE.to_owned()));
        found
    }
}

fn text(all: &[Texts], contender: usize, place: usize) -> Option<&Digest> {
    all[contender].get(place)?.as_ref()
}
