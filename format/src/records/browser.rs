//! What templates and scripts say to each other without RequireJS: Alpine components and events.

use minicbor::{Decode, Encode};

use crate::words::word_enum;

#[derive(Debug, Clone, PartialEq, Encode, Decode)]
pub struct BrowserName {
    #[n(0)]
    pub role: BrowserRole,
    /// A part that PHP prints or a script computes is a `*`, and ends the name.
    #[n(1)]
    pub name: String,
    #[n(2)]
    pub line: u32,
}

word_enum! {
    /// What a line does with the name.
    BrowserRole {
        /// Declares a function in a template.
        0 Function = "function",
        /// Gives a component its name.
        1 Registration = "Alpine.data",
        2 Component = "x-data",
        3 Dispatch = "dispatches",
        4 Listener = "listens",
        /// Reads a member of customer data, which is a section if `di.xml` has one of that name.
        5 Section = "reads section",
    }
}
