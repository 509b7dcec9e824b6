//! How many rounds a point gets, and who takes part in them.
//!
//! Rounds go on until the ranking that will be printed is settled, and any comparison with an earlier
//! build too. Leaving is not final: whoever's place comes open again makes up the rounds that it missed.

use protocol::Stop;
use results::{Purpose, Rounds};
use statistics::{FLOOR, LOOKS, ROUGH, Ratio, Rule, Series, Standing, pairs, standings};

use super::Variety;
use super::lane::{self, Lane, Taken};
use super::round::TURN_NS;
use super::{Meter, TimedPoint};

/// Everybody has so many rounds, whatever they take.
const FEWEST_ROUNDS: usize = 5;

/// A slow path that has not been met can only make a mean greater. So nobody is left unbeaten, or passes
/// a gate, before it has had this part of its time, and twice that unless it has met so many inputs.
const DUE_PART: u32 = 25;
const DUE_INPUTS: u64 = 3_000;

/// Rounds end early if all that more can tell is a tie from a gap under this factor: after twice the
/// fewest if it looks like a tie, and otherwise after thrice.
const SMALL_GAP: f64 = 1.05;

impl Meter<'_> {
    /// A lane for each of the point's contenders, in their order, and then those of any baseline.
    pub(super) fn rounds(&mut self, point: &TimedPoint) -> Result<Vec<Lane>, Stop> {
        let mut lanes = Vec::from_iter(point.timed.iter().map(|&it| Lane::new(point, it, None)));
        lanes.extend(self.lanes_of_baselines(point)?);
        (lanes.iter_mut()).try_for_each(|lane| self.find_pace(point, lane))?;
        let mut lengths = Vec::new();
        loop {
            lanes.retain(|it| !it.is_lost);
            let open = self.open_lanes(point, &lanes);
            let Some(next) = open.iter().map(|&it| lanes[it].rounds.len()).min() else {
                return Ok(lanes);
            };
            let open = (lanes.iter_mut().enumerate()).filter(|(it, _)| open.contains(it));
            let mut open = Vec::from_iter(open.map(|it| it.1));
            let odd = odd_round(&open, next);
            open.retain(|it| odd.is_some() || it.rounds.len() == next);
            let number = odd.unwrap_or(next);
            if number == lengths.len() {
                lengths.push(next_length(point, &lengths, open.len()));
            }
            let taken = self.round(point, &mut open, (number, lengths[number]))?;
            if odd.is_some() {
                retake(&mut open, number, taken);
                continue;
            }
            for (lane, taken) in open.into_iter().zip(taken) {
                lane.pace = taken.paces[1];
                lane.rounds.push(taken);
            }
        }
    }

    /// The places of those that need another round.
    fn open_lanes(&self, point: &TimedPoint, lanes: &[Lane]) -> Vec<usize> {
        if lanes.iter().any(|it| it.rounds.len() < FEWEST_ROUNDS) {
            return (0..lanes.len()).collect();
        }
        // Near a crossover no number of rounds settles anything, and the estimates place it.
        let is_declared = self.own.points[point.index].purpose == Purpose::Declared;
        let times = lane::times(point, lanes);
        let all = times.iter().map(|it| Series::of(it).ns());
        let is_near = all.clone().fold(0.0, f64::max) < all.fold(f64::MAX, f64::min) * ROUGH;
        let look = Look {
            point,
            lanes,
            times,
            most: FEWEST_ROUNDS * if is_declared || !is_near { 24 } else { 2 },
        };
        let mut open = look.open_in_ranking();
        if let Some(rule) = self.own.rule {
            open.extend(look.open_in_gate(rule, self.pairs(lanes)));
        }
        open.retain(|&it| look.can_go_on(it));
        open
    }

    /// The places of each earlier build's lane, and of today's for the same contender.
    fn pairs(&self, lanes: &[Lane]) -> Vec<[usize; 2]> {
        let pair = |(place, lane): (usize, &Lane)| {
            let original = self.problem.original(lane.timed.contender);
            let today = lanes.iter().position(|it| it.timed.contender == original)?;
            (today != place).then_some([place, today])
        };
        lanes.iter().enumerate().filter_map(pair).collect()
    }
}

fn due_turns(point: &TimedPoint) -> usize {
    ((point.time_each() / DUE_PART).as_nanos() as f64 / TURN_NS) as usize
}

/// The turns of the round after these. Each differs from the last, so that what a contender does once
/// in many calls comes at another place in each. One that is left alone takes its due in one long run.
fn next_length(point: &TimedPoint, lengths: &[usize], lanes: usize) -> usize {
    let (due, last) = (due_turns(point), lengths.last().copied().unwrap_or(1));
    match lengths.len() {
        ..FEWEST_ROUNDS => last + 1,
        _ if lanes == 1 => due.max(last + 1),
        // Processes differ by more than long rounds would gain, so many short ones tell the most.
        _ if (due / 4..due / 2).contains(&last) => last - due / 6,
        _ => last + due.div_ceil(30).max(1),
    }
}

/// An odd process, or a neighbour on the core, slows some code throughout a round. This is the round that
/// looks most like that, if any does. Where a few rounds settle nothing, more and slighter ones are taken again.
fn odd_round(lanes: &[&mut Lane], rounds: usize) -> Option<usize> {
    let (least, most) = match rounds / FEWEST_ROUNDS {
        ..3 => (ROUGH.sqrt(), rounds / 4),
        _ => (FLOOR, rounds),
    };
    let retakes = |lane: &&mut Lane| lane.rounds.iter().map(|it| it.retakes).sum::<usize>();
    let has_room =
        rounds >= FEWEST_ROUNDS && lanes.len() > 1 && lanes.iter().map(retakes).min()? < most;
    let quiet = Vec::from_iter(lanes.iter().filter(|_| has_room).map(|it| it.quiet_ns()));
    let open = (0..rounds).filter(|&it| lanes.iter().any(|lane| !lane.rounds[it].is_confirmed));
    let of = |number| {
        (
            number,
            slowness(&quiet, lanes.iter().map(|it| &it.rounds[number])),
        )
    };
    let (number, by) = open.map(of).max_by(|a, b| a.1.total_cmp(&b.1))?;
    (by > least).then_some(number)
}

/// By what factor the lane that suffered most in a round was slower than in its `quiet` ones.
fn slowness<'a>(quiet: &[f64], round: impl Iterator<Item = &'a Taken>) -> f64 {
    (round.zip(quiet)).fold(0.0, |most, (it, quiet)| {
        most.max(it.unexplained_ns() / quiet)
    })
}

/// A round that has come out the same `again` is not taken a third time.
fn retake(lanes: &mut [&mut Lane], number: usize, again: Vec<Taken>) {
    let quiet = Vec::from_iter(lanes.iter().map(|it| it.quiet_ns()));
    let before = slowness(&quiet, lanes.iter().map(|it| &it.rounds[number]));
    let change = slowness(&quiet, again.iter()) / before;
    for (lane, taken) in lanes.iter_mut().zip(again) {
        lane.rounds[number].is_confirmed = change.max(change.recip()) < FLOOR;
        lane.rounds[number].keep_the_quicker(taken);
    }
}

/// The lanes of a point, between two rounds.
struct Look<'a> {
    point: &'a TimedPoint,
    lanes: &'a [Lane],
    times: Vec<Rounds>,
    /// The rounds that a lane may have.
    most: usize,
}

impl Look<'_> {
    fn series(&self, lane: usize) -> Series<'_> {
        Series::of(&self.times[lane])
    }

    fn can_go_on(&self, lane: usize) -> bool {
        self.lanes[lane].spent < self.point.time_each() && self.lanes[lane].rounds.len() < self.most
    }

    fn is_owed_more(&self, lane: usize) -> bool {
        let (total, due) = (self.lanes[lane].total(), self.point.time_each() / DUE_PART);
        let has_few = matches!(self.point.variety, Variety::Endless) && total.inputs < DUE_INPUTS;
        self.can_go_on(lane) && total.took < due * (1 + u32::from(has_few))
    }

    /// The rounds that both of two lanes have.
    fn shared(&self, [a, b]: [usize; 2]) -> usize {
        self.lanes[a].rounds.len().min(self.lanes[b].rounds.len())
    }

    /// Whether more rounds can narrow the interval between two lanes. Only those that both have count.
    fn can_narrow(&self, pair: [usize; 2]) -> bool {
        (pair.iter())
            .all(|&it| self.can_go_on(it) || self.lanes[it].rounds.len() > self.shared(pair))
    }

    fn open_in_ranking(&self) -> Vec<usize> {
        let count = self.point.timed.len();
        let timings = standings(&Vec::from_iter((0..count).map(|it| self.series(it))));
        let best = timings.iter().position(|it| it.standing == Standing::Best);
        let best = best.expect("somebody is timed");
        let is_unsettled = |it: usize| {
            let [own, its] = [it, best].map(|it| self.series(it));
            let is_rough = (Ratio::of(own, its, 1).interval).is_none_or(|[a, b]| b > a * ROUGH);
            // No number of rounds mends the clock's own error, so that is left out.
            let ratio = Ratio::of(own, its, pairs(count) * usize::from(LOOKS));
            let looks_like_a_gap = ratio.estimate.max(ratio.estimate.recip()) > FLOOR;
            let is_small = self.shared([it, best]) / FEWEST_ROUNDS
                > 1 + usize::from(looks_like_a_gap)
                && (ratio.interval).is_some_and(|[low, high]| high.max(low.recip()) < SMALL_GAP);
            let may_tell = (ratio.order().is_none() && !is_small)
                || (self.times[best].gains && own.first().ns() > its.first().ns() * SMALL_GAP);
            is_rough || (timings[it].standing == Standing::Undecided && may_tell)
        };
        let is_unbeaten = |&it: &usize| timings[it].standing != Standing::Slower;
        let is_open = |&it: &usize| {
            (is_unbeaten(&it) && self.is_owed_more(it))
                || (it != best && is_unsettled(it) && self.can_narrow([it, best]))
        };
        let mut open = Vec::from_iter((0..count).filter(is_open));
        if !open.is_empty() {
            // Any of these may yet have to be told from whoever ends as the best, and so keeps in step.
            open.extend((0..count).filter(|&it| timings[it].ratio.estimate < ROUGH));
        } else if (0..count).filter(is_unbeaten).count() == 1 {
            // A winner has to show what it does after many calls in one process.
            let last = self.lanes[best].rounds.last().map_or(0, |it| it.length);
            open.extend((last < due_turns(self.point)).then_some(best));
        }
        open
    }

    fn open_in_gate(&self, rule: Rule, mut pairs: Vec<[usize; 2]>) -> Vec<usize> {
        let straddles = |ratio| rule.straddles(ratio);
        pairs.retain(|&pair| {
            let (calls, setups) = rule.ratios(pair.map(|it| self.series(it)));
            // Whether it is the same or only nearly so fails nothing, and gets a few more rounds only.
            let is_nameless = calls.order().is_none() && self.shared(pair) < 3 * FEWEST_ROUNDS;
            let is_owed_more = pair.iter().any(|&it| self.is_owed_more(it));
            let is_doubtful = straddles(calls) || setups.is_some_and(straddles);
            self.can_narrow(pair) && (is_owed_more || is_nameless || is_doubtful)
        });
        pairs.concat()
    }
}
