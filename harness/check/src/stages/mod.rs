//! The stages of a check. Each makes cases of one kind, or draws one conclusion from those that have passed.

pub(crate) mod apart;
pub(crate) mod deviations;
pub(crate) mod drawn;
pub(crate) mod every;
pub(crate) mod files;
pub(crate) mod kinds;
pub(crate) mod large;
pub(crate) mod lax;
pub(crate) mod mutation;
pub(crate) mod placements;
pub(crate) mod replay;
pub(crate) mod share;
pub(crate) mod warnings;
