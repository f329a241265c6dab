//! Lists of calls, as `tests/frozen/*/calls.txt` and `golden/calls.txt` hold them.

use serde_json::Value;

/// A tool with its arguments as JSON, or `magesnap` with its words.
pub struct Call {
    pub program: String,
    pub arguments: String,
    /// Each a JSON pointer, and the value that the answer must hold there.
    pub known: Vec<(String, Value)>,
}

impl Call {
    pub fn read_all(text: &str) -> Vec<Self> {
        let mut calls = Vec::<Self>::new();
        for line in text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
            let (first, rest) = line.trim().split_once(' ').unwrap();
            if line.starts_with(' ') {
                calls.last_mut().unwrap().known.push((first.to_owned(), parse(rest)));
            } else {
                let (program, arguments) = (first.to_owned(), rest.to_owned());
                calls.push(Self { program, arguments, known: Vec::new() });
            }
        }
        calls
    }

    pub fn is_command(&self) -> bool {
        self.program == "magesnap"
    }

    pub fn words(&self) -> Vec<&str> {
        self.arguments.split(' ').collect()
    }

    /// The tool's arguments, asking for `format`.
    pub fn asking_for(&self, format: &str) -> Value {
        let mut arguments = parse(&self.arguments);
        arguments["format"] = format.into();
        arguments
    }
}

pub fn parse(text: &str) -> Value {
    serde_json::from_str(text).unwrap_or_else(|cause| panic!("{cause}: {text}"))
}
