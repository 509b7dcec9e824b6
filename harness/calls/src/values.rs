//! The values of a script that is being drawn, under the borrow checker's rules.
//!
//! A value that is used ends every borrow of it that would conflict. So a script never has a dangling
//! reference, and is valid Rust when it is written out.

use std::cmp::Reverse;

use crate::Pass;

#[derive(Default)]
pub(crate) struct Values {
    all: Vec<Value>,
    /// Those that have ended since the last step, each before whatever it borrows.
    pub dropped: Vec<usize>,
}

struct Value {
    ty: usize,
    pass: Pass,
    is_alive: bool,
    /// Whether it is borrowed for good.
    is_spent: bool,
    /// All that it borrows from, directly or not, each with whether that borrow is exclusive.
    lenders: Vec<(usize, bool)>,
    /// How the steps that are being drawn have it as an argument.
    claims: Vec<Pass>,
}

impl Values {
    pub fn ty(&self, value: usize) -> usize {
        self.all[value].ty
    }

    pub fn is_usable(&self, value: usize) -> bool {
        self.all[value].is_alive && !self.all[value].is_spent
    }

    pub fn alive(&self) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.all.len()).filter(|&it| self.all[it].is_alive)
    }

    /// Those that cannot outlast this use of a value.
    pub fn victims(&self, value: usize, pass: Pass) -> impl Iterator<Item = usize> {
        let conflicts = move |&(lender, is_exclusive): &(usize, bool)| {
            lender == value && (is_exclusive || pass > Pass::Shared)
        };
        self.alive()
            .filter(move |&it| self.all[it].lenders.iter().any(conflicts))
    }

    pub fn can_pass(&self, value: usize, ty: usize, pass: Pass) -> bool {
        let own = &self.all[value];
        (own.is_alive && !own.is_spent && own.ty == ty && own.pass >= pass)
            && own.claims.iter().all(|&it| it.max(pass) == Pass::Shared)
            && self
                .victims(value, pass)
                .all(|it| self.all[it].claims.is_empty())
    }

    pub fn claim(&mut self, value: usize, pass: Pass) {
        let victims = self.in_order_of_dropping(self.victims(value, pass));
        victims.iter().for_each(|&it| self.all[it].is_alive = false);
        self.dropped.extend(victims);
        self.all[value].claims.push(pass);
    }

    /// A borrower has all of its lender's lenders, and so has more of them.
    fn in_order_of_dropping(&self, values: impl Iterator<Item = usize>) -> Vec<usize> {
        let mut all = Vec::from_iter(values);
        all.sort_by_key(|&it| Reverse(self.all[it].lenders.len()));
        all
    }

    /// What a value may borrow from, if it is made of these arguments.
    fn lenders_through(
        &self,
        arguments: impl Iterator<Item = (usize, Pass)>,
    ) -> Vec<(usize, bool)> {
        let mut all = Vec::new();
        for (value, pass) in arguments {
            all.extend((pass < Pass::Owned).then_some((value, pass == Pass::Exclusive)));
            all.extend(&self.all[value].lenders);
        }
        all
    }

    /// Ends a step that has claimed these `arguments`, and adds what it has `made`. It gives that
    /// value, and the order in which those that borrow are to be dropped.
    pub fn end_step(
        &mut self,
        call: &crate::Call,
        arguments: &[(usize, Pass)],
        made: Option<&crate::Output>,
    ) -> (Option<usize>, Vec<usize>) {
        let keep_once = |all: &mut Vec<(usize, bool)>| {
            all.sort_by_key(|it| (it.0, !it.1));
            all.dedup_by_key(|it| it.0);
        };
        for &(value, _) in arguments
            .iter()
            .filter(|it| call.arguments_borrow && it.1 == Pass::Exclusive)
        {
            let more = self.lenders_through(arguments.iter().copied().filter(|it| it.0 != value));
            // What it borrows exclusively can have been changed through it.
            let owners = self.all[value]
                .lenders
                .iter()
                .filter(|it| it.1)
                .map(|it| it.0);
            for changed in Vec::from_iter(owners.chain([value])) {
                self.all[changed]
                    .lenders
                    .extend(more.iter().filter(|it| it.0 != changed));
                keep_once(&mut self.all[changed].lenders);
            }
        }
        let made = made.map(|it| {
            let mut lenders =
                self.lenders_through(arguments.iter().copied().filter(|_| call.result_borrows));
            keep_once(&mut lenders);
            self.all.push(Value {
                ty: it.ty,
                pass: it.pass,
                is_alive: true,
                is_spent: false,
                lenders,
                claims: Vec::new(),
            });
            self.all.len() - 1
        });
        let borrowers =
            self.in_order_of_dropping(self.alive().filter(|&it| !self.all[it].lenders.is_empty()));
        for &(value, pass) in arguments {
            self.all[value].claims.pop();
            self.all[value].is_alive = pass < Pass::Owned;
        }
        if let Some(&(receiver, _)) = arguments.first() {
            self.all[receiver].is_spent |= call.spends;
        }
        (made, borrowers)
    }
}
