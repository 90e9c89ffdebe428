//! Keys for sorting by a score.

/// Sorts the highest score first. Sorts by keys of one type share their code, which keeps the wasm build small.
pub(crate) fn descending(score: f32) -> u32 {
    let bits = score.to_bits();
    if score.is_sign_negative() { bits } else { !bits & !(1 << 31) }
}
