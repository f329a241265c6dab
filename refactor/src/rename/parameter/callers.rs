//! The PHP that gives a constructor's parameter by its name: as a named argument, or as a key in an
//! array that is spread or goes to a factory or the object manager.

use std::collections::HashSet;

use itertools::Itertools;
use magesnap_analysis::references::{Occurrence, namesakes, references};
use magesnap_analysis::{ClassName, MemberName, Symbol, files};
use magesnap_format::FileRef;
use magesnap_format::records::place::Span;

use super::constructors::{Constructors, Reach};
use crate::rename::draft::{Draft, matches, pattern};
use crate::rename::source::{Source, is_php};
use crate::{Cause, Result};

/// The methods that take an array of arguments, perhaps after a class.
const BUILDERS: [&str; 2] = ["create", "getObject"];

/// Gives the named arguments and keys that may reach the constructors, which are listed too.
pub fn follow<'a>(
    draft: &mut Draft<'a>,
    constructors: &Constructors<'_>,
    new: &str,
) -> Result<Vec<(FileRef<'a>, Span)>> {
    let (old, mut naming) = (constructors.parameter, Vec::new());
    for name in &constructors.names {
        let found = references(draft.shop, &Symbol::Class(ClassName::new(name)))?;
        naming.extend(found.into_iter().map(|it| it.file));
    }
    naming.retain(|file| file.class.own || !file.class.development);
    let word = regex::escape(old);
    let given = pattern(&format!(r#"['"]{word}['"]\s*=>|[^$\w]{word}\s*:[^:]"#));
    let quoted = pattern(&format!(r#"['"]({word})['"]"#));
    let is_naming = HashSet::<_>::from_iter(naming.iter().map(|it| &it.file.path));
    let read = files::own_first([draft.own_code_with(&given)?, naming].concat());
    let is_read = HashSet::<_>::from_iter(read.iter().map(|it| &it.file.path));
    let create = Symbol::Method(MemberName::new("", BUILDERS[0]));
    let creations = namesakes(draft.shop, &create, |it| is_read.contains(&it.path))?;

    let mut unproved = Vec::new();
    for file in read {
        let (text, spellings) = (file.text()?, draft.shop.snapshot.spellings(file)?);
        let is_near = file.class.own && is_naming.contains(&file.path);
        let strings = if is_near { matches(&quoted, &text) } else { Vec::new() };
        if file.name() != "di.xml" {
            strings.iter().for_each(|span| draft.doubt(file, *span));
        }
        if !is_php(&file) {
            continue;
        }
        let source = &Source::read(&text, &spellings);
        let creations = creations.iter().filter(|it| it.file.path == file.path).collect();
        let mut calls = Calls { source, constructors, creations, names: vec![], unseen: vec![] };
        source.positions().filter(|at| source.at(*at).is("(")).try_for_each(|at| calls.read(at))?;
        for (at, reach) in calls.names.iter().copied() {
            let (token, quote) = (source.at(at), usize::from(source.at(at).content().is_some()));
            let span = Span::from(token.start + quote..token.bytes().end - quote);
            match reach {
                Reach::Yes => draft.replace(file, span, new)?,
                Reach::Maybe if file.class.own => unproved.push((file, span)),
                Reach::Both => {
                    let place = file.place(token.line);
                    return Cause::Entangled
                        .refuse(format!("{place} also gives `{old}` to another constructor"));
                }
                _ => {}
            }
        }
        for &(at, _) in calls.unseen.iter().filter(|it| file.class.own && it.1 == Reach::Yes) {
            draft.doubt(file, source.at(at).bytes().into());
        }
        let is_key = |span: &&Span| {
            let next = source.position_of(span.end);
            let is_set = source.at(next).is("]") && source.at(next + 1).is("=");
            (source.at(next).is("=>") || is_set) && calls.names.iter().all(|it| it.0 + 1 != next)
        };
        if calls.unseen.iter().any(|(_, reach)| *reach != Reach::No) {
            unproved.extend(strings.iter().filter(is_key).map(|span| (file, *span)));
        }
    }
    unproved.iter().for_each(|(file, span)| draft.doubt(*file, *span));
    Ok(unproved)
}

/// Reads the calls of one file.
struct Calls<'c> {
    source: &'c Source<'c>,
    constructors: &'c Constructors<'c>,
    /// Each call of `create`, with the classes that it may be made on.
    creations: Vec<&'c Occurrence<'c>>,
    /// The named arguments and keys that are the parameter's name.
    names: Vec<(usize, Reach)>,
    /// The arrays that are given, but made in another place.
    unseen: Vec<(usize, Reach)>,
}

impl Calls<'_> {
    fn read(&mut self, open: usize) -> Result<()> {
        let source = self.source;
        let is_label = |at: usize| source.at(at).is_name() && source.at(at + 1).is(":");
        let arguments = source.items(open);
        if source.before(open, 1).is_any(&BUILDERS) && source.before(open, 2).is("->") {
            let values = arguments.iter().map(|at| at + 2 * usize::from(is_label(*at)));
            return self.read_builder(open, &values.collect_vec());
        }
        for at in arguments {
            if is_label(at) && source.at(at).text == self.constructors.parameter {
                self.names.push((at, self.constructors.of_call(source, open)?));
            } else if source.at(at).is(".") && source.at(at + 2).is(".") {
                self.read_array(at + 3, self.constructors.of_call(source, open)?);
            }
        }
        Ok(())
    }

    fn read_builder(&mut self, open: usize, arguments: &[usize]) -> Result<()> {
        let (source, Some(&first)) = (self.source, arguments.first()) else { return Ok(()) };
        let is_class = source.at(first + 2).is("class") && source.at(first + 3).is(",");
        let is_name = is_class || source.at(first + 1).is(",");
        if let (Some(class), Some(&array)) =
            (source.spelling(first).filter(|_| is_name), arguments.get(1))
        {
            self.read_array(array, self.constructors.of_built(class.name)?);
            return Ok(());
        }
        let mut reaches = Vec::new();
        for it in &self.creations {
            if let Symbol::Method(method) = &it.symbol
                && it.span.start as usize == source.before(open, 1).start
            {
                reaches.push(self.constructors.of_factory(&method.class)?);
            }
        }
        let reach = reaches.into_iter().all_equal_value().unwrap_or(Reach::Maybe);
        arguments.iter().for_each(|at| self.read_array(*at, reach));
        Ok(())
    }

    fn read_array(&mut self, start: usize, reach: Reach) {
        let source = self.source;
        let open = start + usize::from(source.at(start).is("array"));
        let is_literal = source.at(open).is("[") || open > start;
        let is_whole = is_literal && source.at(source.closing(open) + 1).is_any(&[",", ")", "]"]);
        self.unseen.extend((!is_whole).then_some((start, reach)));
        for at in source.items(open).into_iter().filter(|_| is_literal) {
            let is_it = source.at(at).content() == Some(self.constructors.parameter);
            if is_it && source.at(at + 1).is("=>") {
                self.names.push((at, reach));
            } else if source.at(at).is(".") {
                self.unseen.push((at, reach));
            }
        }
    }
}
