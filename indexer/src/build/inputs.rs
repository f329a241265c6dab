//! Digests of all that a blob is made from.

use magesnap_format::records::file::FileClass;

pub type ContentHash = [u8; 32];

#[derive(Clone)]
pub struct Inputs(blake3::Hasher);

impl Inputs {
    /// `makers` identify the code that does the work.
    pub fn new(makers: &[&str]) -> Self {
        let mut inputs = Self(blake3::Hasher::new());
        makers.iter().for_each(|maker| inputs.add(maker));
        inputs
    }

    /// CBOR states each value's length, so two lists of values never give the same bytes.
    pub fn add(&mut self, value: impl minicbor::Encode<()>) {
        self.0.update(&magesnap_format::encode(value));
    }

    pub fn add_file(&mut self, path: &str, class: &FileClass, hash: &ContentHash) {
        self.add((path, class));
        self.0.update(hash);
    }

    pub fn finish(&self) -> String {
        self.0.finalize().to_hex()[..32].to_owned()
    }
}
