//! The order of the items between braces, which a [`Digest`](super::Digest) leaves out.
//!
//! That of a `HashMap` means nothing, and that of a `BTreeSet` beside it is part of the answer. So
//! each *site* has a hash of its own: a place in the type, such as the values of the map in one field.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::derive_seed;
use crate::text::{FNV_START, fnv_step};

/// By site, the sum over its pairs of braces of a hash of their items in order. So the order at one
/// site changes nothing at another.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Orders(BTreeMap<u64, u64>);

impl Orders {
    /// The sites at which two texts with the same items have them in another order.
    pub fn sites_unlike<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = u64> {
        let unlike = (self.0.iter()).filter(|(site, order)| other.0.get(site) != Some(order));
        unlike.map(|(&site, _)| site)
    }
}

/// A bracket that has yet to close.
#[derive(Default)]
struct Open {
    bracket: u8,
    site: u64,
    /// Which of a tuple's parts or of a struct's fields this is, or 1 for a map's value.
    part: u64,
    is_named: bool,
    /// The fields of a struct are no sequence: they are found by their names.
    has_fields: bool,
    items: usize,
    order: u64,
}

/// Follows a text that is being hashed.
#[derive(Default)]
pub struct Follower {
    open: Vec<Open>,
    /// The name that has just ended, and whether it could be a field's.
    name: Option<(u64, bool)>,
    pub orders: Orders,
}

impl Follower {
    pub fn word(&mut self, word: &[u8]) {
        let is_field = word[0].is_ascii_lowercase() || word[0] == b'_';
        self.name = (is_field || word[0].is_ascii_uppercase())
            .then(|| (word.iter().copied().fold(FNV_START, fnv_step), is_field));
    }

    /// A byte outside any word or quotes, but a space.
    pub fn mark(&mut self, byte: u8) {
        let name = self.name.take();
        match (byte, self.open.last_mut()) {
            (b'(' | b'[' | b'{', outer) => {
                let within = outer.map_or(0, |it| derive_seed(it.site, it.part));
                self.open.push(Open {
                    bracket: byte,
                    site: derive_seed(within, name.map_or(byte.into(), |it| it.0)),
                    is_named: name.is_some(),
                    ..Open::default()
                });
            }
            (b',', Some(open)) if open.bracket == b'(' => open.part += 1,
            (b',', Some(open)) => open.part = 0,
            (b':', Some(open)) if open.bracket == b'{' => {
                let field = name.filter(|&(_, is_field)| is_field && open.is_named);
                open.has_fields |= field.is_some();
                open.part = field.map_or(1, |it| it.0);
            }
            (b')' | b']' | b'}', Some(open)) => {
                if open.items > 1 && !open.has_fields {
                    let sum = self.orders.0.entry(open.site).or_default();
                    *sum = sum.wrapping_add(open.order);
                }
                self.open.pop();
            }
            _ => {}
        }
    }

    /// An item between braces has ended, with this hash.
    pub fn item(&mut self, hash: u64) {
        if let Some(open) = self.open.last_mut() {
            (open.items, open.order) = (open.items + 1, derive_seed(open.order, hash));
        }
    }
}
