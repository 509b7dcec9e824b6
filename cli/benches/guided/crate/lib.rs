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
            bytes tuned::record_order,
            bytes tuned::past_a_page,
            bytes tuned::varint,
            word tuned::gateway,
            pair held_out::no_leap_year,
            bytes held_out::inner_mark,
            bytes held_out::crc_packet,
            steps held_out::retries,
            letters held_out::two_words,
            text held_out::parsed_number,
            text held_out::scheme,
            numbers held_out::generic_total,
            bytes held_out::long_run,
            bytes held_out::deep_brackets,
            numbers held_out::generic_rise,
            bytes held_out::port,
            pair held_out::last_page,
            bytes held_out::quoted_field,
        }
    };
}
