//! Digests of all that a blob is made from.

use magesnap_format::records::file::FileClass;

pub type ContentHash = [u8; 32];

/// The bytes are kept until the end, because BLAKE3 is many times faster on long runs.
#[derive(Clone)]
pub struct Inputs(Vec<u8>);

impl Inputs {
    /// `makers` identify the code that does the work.
    pub fn new(makers: &[&str]) -> Self {
        let mut inputs = Self(Vec::new());
        makers.iter().for_each(|maker| inputs.add(maker));
        inputs
    }

    /// CBOR states each value's length, so two lists of values never give the same bytes.
    pub fn add(&mut self, value: impl minicbor::Encode<()>) {
        minicbor::encode(value, &mut self.0).expect("encoding into memory cannot fail");
    }

    pub fn add_file(&mut self, path: &str, class: &FileClass, hash: &ContentHash) {
        self.add((path, class));
        self.0.extend(hash);
    }

    pub fn finish(&self) -> String {
        blake3::hash(&self.0).to_hex()[..32].to_owned()
    }
}
