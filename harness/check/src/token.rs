//! A case as a line of text, which is all it takes to replay it.

use std::fmt;
use std::str::FromStr;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use protocol::{Case, Description, Excerpt, Recipe};

/// The version of a token's layout.
const VERSION: &str = "v1";

/// What stands between a case and the next, where a failure needs several.
const THEN: char = '+';

/// What is escaped in a name, so that a token is safe in a shell's quotes.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');

/// More numbers than this in a recipe is damage.
const MOST_NUMBERS: usize = 1 << 24;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct ReplayToken {
    pub problem: String,
    pub shape: String,
    pub size: usize,
    pub recipe: Recipe,
    /// Of the input that it gave, if it gave one.
    pub fingerprint: Option<u64>,
    /// That input, which the line of text leaves out.
    pub input: Option<String>,
    /// Those of the cases that come before it.
    pub earlier: Vec<Self>,
}

impl ReplayToken {
    pub fn new(problem: &Description, case: &Case, input: Option<&Excerpt>) -> Self {
        Self {
            problem: problem.name.clone(),
            shape: problem.shapes[case.shape].name.clone(),
            size: case.size,
            recipe: case.recipe.clone(),
            fingerprint: input.map(|input| input.fingerprint),
            input: input.map(|input| input.text.clone()),
            earlier: Vec::new(),
        }
    }
}

impl fmt::Display for ReplayToken {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (self.earlier.iter()).try_for_each(|it| write!(f, "{it}{THEN}"))?;
        let [problem, shape] =
            [&self.problem, &self.shape].map(|name| utf8_percent_encode(name, ESCAPED));
        let fingerprint = self.fingerprint.map(write_fingerprint).unwrap_or_default();
        // The fingerprint is last and of fixed width, so that a token that was cut short is refused.
        let (size, recipe) = (self.size, write_recipe(&self.recipe));
        write!(
            f,
            "{VERSION}:{problem}:{shape}:{size}:{recipe}:{fingerprint}"
        )
    }
}

impl FromStr for ReplayToken {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if let Some((earlier, last)) = text.rsplit_once(THEN) {
            let earlier = earlier
                .split(THEN)
                .map(str::parse)
                .collect::<Result<_, _>>()?;
            return Ok(Self {
                earlier,
                ..last.parse()?
            });
        }
        let [version, problem, shape, size, recipe, fingerprint] =
            text.split(':').collect::<Vec<_>>()[..]
        else {
            return Err("it does not have six parts between colons".to_owned());
        };
        if version != VERSION {
            return Err(format!(
                "its version is `{version}`, and this release reads `{VERSION}`"
            ));
        }
        let name = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
        Ok(Self {
            problem: name(problem),
            shape: name(shape),
            size: size
                .parse()
                .map_err(|_| format!("its size, `{size}`, is not a number"))?,
            recipe: read_recipe(recipe)?,
            fingerprint: Some(fingerprint)
                .filter(|text| !text.is_empty())
                .map(read_fingerprint)
                .transpose()?,
            input: None,
            earlier: Vec::new(),
        })
    }
}

pub(super) fn write_fingerprint(fingerprint: u64) -> String {
    format!("{fingerprint:016x}")
}

pub(super) fn read_fingerprint(text: &str) -> Result<u64, String> {
    let fingerprint = u64::from_str_radix(text, 16)
        .ok()
        .filter(|_| text.len() == 16);
    fingerprint.ok_or_else(|| format!("its fingerprint, `{text}`, is not 16 hexadecimal digits"))
}

/// A recipe's kind, then its numbers, with runs as `value*count`: `tape,3,0*12,-1`.
pub fn write_recipe(recipe: &Recipe) -> String {
    let (kind, numbers): (_, Vec<i128>) = match recipe {
        Recipe::Uniform(seed) => ("uniform", vec![(*seed).into()]),
        Recipe::Proptest(seed) => ("proptest", vec![(*seed).into()]),
        Recipe::Quickcheck(seed) => ("quickcheck", vec![(*seed).into()]),
        Recipe::Structured(seed) => ("structured", vec![(*seed).into()]),
        Recipe::Constant(place) => ("constant", vec![(*place).into()]),
        Recipe::Tape(values) => ("tape", values.clone()),
        Recipe::Cut(..) => unreachable!("a case whose lists were cut is only shown"),
        Recipe::Counting(values) => ("counting", values.clone()),
        Recipe::Bytes(bytes) => ("bytes", bytes.iter().map(|&byte| byte.into()).collect()),
        Recipe::Content(bytes) => ("content", bytes.iter().map(|&byte| byte.into()).collect()),
        Recipe::Spans(spans) => (
            "spans",
            spans
                .iter()
                .flat_map(|it| [it.start as i128, it.end as i128])
                .collect(),
        ),
        Recipe::Native(seed, path) => {
            let steps = path.iter().map(|&step| step.into());
            (
                "native",
                [(*seed).into()].into_iter().chain(steps).collect(),
            )
        }
    };
    let runs = numbers.chunk_by(|a, b| a == b).map(|run| match run.len() {
        1 => format!(",{}", run[0]),
        count => format!(",{}*{count}", run[0]),
    });
    kind.to_owned() + &runs.collect::<String>()
}

pub fn read_recipe(text: &str) -> Result<Recipe, String> {
    let mut items = text.split(',').map(str::trim);
    let kind = items.next().unwrap_or_default();
    let mut numbers: Vec<i128> = Vec::new();
    for item in items {
        let (value, count) = item.split_once('*').unwrap_or((item, "1"));
        match (value.parse(), count.parse::<usize>()) {
            (Ok(value), Ok(count)) if count <= MOST_NUMBERS - numbers.len() => {
                numbers.resize(numbers.len() + count, value);
            }
            _ => return Err(format!("`{item}`, in its choices, is not a number")),
        }
    }
    let seed = numbers.first().and_then(|&seed| seed.try_into().ok());
    let recipe = match (kind, &numbers[..]) {
        ("uniform", [_]) => seed.map(Recipe::Uniform),
        ("proptest", [_]) => seed.map(Recipe::Proptest),
        ("quickcheck", [_]) => seed.map(Recipe::Quickcheck),
        ("structured", [_]) => seed.map(Recipe::Structured),
        ("constant", [_]) => seed.map(Recipe::Constant),
        ("tape", _) => Some(Recipe::Tape(numbers)),
        ("counting", _) => Some(Recipe::Counting(numbers)),
        ("bytes", _) => narrow(&numbers).map(Recipe::Bytes),
        ("content", _) => narrow(&numbers).map(Recipe::Content),
        ("spans", _) if numbers.len().is_multiple_of(2) => narrow(&numbers)
            .map(|ends: Vec<usize>| Recipe::Spans(ends.chunks(2).map(|it| it[0]..it[1]).collect())),
        ("native", [_, path @ ..]) => seed.and_then(|it| Some(Recipe::Native(it, narrow(path)?))),
        _ => None,
    };
    recipe.ok_or_else(|| format!("its choices, which begin with `{kind}`, are of no known kind"))
}

fn narrow<T: TryFrom<i128>>(numbers: &[i128]) -> Option<Vec<T>> {
    numbers.iter().map(|&it| it.try_into().ok()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn token(recipe: Recipe) -> ReplayToken {
        ReplayToken {
            problem: "it's a:b".into(),
            shape: "é $x".into(),
            size: 7,
            recipe,
            fingerprint: Some(0xab),
            input: None,
            earlier: Vec::new(),
        }
    }

    #[test]
    fn every_kind_of_recipe_comes_back() {
        let recipes = [
            Recipe::Uniform(u64::MAX),
            Recipe::Proptest(1),
            Recipe::Quickcheck(2),
            Recipe::Structured(3),
            Recipe::Constant(u64::MAX),
            Recipe::Tape(vec![]),
            Recipe::Tape(vec![i128::MIN, 0, 0, 0, 5]),
            Recipe::Counting(vec![1, 1]),
            Recipe::Bytes(vec![255, 0]),
            Recipe::Native(0, vec![0, 0, 3]),
            Recipe::Content(vec![0, 0, 255]),
            Recipe::Spans(vec![0..0, 4..9]),
        ];
        for token in recipes.map(token) {
            let earlier = vec![token.clone(); 2];
            for token in [token.clone(), ReplayToken { earlier, ..token }] {
                assert_eq!(token.to_string().parse(), Ok(token));
            }
        }
    }

    #[test]
    fn a_token_is_safe_in_quotes() {
        let text = token(Recipe::Tape(vec![0, 0, -1])).to_string();
        assert_eq!(
            text,
            "v1:it%27s%20a%3Ab:%C3%A9%20%24x:7:tape,0*2,-1:00000000000000ab"
        );
    }

    #[test]
    fn damage_is_refused() {
        for text in [
            "",
            "v2:p:s:1:tape:",
            "v1:p:s:x:tape:",
            "v1:p:s:1:tape,0*99999999999:",
            "v1:p:s:1:bytes,256:",
            "v1:p:s:1:tape:00ab",
        ] {
            assert!(text.parse::<ReplayToken>().is_err(), "{text}");
        }
    }
}
