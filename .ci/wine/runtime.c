/* What Rust's library for Microsoft's compiler takes from that compiler's runtime, and MinGW's lacks. */

/* Code that uses floats refers to it. Nothing reads it. */
int _fltused;

/* The description of a panic's type points to C++'s table for such descriptions. Nothing calls it. */
const void *type_info_table[1];
