//! The places in PHP bodies and templates that spell a name, and the calls that it goes to.

use foldhash::{HashMap, HashSet};
use magesnap_format::FileRef;
use magesnap_format::records::code::{Body, Call, Code, Mention, Usage, Value, ValueId};
use magesnap_format::records::facts::CODE;
use magesnap_format::records::sql;

use super::declarations::Wanted;
use crate::Result;

/// How a place comes to name something.
#[derive(Debug, Clone, PartialEq)]
pub enum Spelling {
    Literal,
    /// By a constant or a property, as it is written.
    Through(String),
    /// In a piece of SQL. A table has the keyword before it.
    Sql(Option<String>),
    /// Joined from parts. Those that only the running shop knows give a pattern with `*`.
    Joined(Option<String>),
}

/// A file with the places where it spells the name.
pub struct PhpFile<'a> {
    file: FileRef<'a>,
    code: Code,
    pub(super) hits: Vec<Hit>,
}

pub(super) struct Hit {
    pub body: usize,
    pub mention: Mention,
    pub spelling: Spelling,
}

impl<'a> PhpFile<'a> {
    pub(super) fn naming(file: FileRef<'a>, wanted: &Wanted<'_>) -> Result<Option<Self>> {
        let code = file.facts(&CODE)?;
        let mut spellings = HashMap::default();
        for (id, value) in code.numbered() {
            spellings.extend(spelling(file, &code, value, wanted)?.map(|spelling| (id, spelling)));
        }
        if spellings.is_empty() {
            return Ok(None);
        }
        let mut hits = Vec::new();
        for (position, body) in code.bodies.iter().enumerate() {
            // A property leaves no mention, so it counts where it is passed on.
            let passed = body.calls.iter().flat_map(|call| {
                let properties =
                    call.arguments.iter().filter(|id| matches!(code[**id], Value::Property(..)));
                properties.map(|&value| Mention { value, line: call.line, usage: Usage::Argument })
            });
            hits.extend(body.mentions.iter().cloned().chain(passed).filter_map(|mention| {
                Some(Hit {
                    body: position,
                    spelling: spellings.get(&mention.value)?.clone(),
                    mention,
                })
            }));
        }
        hits.sort_by_key(|hit| hit.mention.line);
        Ok((!hits.is_empty()).then_some(Self { file, code, hits }))
    }

    pub fn sites(&self) -> impl Iterator<Item = Site<'_>> {
        self.hits.iter().map(|Hit { body, mention, spelling }| Site {
            file: self.file,
            code: &self.code,
            body: &self.code.bodies[*body],
            value: mention.value,
            line: mention.line,
            usage: mention.usage,
            spelling,
        })
    }
}

fn spelling(
    file: FileRef<'_>,
    code: &Code,
    value: &Value,
    wanted: &Wanted<'_>,
) -> Result<Option<Spelling>> {
    Ok(match value {
        Value::Text(text) if text == wanted.name => Some(Spelling::Literal),
        Value::Text(text) if text.contains(wanted.name) => {
            let words = sql::words(text).into_iter().filter(|word| word.text == wanted.name);
            let keyword = words.map(|word| word.keyword).max();
            keyword.map(|keyword| Spelling::Sql(keyword.map(str::to_ascii_uppercase)))
        }
        Value::Constant(class, name) => {
            let own = || code.bodies.iter().find_map(|body| code.class_of(body));
            let constant = match code.text(*class).unwrap_or_default() {
                "static" => wanted.late_constant(own().unwrap_or_default(), name)?,
                class => wanted.constant(class, name)?,
            };
            constant.map(Spelling::Through)
        }
        Value::Property(owner, name) => {
            let is_own = matches!(code[*owner], Value::This | Value::Class(_));
            (is_own && wanted.is_default_of(file, name))
                .then(|| Spelling::Through(format!("${name}")))
        }
        _ => None,
    })
}

#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub file: FileRef<'a>,
    pub code: &'a Code,
    pub body: &'a Body,
    pub value: ValueId,
    pub line: u32,
    pub usage: Usage,
    pub spelling: &'a Spelling,
}

impl<'a> Site<'a> {
    /// The call that is given the name: as an argument, inside one, or by way of a variable.
    pub fn call(&self) -> Option<&'a Call> {
        if matches!(self.usage, Usage::Compared | Usage::KeyRead) {
            return None;
        }
        // Equal strings are one value, so the lines must tell which call this mention goes to.
        let is_in_reach = |call: &&Call| match self.usage {
            Usage::Argument => call.line <= self.line,
            Usage::Other | Usage::KeyWritten => call.line >= self.line,
            _ => true,
        };
        let takers = self.takers(self.value).into_iter().filter(is_in_reach);
        takers.min_by_key(|call| call.line.abs_diff(self.line))
    }

    /// The calls of the body that have `value` in an argument.
    pub fn takers(&self, value: ValueId) -> Vec<&'a Call> {
        let mut search = Search::new(self.code, value);
        let takes = |call: &&Call| call.arguments.iter().any(|id| search.is_in(*id));
        self.body.calls.iter().filter(takes).collect()
    }

    /// Whether `argument` is the name, or has it inside.
    pub fn is_in(&self, argument: ValueId) -> bool {
        Search::new(self.code, self.value).is_in(argument)
    }

    /// The value that stands for what a call of this body returns, if anything uses it.
    pub fn result_of(&self, call: &Call) -> Option<ValueId> {
        let position = self.body.calls.iter().position(|other| std::ptr::eq(other, call))?;
        let result = Value::Result(position as u32);
        self.code.numbered().find(|(_, it)| **it == result).map(|(id, _)| id)
    }
}

/// Tells which values are built from `wanted`.
struct Search<'a> {
    code: &'a Code,
    wanted: ValueId,
    /// Values share their parts, so each is opened once, until something is found.
    opened: HashSet<ValueId>,
}

impl<'a> Search<'a> {
    fn new(code: &'a Code, wanted: ValueId) -> Self {
        Self { code, wanted, opened: HashSet::default() }
    }

    fn is_in(&mut self, whole: ValueId) -> bool {
        let (mut next, mut pending) = (Some(whole), Vec::new());
        while let Some(id) = next.take().or_else(|| pending.pop()) {
            if id == self.wanted {
                self.opened.clear();
                return true;
            }
            // A value refers only to those before it.
            if id < self.wanted {
                continue;
            }
            let mut is_new = || self.opened.insert(id);
            match &self.code[id] {
                Value::Concat(parts) | Value::Either(parts) if is_new() => pending.extend(parts),
                Value::Array(items) if is_new() => {
                    pending.extend(items.iter().flat_map(|&(key, item)| [key, item]));
                }
                Value::With { array, key, value } if is_new() => {
                    pending.extend([array, key, value])
                }
                Value::Typed(inner, _) if is_new() => pending.push(*inner),
                _ => {}
            }
        }
        false
    }
}
