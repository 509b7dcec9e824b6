//! A row's costs as JSON, which has no infinity and no NaN. Those go under a key of their own, as
//! text, so that `costs` holds only numbers.

use std::collections::BTreeMap;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

type Costs = BTreeMap<String, f64>;

#[derive(Serialize, Deserialize)]
struct Stored {
    costs: Costs,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    non_finite_costs: BTreeMap<String, String>,
}

pub fn serialize<S: Serializer>(all: &Costs, serializer: S) -> Result<S::Ok, S::Error> {
    let (costs, others): (Costs, Costs) =
        (all.clone().into_iter()).partition(|(_, cost)| cost.is_finite());
    let as_text = |(name, cost): (String, f64)| (name, cost.to_string());
    let stored = Stored {
        costs,
        non_finite_costs: others.into_iter().map(as_text).collect(),
    };
    stored.serialize(serializer)
}

pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Costs, D::Error> {
    let mut stored = Stored::deserialize(deserializer)?;
    for (name, text) in stored.non_finite_costs {
        let refusal = |_| D::Error::custom(format!("the cost {name:?} is {text:?}"));
        let cost = text.parse().map_err(refusal)?;
        stored.costs.insert(name, cost);
    }
    Ok(stored.costs)
}
