//! One thing that was found.

use std::fmt::{self, Display};

pub struct Line {
    subject: &'static str,
    found: String,
    state: State,
}

/// With what to do, unless all is well.
enum State {
    Ok,
    /// It may be as the user wants it.
    Note(String),
    /// Answers are missing or wrong until it is mended.
    Gap(String),
}

impl Line {
    pub fn ok(subject: &'static str, found: impl Display) -> Self {
        // A shop's files can put anything into a name.
        let found = found.to_string().replace(char::is_control, " ");
        Self { subject, found, state: State::Ok }
    }

    pub fn note(subject: &'static str, found: impl Display, remedy: impl Into<String>) -> Self {
        Self { state: State::Note(remedy.into()), ..Self::ok(subject, found) }
    }

    pub fn gap(subject: &'static str, found: impl Display, remedy: impl Into<String>) -> Self {
        Self { state: State::Gap(remedy.into()), ..Self::ok(subject, found) }
    }

    pub fn is_gap(&self) -> bool {
        matches!(self.state, State::Gap(_))
    }
}

impl Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (mark, remedy) = match &self.state {
            State::Ok => ("ok", None),
            State::Note(remedy) => ("note", Some(remedy)),
            State::Gap(remedy) => ("GAP", Some(remedy)),
        };
        write!(f, "{mark:<5}{:<13}{}", self.subject, self.found)?;
        remedy.map_or(Ok(()), |remedy| write!(f, "\n{:18}{remedy}", ""))
    }
}
