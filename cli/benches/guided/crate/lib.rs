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
            pair held_out::leap_second,
            word held_out::packed_fields,
            bytes held_out::record_order,
            steps held_out::stack_machine,
            text held_out::folded_keyword,
            letters held_out::infix,
            bytes held_out::trailer,
            bytes held_out::past_a_page,
            numbers held_out::generic_extremes,
            bytes held_out::varint,
        }
    };
}
