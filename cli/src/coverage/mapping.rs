//! What the counters of `-C instrument-coverage` say of the source, by the tables in the executable.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use llvm_profparser::coverage::coverage_mapping::read_object_file;
use llvm_profparser::coverage::{Counter, CounterType, ExprKind, FunctionRecordV3, RegionKind};
use object::{Object, ObjectSection};
use protocol::search::Trace;

/// That of the tables, as LLVM 13 and later write the names of files.
const VERSION: u64 = 7;

/// By file and number, whether each executable line ran.
pub type Lines = BTreeMap<PathBuf, BTreeMap<usize, bool>>;

/// The sum of some traces.
#[derive(Clone, Default)]
pub struct Counts(rustc_hash::FxHashMap<u32, u64>);

impl Counts {
    pub fn add(&mut self, trace: &Trace) {
        (trace.counts.iter())
            .for_each(|&(place, count)| *self.0.entry(place).or_default() += count);
    }

    pub fn of(trace: &Trace) -> Self {
        Self(trace.counts.iter().copied().collect())
    }
}

/// The functions of an executable, by file. A generic one is there once for each of its instances.
#[derive(Default)]
pub struct Mapping(BTreeMap<PathBuf, Vec<Function>>);

#[derive(Clone)]
struct Function {
    record: FunctionRecordV3,
    lines: RangeInclusive<usize>,
    /// The place of its first counter. It has others in each crate that inlines it, and none if nothing calls it.
    firsts: Vec<u32>,
}

/// A line and a column, from the first to the last.
type Span = [(usize, usize); 2];

impl Mapping {
    /// It has only the files that `is_wanted`.
    pub fn read(executable: &Path, is_wanted: impl Fn(&Path) -> bool) -> Result<Self, String> {
        let cannot = |cause: &dyn std::fmt::Display| {
            format!(
                "cannot read the coverage tables of {}: {cause}",
                executable.display()
            )
        };
        let mut tables = read_object_file(executable, VERSION).map_err(|it| cannot(&it))?;
        let firsts = first_counters(&fs::read(executable).map_err(|it| cannot(&it))?)
            .ok_or_else(|| cannot(&"it has no counters"))?;
        let (mut files, mut names) = (BTreeMap::<_, Vec<_>>::new(), HashMap::new());
        for mut record in std::mem::take(&mut tables.cov_fun) {
            let header = record.header.clone();
            let names = (names.entry(header.filenames_ref))
                .or_insert_with(|| tables.get_files_from_id(header.filenames_ref));
            let own = record.regions.first().map(|it| it.file_id);
            record
                .regions
                .retain(|it| it.kind == RegionKind::Code && Some(it.file_id) == own);
            let places = || record.regions.iter().map(|it| &it.loc);
            let ends = places()
                .map(|it| it.line_start)
                .min()
                .zip(places().map(|it| it.line_end).max());
            let file = own
                .and_then(|it| names.get(it))
                .map(|it| builds::normalized(it));
            if let Some((file, (start, end))) = file.filter(|it| is_wanted(it)).zip(ends) {
                let firsts = firsts
                    .get(&[header.name_hash, header.fn_hash])
                    .cloned()
                    .unwrap_or_default();
                files.entry(file).or_default().push(Function {
                    record,
                    lines: start..=end,
                    firsts,
                });
            }
        }
        Ok(Self(files))
    }

    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.0.keys().map(PathBuf::as_path)
    }

    /// The same with only the functions whose lines `are_wanted`.
    pub fn part(&self, are_wanted: impl Fn(&Path, RangeInclusive<usize>) -> bool) -> Self {
        let part = |(file, all): (&PathBuf, &Vec<Function>)| {
            (
                file.clone(),
                all.iter()
                    .filter(|it| are_wanted(file, it.lines.clone()))
                    .cloned()
                    .collect(),
            )
        };
        Self(self.0.iter().map(part).collect())
    }

    /// Shows `visit` each run of lines that ran.
    pub fn each_that_ran(
        &self,
        counts: &Counts,
        mut visit: impl FnMut(&Path, RangeInclusive<usize>),
    ) {
        for (file, functions) in &self.0 {
            for function in functions.iter().filter(|it| it.is_entered(counts)) {
                let ran = function
                    .record
                    .regions
                    .iter()
                    .filter(|it| function.count(it.count, counts) > 0);
                ran.for_each(|it| visit(file, it.loc.line_start..=it.loc.line_end));
            }
        }
    }

    /// The lines of all functions, or only of those that were entered and of the closures in them.
    pub fn lines(&self, counts: &Counts, only_entered: bool) -> Lines {
        let mut all = Lines::new();
        for (file, functions) in &self.0 {
            let entered = Vec::from_iter(
                functions
                    .iter()
                    .filter(|it| it.is_entered(counts))
                    .map(|it| &it.lines),
            );
            let is_inside = |it: &Function| {
                (entered.iter())
                    .any(|outer| outer.contains(it.lines.start()) && outer.contains(it.lines.end()))
            };
            let mut regions = BTreeMap::<Span, bool>::new();
            for function in functions.iter().filter(|it| !only_entered || is_inside(it)) {
                for region in &function.record.regions {
                    let it = &region.loc;
                    let span = [
                        (it.line_start, it.column_start),
                        (it.line_end, it.column_end),
                    ];
                    *regions.entry(span).or_default() |= function.count(region.count, counts) > 0;
                }
            }
            all.extend((!regions.is_empty()).then(|| (file.clone(), lines_of(&regions))));
        }
        all
    }
}

impl Function {
    fn is_entered(&self, counts: &Counts) -> bool {
        self.count(self.record.regions[0].count, counts) > 0
    }

    fn count(&self, counter: Counter, counts: &Counts) -> i64 {
        // An expression may be thousands of sums deep.
        let (mut open, mut total) = (vec![(counter, 1)], 0);
        while let Some((counter, sign)) = open.pop() {
            match counter.kind {
                CounterType::ProfileInstrumentation => {
                    let all = self
                        .firsts
                        .iter()
                        .filter_map(|it| counts.0.get(&(it + counter.id as u32)));
                    total += sign * all.sum::<u64>() as i64;
                }
                CounterType::Expression(kind) => {
                    let terms = &self.record.expressions[counter.id as usize];
                    open.extend([
                        (terms.lhs, sign),
                        (terms.rhs, if kind == ExprKind::Add { sign } else { -sign }),
                    ]);
                }
                _ => {}
            }
        }
        total
    }
}

/// As llvm-cov has it, a line ran if a region that begins in it did, or the innermost one that leads into it.
fn lines_of(regions: &BTreeMap<Span, bool>) -> BTreeMap<usize, bool> {
    let mut lines = BTreeMap::new();
    let mut outermost_first = Vec::from_iter(regions);
    outermost_first.sort_by_key(|([start, end], _)| (start, std::cmp::Reverse(end)));
    for (&[(start, _), (end, _)], &ran) in outermost_first {
        lines.extend((start + 1..=end).map(|it| (it, ran)));
    }
    for (&[(start, _), _], &ran) in regions {
        *lines.entry(start).or_default() |= ran;
    }
    lines
}

/// By the hashes of a function's name and of its code, the place of its first counter.
///
/// Its record begins with those two and the distance to that counter. The rest differs from one
/// LLVM to the next, so every word is taken for a possible beginning.
fn first_counters(executable: &[u8]) -> Option<HashMap<[u64; 2], Vec<u32>>> {
    let file = object::File::parse(executable).ok()?;
    let (records, counters) = (
        file.section_by_name("__llvm_prf_data")?,
        file.section_by_name("__llvm_prf_cnts")?,
    );
    let words = Vec::from_iter(
        records
            .data()
            .ok()?
            .as_chunks()
            .0
            .iter()
            .map(|&it| u64::from_ne_bytes(it)),
    );
    let record = |(address, it): (u64, &[u64])| {
        let offset = address.wrapping_add(it[2]).wrapping_sub(counters.address());
        (offset < counters.size()).then_some(([it[0], it[1]], (offset / 8) as u32))
    };
    let mut all = HashMap::<_, Vec<_>>::new();
    for (hashes, first) in (records.address()..)
        .step_by(8)
        .zip(words.windows(3))
        .filter_map(record)
    {
        all.entry(hashes).or_default().push(first);
    }
    Some(all)
}
