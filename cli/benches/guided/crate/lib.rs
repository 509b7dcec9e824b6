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
            bytes tuned::crc_packet,
            bytes tuned::long_run,
            bytes tuned::deep_brackets,
            bytes tuned::port,
            bytes tuned::quoted_field,
            word held_out::end_of_time,
            word held_out::boxed_nan,
            pair held_out::resolution,
            pair held_out::displacement,
            bytes held_out::gzip_header,
            bytes held_out::surrogates,
            bytes held_out::trailer,
            bytes held_out::fletcher,
            steps held_out::check_digit,
            steps held_out::stack_machine,
            steps held_out::upgrade,
            bytes held_out::padding,
            bytes held_out::inline_limit,
            letters held_out::reserved_word,
            text held_out::option_value,
            text held_out::percent_escape,
            numbers held_out::generic_peak,
            numbers held_out::generic_search,
            numbers held_out::generic_mirror,
        }
    };
}
