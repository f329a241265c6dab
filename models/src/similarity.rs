//! Vectors of length one, as bytes, and their dot products.

use multiversion::multiversion;

use crate::{Error, Result};

/// The same direction, with length one.
pub fn unit(mut vector: Vec<f32>) -> Result<Vec<f32>> {
    let length = vector.iter().map(|value| value * value).sum::<f32>().sqrt();
    if !length.is_normal() {
        return Err(Error::Degenerate);
    }
    vector.iter_mut().for_each(|value| *value /= length);
    Ok(vector)
}

/// A vector whose values are `scale` times the signed bytes of `values`.
#[derive(Debug, Clone, PartialEq)]
pub struct Quantized {
    pub values: Vec<u8>,
    pub scale: f32,
}

impl Quantized {
    pub fn new(vector: &[f32]) -> Self {
        let scale = vector.iter().fold(0.0, |largest, value| value.abs().max(largest)) / 127.0;
        let byte = |value: &f32| ((value / scale).round() as i8).cast_unsigned();
        Self { values: vector.iter().map(byte).collect(), scale }
    }
}

/// The dot product of `query` with each run of its length in `rows`, all as signed bytes.
///
/// The compiler vectorises the loop once for each target, and the best is chosen at run time.
#[multiversion(targets("x86_64+avx512f+avx512bw", "x86_64+avx2", "x86_64+sse4.1"))]
pub fn dot_products(query: &[u8], rows: &[u8]) -> Vec<i32> {
    // Pairs of 16-bit products are what x86 multiplies and adds in one instruction.
    let query: Vec<i16> = query.iter().map(|value| value.cast_signed().into()).collect();
    let mut products = Vec::with_capacity(rows.len() / query.len().max(1));
    for row in rows.chunks_exact(query.len().max(1)) {
        let mut sum = 0i32;
        for (value, other) in row.iter().zip(&query) {
            sum = sum.wrapping_add(i32::from(value.cast_signed()).wrapping_mul(i32::from(*other)));
        }
        products.push(sum);
    }
    products
}

#[cfg(test)]
mod tests {
    use std::hint::black_box;

    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// `black_box` keeps the compiler from vectorising this twin too.
    fn scalar_dot_product(a: &[u8], b: &[u8]) -> i32 {
        let signed = |byte: &u8| i32::from(byte.cast_signed());
        a.iter().zip(b).fold(0, |sum, (a, b)| black_box(sum + signed(a) * signed(b)))
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn the_kernel_equals_its_scalar_twin(
            query in vec(any::<u8>(), 1..400),
            rows in vec(any::<u8>(), 0..2000),
        ) {
            let expected = rows.chunks_exact(query.len()).map(|row| scalar_dot_product(&query, row));
            prop_assert_eq!(dot_products(&query, &rows), expected.collect::<Vec<_>>());
        }

        #[test]
        fn quantising_keeps_a_length_within_a_hundredth(vector in vec(-1.0f32..1.0, 384)) {
            let Quantized { values, scale } = Quantized::new(&vector);
            let exact: f32 = vector.iter().map(|value| value * value).sum();
            let kept = dot_products(&values, &values)[0] as f32 * scale * scale;
            prop_assert!((kept / exact - 1.0).abs() < 0.01);
        }
    }
}
