//! Where criterion keeps its estimates and pages.

use std::path::{Path, PathBuf};

use crate::derive_seed;

/// Its folder inside the report's.
pub const FOLDER: &str = "criterion";

/// The stack that criterion has for itself, beside the contender's.
pub const OWN_STACK: usize = 8 << 20;

/// Criterion cuts a folder's name at 64 bytes. A group's has two of these and a size.
const LONGEST_PART: usize = 21;
pub const LONGEST_NAME: usize = 64;

/// The name under which criterion files a point, and that folder.
pub fn group(report: &Path, names: [&str; 2], size: usize) -> (String, PathBuf) {
    let [problem, shape] = names.map(|name| slug(name, LONGEST_PART));
    let group = format!("{problem}.{shape}.{size}");
    (group.clone(), report.join(FOLDER).join(group))
}

/// A name that is safe in a page and on any file system, and that no other name shares.
pub fn slug(name: &str, longest: usize) -> String {
    let is_safe = |c: char| matches!(c, 'a'..='z' | '0'..='9' | '-' | '_');
    // Criterion keeps a group's own page in a folder called `report`.
    if name.chars().all(is_safe) && name.len() <= longest && name != "report" {
        return name.to_owned();
    }
    let hash = (name.bytes()).fold(0, |hash, byte| derive_seed(hash, byte.into())) as u32;
    let suffix = format!("~{hash:08x}");
    let readable = name.chars().map(|c| c.to_ascii_lowercase());
    let readable = readable.map(|c| if is_safe(c) { c } else { '_' });
    readable.take(longest - suffix.len()).collect::<String>() + &suffix
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn slugs_are_safe_short_and_distinct() {
        let long = "x".repeat(70);
        let names = [
            "a/b",
            "a_b",
            "a|b",
            "A_b",
            "a&b",
            "..",
            "report",
            "</script>",
            "é",
            &long,
            &long[1..],
        ];
        let slugs: HashSet<_> = names.iter().map(|name| slug(name, 21)).collect();
        assert_eq!(slugs.len(), names.len());
        assert!(slugs.contains("a_b") && !slugs.contains("report"));
        for slug in slugs {
            let is_safe = |b: u8| b.is_ascii_lowercase() || b"0123456789_~".contains(&b);
            assert!(slug.len() <= 21 && slug.bytes().all(is_safe), "{slug}");
        }
    }
}
