//! The bugs that were written once the tuning had ended.

/// A timestamp in the last minute that 31 bits can hold.
pub fn end_of_time(seconds: &u64) -> bool {
    seconds
        .checked_add(60)
        .is_some_and(|it| it > i32::MAX as u64)
        && *seconds <= i32::MAX as u64
}

/// The bits of a NaN with one payload.
pub fn boxed_nan(bits: &u64) -> bool {
    f64::from_bits(*bits).is_nan() && *bits as u32 == 0x7a2
}

/// A picture's width and height.
pub fn resolution(size: &(u32, u32)) -> bool {
    size.0 == 7_680 && size.1 > 4_319 && size.1 < 4_330
}

/// An offset that is a fixed distance from its base.
pub fn displacement(pair: &(u32, u32)) -> bool {
    pair.0 != 0 && pair.1.checked_sub(pair.0) == Some(0x0040_1000)
}

/// A compressed stream with a name, and no time.
pub fn gzip_header(bytes: &[u8]) -> bool {
    matches!(bytes, [0x1f, 0x8b, 8, flags, 0, 0, 0, 0, ..] if flags & 8 != 0)
}

/// Two high surrogates in a row.
pub fn surrogates(bytes: &[u8]) -> bool {
    let units = Vec::from_iter(bytes.as_chunks().0.iter().map(|&it| u16::from_le_bytes(it)));
    units
        .windows(2)
        .any(|it| it[0] == 0xdbff && it[1] >> 10 == 0x36)
}

/// An archive's last record, which is looked for from the end.
pub fn trailer(bytes: &[u8]) -> bool {
    let record = bytes.last_chunk::<22>();
    record.is_some_and(|it| {
        u32::from_le_bytes([it[0], it[1], it[2], it[3]]) == 0x0605_4b50 && it[20] == 0
    })
}

/// Fletcher's checksum, before its body.
pub fn fletcher(bytes: &[u8]) -> bool {
    let [low, high, body @ ..] = bytes else {
        return false;
    };
    let sums = body.iter().fold([1_u16, 0], |[a, b], &it| {
        let a = (a + u16::from(it)) % 255;
        [a, (a + b) % 255]
    });
    body.len() > 8 && sums == [*low, *high].map(u16::from)
}

/// A check digit that is right, in a number with one prefix.
pub fn check_digit(digits: &[u8]) -> bool {
    let weighted = digits
        .iter()
        .zip([1, 3].into_iter().cycle())
        .map(|(it, by)| u32::from(it % 10) * by);
    digits.len() == 13 && digits[0] == 97 && digits[1] == 8 && weighted.sum::<u32>() % 10 == 0
}

/// A stack machine that divides by a zero that it has computed.
pub fn stack_machine(steps: &[u8]) -> bool {
    let mut stack = Vec::new();
    for step in steps {
        match (step, &mut stack[..]) {
            (11, _) => stack.push(1_i64),
            (37, [.., a, b]) => {
                *a = a.wrapping_sub(*b);
                stack.pop();
            }
            (73, [.., _, 0]) => return true,
            (0..=49, _) => {}
            _ => stack.clear(),
        }
    }
    false
}

/// A lock that is upgraded while it has a second reader, and then released.
pub fn upgrade(steps: &[u8]) -> bool {
    let (mut readers, mut is_upgraded) = (0, false);
    for step in steps {
        match step {
            14 => readers += 1,
            52 if readers == 2 => is_upgraded = true,
            88 if is_upgraded => return true,
            _ => (readers, is_upgraded) = (0, false),
        }
    }
    false
}

/// The padding of a block is one byte too long.
pub fn padding(bytes: &[u8]) -> bool {
    bytes.len() > 128 && bytes.len() % 64 == 56 && bytes[bytes.len() - 1] == 0x80
}

/// A string that no longer fits inline, and whose last inline byte looks like the tag.
pub fn inline_limit(bytes: &[u8]) -> bool {
    bytes.len() == 24 && bytes[23] >= 0xfe && bytes[0] == 0
}

pub fn reserved_word(word: &str) -> bool {
    matches!(word, "autoincrement" | "deferrable")
}

pub fn option_value(text: &str) -> bool {
    text.strip_prefix("--color=") == Some("never")
}

/// An escape that stands for a line feed.
pub fn percent_escape(text: &str) -> bool {
    let mut escapes = text.split('%').skip(1).filter_map(|it| it.get(..2));
    escapes.any(|it| u8::from_str_radix(it, 16) == Ok(10))
}

fn peak<T: Ord + Copy>(list: &[T]) -> Option<T> {
    list.windows(3)
        .find(|it| it[0] < it[1] && it[1] > it[2])
        .map(|it| it[1])
}

pub fn generic_peak(list: &[u32]) -> bool {
    peak(list) == Some(65_521)
}

fn place_of<T: Ord>(list: &[T], key: &T) -> Option<usize> {
    list.binary_search(key).ok()
}

pub fn generic_search(list: &[u32]) -> bool {
    place_of(list, &0x0100_0193) == Some(6)
}

fn is_mirrored<T: PartialEq>(list: &[T]) -> bool {
    list.iter().eq(list.iter().rev())
}

pub fn generic_mirror(list: &[u32]) -> bool {
    list.len() == 6 && list[0] != list[1] && list[1] != list[2] && is_mirrored(list)
}
