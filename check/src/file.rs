//! The file under judgement.

use std::cell::OnceCell;
use std::ops::Deref;

use magesnap_analysis::Result;
use magesnap_format::FileRef;
use magesnap_format::records::code::Code;
use magesnap_format::records::facts::{CODE, SPELLINGS, SYMBOLS, XML};
use magesnap_format::records::php::Symbols;
use magesnap_format::records::spelling::Spellings;
use magesnap_format::records::xml::Element;

/// A file whose text and facts are decoded once, however many rules read them.
pub(crate) struct JudgedFile<'a> {
    file: FileRef<'a>,
    text: OnceCell<String>,
    symbols: OnceCell<Symbols>,
    code: OnceCell<Code>,
    xml: OnceCell<Option<Element>>,
    spellings: OnceCell<Spellings>,
}

impl<'a> JudgedFile<'a> {
    pub(crate) fn new(file: FileRef<'a>) -> Self {
        Self {
            file,
            text: OnceCell::new(),
            symbols: OnceCell::new(),
            code: OnceCell::new(),
            xml: OnceCell::new(),
            spellings: OnceCell::new(),
        }
    }

    pub(crate) fn text(&self) -> Result<&str> {
        kept(&self.text, || self.file.text()).map(String::as_str)
    }

    pub(crate) fn symbols(&self) -> Result<&Symbols> {
        kept(&self.symbols, || self.file.facts(&SYMBOLS))
    }

    pub(crate) fn code(&self) -> Result<&Code> {
        kept(&self.code, || self.file.facts(&CODE))
    }

    /// The root element, if the file is well-formed XML that Magento reads.
    pub(crate) fn xml(&self) -> Result<Option<&Element>> {
        kept(&self.xml, || self.file.facts(&XML)).map(Option::as_ref)
    }

    pub(crate) fn spellings(&self) -> Result<&Spellings> {
        kept(&self.spellings, || self.file.facts(&SPELLINGS))
    }
}

impl<'a> Deref for JudgedFile<'a> {
    type Target = FileRef<'a>;

    fn deref(&self) -> &FileRef<'a> {
        &self.file
    }
}

fn kept<T>(cell: &OnceCell<T>, read: impl FnOnce() -> magesnap_format::Result<T>) -> Result<&T> {
    if let Some(value) = cell.get() {
        return Ok(value);
    }
    let value = read()?;
    Ok(cell.get_or_init(|| value))
}
