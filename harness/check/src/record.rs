//! Writing a failure or a fault down, with what it takes to replay it.

use protocol::{Case, Party, Recipe, Source, Stop, text};
use results::{CaseReport, FailureReport, Verdict};

use super::counterexample::Counterexample;
use super::minimize::{MOST_SINGLED_OUT, Minimizer};
use super::token::ReplayToken;
use super::{Check, Origin, queries, saved};

/// In a replay command, a longer token gives way to that of the case as it was found, which is a seed.
const LONGEST_TOKEN: usize = 4_000;

impl Check {
    pub(super) fn record_failure(
        &mut self,
        contender: usize,
        found: &Counterexample,
        mut shrunk: Counterexample,
        origin: &Origin,
    ) -> Result<(), Stop> {
        let is_real = self.problem.is_real(contender);
        // What is saved, and printed as a token.
        let mut kept = shrunk.clone();
        let (time, others) = (self.shrink_time(), self.state.safe_to_call());
        let minimizer = Minimizer::new(&self.problem, &mut *self.runner, &shrunk, time);
        if let Some(shorter) = minimizer.with_shorter_lists(&shrunk, &others)? {
            kept.notes.clone_from(&shorter.notes);
            shrunk = shorter;
        }
        if is_real && !shrunk.is_alone {
            kept.notes
                .splice(..0, self.cause_in_memory(contender, &shrunk)?);
        }
        if let Some(start) = self.start_of_unrepeatable(&shrunk.case)? {
            (kept.case, kept.input) = (start, None);
            kept = kept.with_note("Quickcheck shrinks a `HashMap` or a `HashSet` differently each time, so a smaller input may fail too, and a replay starts from the one that was generated.");
        }
        let is_repeatable = self.fill_in_input(&mut kept)?;
        if !is_repeatable {
            kept = kept.with_note("The shape gives different inputs for the same choices, so this case cannot be replayed. It should take all of its randomness from `Draw`, and no contender should change its input.");
        }
        let mut printed = self.token_with_earlier(&kept, false)?;
        let is_long = |token: &ReplayToken| token.to_string().len() > LONGEST_TOKEN;
        if is_long(&printed)
            && kept.case.earlier.is_empty()
            && found.case.earlier.is_empty()
            && !is_long(&self.token(found))
        {
            let mut found = found.clone();
            self.fill_in_input(&mut found)?;
            printed = self.token(&found);
        }
        let saved = match origin {
            _ if !is_real || !is_repeatable => None,
            Origin::Saved(path) => Some(path.display().to_string()),
            _ => self.save(contender, &mut kept)?,
        };
        (shrunk.input, shrunk.notes) = (shrunk.input.or(kept.input.clone()), kept.notes.clone());
        let is_cut = matches!(shrunk.case.recipe, Recipe::Cut(..));
        let whole = if is_cut { kept } else { shrunk.clone() };
        let case = whole.case.clone();
        let report = self.report(&shrunk, &found.case, &printed, origin);
        let state = &mut self.state.contenders[contender];
        state.counterexample.get_or_insert(whole);
        state.failed_on.push(case.clone());
        // A run that is stopped here still has its failure.
        let explained = is_real
            .then(|| self.explain(contender, &shrunk).ok())
            .flatten();
        let mut failure = self.failure(contender, shrunk, report, saved);
        (failure.1.printed, failure.1.backtrace) = explained.unwrap_or_default();
        let state = &mut self.state.contenders[contender];
        match state.failure {
            None => state.failure = Some(failure),
            Some(_) if !self.state.is_finished => state.other_failures.push(failure),
            Some(_) => {}
        }

        // A reference whose rivals all fail at once is compared on no case. It was still the
        // standard that one fell short of, if it has an answer to that rival's case.
        let (reference, state) = (&self.problem.contenders[0], &mut self.state.contenders[0]);
        if self.problem.is_reference(0)
            && (state.failure.is_none() && state.tally.compared == 0)
            && case.size <= reference.max_size.min(reference.may_run_out_above)
            && queries::output(&mut *self.runner, &case, 0)?.is_some()
        {
            state.tally.compared = 1;
        }
        Ok(())
    }

    /// Saves a failure if there is a folder for that, and gives its path, or a note on why not.
    pub(super) fn save(
        &mut self,
        contender: usize,
        found: &mut Counterexample,
    ) -> Result<Option<String>, Stop> {
        let Some(folder) = self.settings.regressions.clone() else {
            return Ok(None);
        };
        // A replay runs everybody, so one file serves all who fail on its case in one way.
        let verdict = found.failure.verdict;
        let key = (self.token_with_earlier(found, true)?, verdict);
        if let Some((_, path)) = self.state.saved.iter().find(|it| it.0 == key) {
            return Ok(Some(path.clone()));
        }
        let path = saved::save(
            &folder,
            &key.0,
            &self.problem.contenders[contender].name,
            verdict,
        );
        let path = path.map_err(|note| found.notes.push(note));
        let path = path.ok().map(|path| path.display().to_string());
        self.state
            .saved
            .extend(path.clone().map(|path| (key, path)));
        Ok(path)
    }

    /// With `is_lasting`, each case is the choices that it makes, which no later release will draw differently.
    fn token_with_earlier(
        &mut self,
        found: &Counterexample,
        is_lasting: bool,
    ) -> Result<ReplayToken, Stop> {
        let mut all = Vec::new();
        for case in &found.case.earlier {
            let case = self.start_of_unrepeatable(case)?.unwrap_or(case.clone());
            all.push((queries::input(&mut *self.runner, &case)?, case));
        }
        all.push((found.input.clone(), found.case.clone()));
        let mut tokens = Vec::new();
        for (input, mut case) in all {
            if is_lasting
                && self.problem.shapes[case.shape].is_drawn()
                && let Some(tape) = queries::tape(&mut *self.runner, &case)?
            {
                case.recipe = Recipe::Tape(tape.values());
            }
            tokens.push(ReplayToken::new(&self.problem, &case, input.as_ref()));
        }
        let last = tokens.pop().expect("it has been pushed");
        Ok(ReplayToken {
            earlier: tokens,
            ..last
        })
    }

    pub(super) fn record_fault(
        &mut self,
        found: &Counterexample,
        origin: &Origin,
    ) -> Result<(), Stop> {
        let shrunk = self.minimize(found)?.expect("only a contender has limits");
        let message = self.fault_message(&shrunk);
        self.abandon(shrunk, &found.case, message, origin)
    }

    /// Records a fault that was `found` on some case, and leaves off that case's shape.
    pub(super) fn abandon(
        &mut self,
        mut shrunk: Counterexample,
        found: &Case,
        message: String,
        origin: &Origin,
    ) -> Result<(), Stop> {
        if shrunk.failure.party != Party::Generator {
            self.fill_in_input(&mut shrunk)?;
        }
        let case = self.report(&shrunk, found, &self.token(&shrunk), origin);
        (self.state).fault_of(shrunk.failure.party, message, Some(case));
        self.state.abandoned.push(found.shape);
        Ok(())
    }

    /// Records what the run was stopped from looking into.
    pub(super) fn record_interrupted(&mut self, found: Counterexample, origin: &Origin) {
        let Party::Contender(contender) = found.failure.party else {
            return self.record_as_found(found, origin);
        };
        let (verdict, contender) = (found.failure.verdict, &self.problem.contenders[contender]);
        // It takes more calls to tell slow from stuck.
        if verdict != Verdict::Timeout && !contender.may_run_out(verdict, found.case.size) {
            let note = "The run was stopped before this case was confirmed, shrunk or saved.";
            self.record_as_found(found.with_note(note), origin);
        }
    }

    /// It asks the runner nothing, and saves nothing.
    pub(super) fn record_as_found(&mut self, found: Counterexample, origin: &Origin) {
        let case = self.report(&found, &found.case, &self.token(&found), origin);
        match found.failure.party {
            Party::Contender(contender) => {
                let failed_on = found.case.clone();
                let failure = self.failure(contender, found, case, None);
                let state = &mut self.state.contenders[contender];
                state.failure.get_or_insert(failure);
                state.failed_on.push(failed_on);
            }
            party => (self.state).fault_of(party, self.fault_message(&found), Some(case)),
        }
    }

    fn failure(
        &self,
        contender: usize,
        found: Counterexample,
        case: CaseReport,
        saved: Option<String>,
    ) -> (Verdict, FailureReport) {
        // Texts show where two lists part only under `==`. A list that becomes a list has no steps.
        let has_steps = self.problem.compares_exactly() && !self.problem.compares_inputs;
        let mut found = if has_steps {
            found.narrowed_to_its_step()
        } else {
            found
        };
        if found.standard == Some(contender) && self.problem.contenders[contender].has_setup {
            found = found.with_note(
                "Both are its own, from two calls with one state, so that state went stale.",
            );
        }
        let standard = found.standard.filter(|&it| it != contender);
        let is_change = standard.is_some() && standard == self.problem.twin(contender);
        if is_change && !self.problem.allows.is_empty() {
            found = found.with_note("If this change is meant, say so with `allow_change`. An `allow` is asked only about two outputs, of a type that serde can write and read.");
        }
        let texts = [
            ("the input", Some(&case.input)),
            ("the expected output", found.expected.as_ref()),
            ("the output", Some(&found.failure.detail)),
        ];
        let spelled = texts.into_iter().filter_map(|(what, text)| {
            Some(format!(
                "As text, {what} is {}",
                super::as_text::spelled(text?)?
            ))
        });
        found.notes.extend(Vec::from_iter(spelled));
        let report = FailureReport {
            case,
            is_change,
            expected: found.expected,
            expected_by: standard.map(|it| self.problem.contenders[it].name.clone()),
            got: found.failure.detail,
            notes: found.notes,
            saved,
            printed: Vec::new(),
            backtrace: None,
        };
        (found.failure.verdict, report)
    }

    /// `party` as the subject of a sentence, such as "… panicked".
    pub(super) fn subject(&self, party: Party) -> String {
        let name = |index: usize| &self.problem.contenders[index].name;
        match party {
            Party::Harness => "the worker, outside any call,".to_owned(),
            Party::Runner => "no comparison is possible:".to_owned(),
            Party::Generator => "the generator".to_owned(),
            Party::Checker(_) => "the checker".to_owned(),
            Party::Comparison if !self.problem.allows.is_empty() => {
                "the comparison of outputs, or an `allow`,".to_owned()
            }
            Party::Comparison => "the comparison of outputs".to_owned(),
            Party::Describer => "a `Debug`, `cost`, `throughput` or `picture` function".to_owned(),
            Party::Condition(index) => format!("the `accepts` condition of `{}`", name(index)),
            Party::Contender(index) | Party::InputChanger(index) => format!("`{}`", name(index)),
        }
    }

    fn fault_message(&self, found: &Counterexample) -> String {
        let (failure, case) = (&found.failure, &found.case);
        let mut subject = self.subject(failure.party);
        if failure.party == Party::Generator {
            let shape = &self.problem.shapes[case.shape].name;
            subject = match self.problem.shapes[case.shape].file() {
                Some(_) => match &case.recipe {
                    Recipe::Content(bytes) => {
                        let bytes = text::brief(&bytes.escape_ascii().to_string());
                        format!("the parser of `{shape}`, on the bytes \"{bytes}\",")
                    }
                    _ => format!("the parser, on `{shape}`,"),
                },
                None if self.problem.has_flags => format!("{subject}, at size {},", case.size),
                None => format!("{subject} of shape `{shape}`, at size {},", case.size),
            };
        }
        let advice = match (failure.party, failure.verdict) {
            (Party::Generator, _) if self.problem.shapes[case.shape].file().is_some() => {
                "A parser should give `None` for bytes that it cannot take."
            }
            (Party::Generator, _)
                if self.problem.has_flags && case.size > self.problem.min_size =>
            {
                "If that size is too large for it, set `--max-size`."
            }
            (Party::Generator, _) if self.problem.has_flags => {
                "If that size is too small for it, set `--min-size`."
            }
            (Party::Comparison, _) if self.problem.has_flags => "",
            (Party::Generator, verdict) if verdict.ran_out() => {
                "If that size is too large for it, set `sizes` or `check_up_to`."
            }
            (Party::Generator, Verdict::WrongAnswer) => {
                "Contenders share each input. Give that one a deep copy, in `prepare`."
            }
            (Party::Generator, _) if case.size <= 1 => {
                "If that size is too small for it, set `min_size`."
            }
            (Party::InputChanger(_), _) => {
                "Contenders share each input. Give this one a deep copy, in `prepare`."
            }
            (Party::Comparison, Verdict::WrongAnswer) => {
                "`==` does that to NaN. `tolerance(0.0, 0.0)` is exact, and lets NaN match NaN."
            }
            (Party::Checker(index), _) => &format!(
                "It was judging the output of {}.",
                self.subject(Party::Contender(index))
            ),
            (Party::Harness, _) => {
                "A contender may have corrupted memory, or left a thread running."
            }
            _ => "",
        };
        let first = format!("{subject} {}.", failure.detail.trim_end_matches('.'));
        let sentences = [&[first][..], &found.notes, &[advice.to_owned()]].concat();
        sentences.join(" ").trim_end().to_owned()
    }

    /// Gives it its input if a crash lost that, and says whether the case gives that input again.
    pub(super) fn fill_in_input(&mut self, found: &mut Counterexample) -> Result<bool, Stop> {
        let again = queries::input(&mut *self.runner, &found.case)?;
        let both = found.input.as_ref().zip(again.as_ref());
        let is_repeatable = both.is_none_or(|(a, b)| a.fingerprint == b.fingerprint);
        found.input = found.input.take().or(again);
        Ok(is_repeatable)
    }

    /// It asks the runner nothing, so its earlier cases have no fingerprints.
    fn token(&self, found: &Counterexample) -> ReplayToken {
        let earlier = found.case.earlier.iter();
        ReplayToken {
            earlier: earlier
                .map(|it| ReplayToken::new(&self.problem, it, None))
                .collect(),
            ..ReplayToken::new(&self.problem, &found.case, found.input.as_ref())
        }
    }

    fn report(
        &self,
        shrunk: &Counterexample,
        found: &Case,
        token: &ReplayToken,
        origin: &Origin,
    ) -> CaseReport {
        let shape = &self.problem.shapes[found.shape];
        let found_by = match (origin, &shape.source, &found.recipe) {
            (Origin::Saved(_), ..) => "a saved failure",
            (Origin::Replayed, ..) => "BAKEOFF_REPLAY",
            (_, Source::Fixed { .. }, _) => "a fixed input",
            (Origin::Searched, ..) => "the search by coverage",
            (Origin::Fuzzed, ..) | (_, _, Recipe::Bytes(_)) => "libFuzzer",
            (_, _, Recipe::Content(_)) => "mutation",
            (_, Source::File(it), _) if it.corpus.folder.is_none() => "an example",
            (_, Source::File(_), _) | (_, _, Recipe::Spans(_)) => "a file",
            (_, Source::Native { library, .. }, _) => library,
            (_, Source::Seeded, _) => "the generator",
            (_, _, Recipe::Counting(_)) => "exhaustive search",
            (_, _, Recipe::Uniform(_) | Recipe::Tape(_)) if self.state.is_finished => {
                "a measured input"
            }
            // The shape drew these, and the libraries gave it no more than random words.
            _ => "random search",
        };
        let shown =
            |input: Option<&String>| input.map_or("(none could be shown)", |it| it).to_owned();
        let earlier = token.earlier.iter().take(MOST_SINGLED_OUT);
        CaseReport {
            shape: shape.name.clone(),
            size: shrunk.case.size,
            input: shown(shrunk.input.as_ref().map(|it| &it.text)),
            earlier: earlier.map(|it| shown(it.input.as_ref())).collect(),
            found_by: found_by.to_owned(),
            replay: format!("BAKEOFF_REPLAY='{token}' {}", self.settings.replay_command),
        }
    }
}
