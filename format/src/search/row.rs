//! What the rows and the forest of vectors are both made from.

/// A digest of a text and of the model that embedded it. Equal digests mean equal vectors.
pub type CardHash = [u8; 16];

/// The vector of one file: `scale` times the signed bytes of `values`.
#[derive(Debug, Clone, Copy)]
pub struct Row<'a> {
    pub file: u32,
    pub card: CardHash,
    pub scale: f32,
    pub values: &'a [u8],
}
