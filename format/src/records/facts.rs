//! All that one parse learns from one file.
//!
//! Each part has a table of its own in the segment's facts blob, keyed by the file's number, so
//! that a reader decodes only the part that it asks about.

use std::collections::HashSet;

use minicbor::{Decode, Encode};

use super::browser::BrowserName;
use super::code::Code;
use super::email::Directive;
pub use super::names::Index;
use super::operation::Operation;
use super::php::Symbols;
use super::phrase::Phrase;
use super::place::Lines;
use super::script::{Configuration, Use, Word};
use super::spelling::Spellings;
use super::xml::Element;
use crate::{Record, Result, Role, Table};

/// A file whose facts are stored.
pub trait Stored: Copy {
    fn read<V: Record + Default>(self, table: &Table<V>) -> Result<V>;
}

/// Declares [`Facts`] and, for each of its fields, the table that stores it.
macro_rules! facts {
    ($($(#[$doc:meta])* $field:ident: $record:ty => $table:ident,)+) => {
        #[derive(Debug, Clone, Default, PartialEq)]
        pub struct Facts {
            $($(#[$doc])* pub $field: $record,)+
        }

        $(
            $(#[$doc])*
            pub const $table: Table<$record> = Table::new(Role::FACTS, stringify!($field));
        )+

        impl Facts {
            /// Stores the facts of a segment's files, which come in the order of their numbers.
            pub fn write(files: &[&Self], tables: &mut crate::Tables) {
                $(crate::packed::write(tables, &$table, files.iter().map(|file| &file.$field));)+
            }

            pub fn read(file: impl Stored) -> Result<Self> {
                Ok(Self { $($field: file.read(&$table)?,)+ })
            }
        }
    };
}

facts! {
    /// The named parts of a file in any language, in the file's order.
    outline: Vec<Section> => OUTLINE,
    /// What PHP declares.
    symbols: Symbols => SYMBOLS,
    /// What PHP's bodies do.
    code: Code => CODE,
    /// The root element of a well-formed XML file that Magento reads.
    xml: Option<Element> => XML,
    /// The text that a file in any language shows to people.
    phrases: Vec<Phrase> => PHRASES,
    /// The modules, templates and URLs that a script or a template names.
    uses: Vec<Use> => USES,
    /// The names in a script, each once.
    words: Vec<Word> => WORDS,
    /// The value of a `requirejs-config.js`.
    requirejs: Configuration => REQUIREJS,
    /// The directives of an email template.
    directives: Vec<Directive> => DIRECTIVES,
    /// Every name that a file in any language spells.
    spellings: Spellings => SPELLINGS,
    /// The GraphQL that a file in any language sends.
    operations: Vec<Operation> => OPERATIONS,
    /// The Alpine components, browser events and the like in a template or a script.
    browser_names: Vec<BrowserName> => BROWSER_NAMES,
}

impl Facts {
    /// The names under which the file can be found. They may repeat.
    pub fn names(&self) -> impl Iterator<Item = (Index, &str)> {
        let methods = self.symbols.types.iter().flat_map(|declared| &declared.methods);
        let constructors = self.symbols.types.iter().filter_map(|t| t.method("__construct"));
        let injected = constructors.flat_map(|c| &c.parameters).filter_map(|p| p.class());
        let names =
            methods.chain(&self.symbols.functions).map(|m| (Index::Method, m.name.as_str()));
        let names = names.chain(super::names::used(&self.symbols, &self.code));
        let names = names.chain(super::names::in_xml(self.xml.as_ref()));
        let names = names.chain(self.words.iter().map(|word| (Index::Text, word.text.as_str())));
        let queried = self.operations.iter().flat_map(Operation::names);
        let names = names.chain(queried.map(|name| (Index::Operation, name)));
        let names = names.chain(self.browser_names.iter().map(|it| (Index::Browser, &*it.name)));
        let names: HashSet<_> = names.chain(injected.map(|it| (Index::Injects, it))).collect();
        let spelled =
            self.spellings.names().filter(|&(kind, it)| !names.contains(&(kind.index(), it)));
        let spelled: Vec<_> = spelled.map(|(_, name)| (Index::Spelled, name)).collect();
        let in_strings = self.spellings.methods_in_strings().map(|it| (Index::MethodInString, it));
        names.into_iter().chain(spelled).chain(in_strings)
    }
}

/// A method, a function, an XML element, a GraphQL type or a heading. Sections may nest.
#[derive(Debug, Clone, PartialEq, Encode, Decode)]
pub struct Section {
    /// As a reader would name it: `Cart`, `Cart::addItem`, `type Acme\Cart`.
    #[n(0)]
    pub name: String,
    #[n(1)]
    pub lines: Lines,
}
