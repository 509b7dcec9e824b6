//! Whatever the problem lists, against its checker.

bakeoff::tests!(robot = bakeoff_impls::robot::problem::robot);
