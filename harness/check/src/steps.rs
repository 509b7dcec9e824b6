//! The step at which the answers to a sequence of operations part.

use protocol::text;

/// Where two lists first differ.
#[derive(Clone)]
pub(super) struct Parting {
    index: usize,
    /// How many items the expected one has.
    count: usize,
    pub expected: String,
    pub got: String,
}

impl Parting {
    /// There is none unless both texts are whole lists of several items, which differ.
    pub fn of(expected: &str, got: &str) -> Option<Self> {
        let (expected, got) = (items(expected)?, items(got)?);
        let count = expected.len().max(got.len());
        let index = (0..count)
            .find(|&it| expected.get(it) != got.get(it))
            .filter(|_| count > 1)?;
        let shown = |items: &[&str]| {
            text::brief(
                items
                    .get(index)
                    .unwrap_or(&"nothing, as its list has ended"),
            )
        };
        Some(Self {
            index,
            count: expected.len(),
            expected: shown(&expected),
            got: shown(&got),
        })
    }

    /// A sentence that names the step, if the input is a list of operations, or ends with one.
    /// An operation is whatever prints as the variant of an enum does.
    pub fn note(&self, input: &str) -> Option<String> {
        let list = input.get(input.find('[')?..=input.rfind(']')?)?;
        let is_operation = |it: &str| {
            it.starts_with(char::is_uppercase)
                && !["Some(", "None", "Ok(", "Err(", "NaN"]
                    .iter()
                    .any(|name| it.starts_with(name))
        };
        is_operation(list.get(1..)?).then_some(())?;
        let step = self.index + 1;
        // The middle of a long input is left out of its text, and some operations may give no answer.
        Some(
            match items(list).filter(|it| it.len() == self.count && !list.contains('…')) {
                Some(all) if step <= all.len() => {
                    format!(
                        "The outputs part at step {step} of {}, `{}`. Those are the answers to it.",
                        all.len(),
                        all[self.index]
                    )
                }
                _ => format!(
                    "The outputs part at answer {step} of {}, which is the one shown.",
                    self.count
                ),
            },
        )
    }
}

/// The items of a list as `Debug` prints it.
fn items(text: &str) -> Option<Vec<&str>> {
    let inside = text.strip_prefix('[')?.strip_suffix(']')?;
    let (mut items, mut start, mut depth) = (Vec::new(), 0, 0_usize);
    let (mut quote, mut is_escaped) = (None, false);
    for (place, byte) in inside.bytes().enumerate() {
        match (quote, byte) {
            (Some(_), _) if is_escaped => is_escaped = false,
            (Some(_), b'\\') => is_escaped = true,
            (Some(mark), _) => quote = quote.filter(|_| byte != mark),
            (None, b'"' | b'\'') => quote = Some(byte),
            (None, b'(' | b'[' | b'{') => depth += 1,
            (None, b')' | b']' | b'}') => depth = depth.checked_sub(1)?,
            (None, b',') if depth == 0 => {
                items.push(inside[std::mem::replace(&mut start, place + 1)..place].trim())
            }
            _ => {}
        }
    }
    items.extend(Some(inside[start..].trim()).filter(|it| !it.is_empty()));
    (depth == 0 && quote.is_none()).then_some(items)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_step_is_named_only_for_a_list_of_operations() {
        let parting =
            Parting::of(r#"[None, Some((1, "],")), None]"#, "[None, None, None]").unwrap();
        assert_eq!(
            [&parting.expected, &parting.got],
            [r#"Some((1, "],"))"#, "None"]
        );
        assert_eq!(
            parting
                .note("(8, [Put { key: 1, value: 2 }, Get(1), Clear])")
                .unwrap(),
            "The outputs part at step 2 of 3, `Get(1)`. Those are the answers to it."
        );
        assert!(
            parting
                .note("[Put(1), Put(2), Get(1), Get(2), Get(3)]")
                .unwrap()
                .contains("answer 2 of 3")
        );
        for other in ["[3, 1, 2]", "[Some(1), None, None]", "7", "\"] [\""] {
            assert_eq!(parting.note(other), None);
        }
    }
}
