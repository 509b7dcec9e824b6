//! Small bugs that random inputs miss.

pub mod held_out;
pub mod tuned;

/// Gives `$then` each bug, after the kind of its input.
#[macro_export]
macro_rules! with_bugs {
    ($then:ident) => {
        $then! {
            word tuned::magic_number,
            bytes tuned::frame,
            steps tuned::seven_steps,
            letters tuned::long_keyword,
            text tuned::header_name,
            bytes tuned::checksum,
            bytes tuned::exact_length,
            numbers tuned::generic_sentinels,
            bytes tuned::hex_block,
            pair tuned::linear_relation,
        }
    };
}
