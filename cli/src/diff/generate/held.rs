//! The types of which a script holds values, each known by its place.

use calls::Form;

use crate::diff::api::Ty;

#[derive(Default)]
pub struct HeldTypes {
    pub all: Vec<Ty>,
    /// The places of plain values that calls keep borrowing, such as a writer's buffer, each with how one is made.
    pub lent: Vec<(usize, Form)>,
}

impl HeldTypes {
    pub fn place(&mut self, ty: &Ty) -> usize {
        let is_it =
            |&place: &usize| self.all[place] == *ty && self.lent.iter().all(|it| it.0 != place);
        (0..self.all.len())
            .find(is_it)
            .unwrap_or_else(|| self.add(ty))
    }

    pub fn lent_place(&mut self, ty: &Ty, form: Form) -> usize {
        let known = self
            .lent
            .iter()
            .find(|it| self.all[it.0] == *ty && it.1 == form);
        known.map(|it| it.0).unwrap_or_else(|| {
            self.lent.push((self.all.len(), form));
            self.add(ty)
        })
    }

    fn add(&mut self, ty: &Ty) -> usize {
        self.all.push(ty.clone());
        self.all.len() - 1
    }
}
