//! For the lists in facts, which a question decodes by the hundred thousand.

use minicbor::Decode;
use minicbor::decode::{Decoder, Error};

/// Unlike minicbor's own, it allocates once and no more than the list needs.
pub(super) fn decode<'b, C, T: Decode<'b, C>>(
    decoder: &mut Decoder<'b>,
    context: &mut C,
) -> Result<Vec<T>, Error> {
    let bytes_left = decoder.input().len() - decoder.position();
    let length = decoder.array()?.filter(|length| *length <= bytes_left as u64);
    let length = length.ok_or_else(|| Error::message("a list does not tell its true length"))?;
    let mut list = Vec::with_capacity(length as usize);
    for _ in 0..length {
        list.push(T::decode(decoder, context)?);
    }
    Ok(list)
}
