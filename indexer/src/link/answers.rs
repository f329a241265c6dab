//! All that link stages can learn from one file. What is alike before and after an edit needs no link.

use magesnap_format::records::facts::Facts;
use magesnap_format::records::hierarchy::TypeHead;
use magesnap_format::records::php::Type;
use magesnap_format::records::place::Lines;
use magesnap_format::trace::{Digest, Question};
use magesnap_format::{FileRef, Result, encode};

use super::{EARLY_STAGES, STAGES, di};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Asker {
    /// Each stage that has noted this question.
    Of(Digest),
    /// The stage of this role, which is handed the file.
    Reader(&'static str),
    /// Whoever rests on what any file declares.
    Declarations,
    /// Whoever rests on the hierarchy of types, but not on their lines.
    Hierarchy,
}

/// Each with a digest of the file's path, its class and what is learnt.
pub fn of_file(file: FileRef<'_>) -> Result<Vec<(Asker, blake3::Hash)>> {
    let (path, facts) = (file.path.as_str(), Facts::read(file)?);
    let digest = |learnt: &[u8]| blake3::hash(&[&encode((path, &file.class)), learnt].concat());
    let of = |question: Question<'_>| Asker::Of(question.digest());

    let whole = digest(&file.hash);
    let names = facts.names().map(|(index, name)| of(Question::Name(&index.key(name))));
    let of_whole = [Question::Everything, Question::File(path)].map(of).into_iter().chain(names);
    let mut answers = Vec::from_iter(of_whole.map(|asker| (asker, whole)));
    answers.push((of(Question::Presence(path)), digest(&[])));
    for stage in EARLY_STAGES.iter().chain(STAGES) {
        if !file.class.development && (stage.reads)(&file) {
            answers.push((Asker::Reader(stage.role.0), digest(&(stage.takes)(file)?)));
        }
    }

    let mut heads = TypeHead::all(&file, &facts.symbols);
    if !heads.is_empty() {
        let development = file.class.development;
        answers.push((of(Question::TypeHeads { development }), digest(&encode(&heads))));
        heads.iter_mut().for_each(|head| head.entry.line = 0);
        answers.push((Asker::Hierarchy, digest(&encode(&heads))));
    }
    let types = &facts.symbols.types;
    if !types.is_empty() {
        // Namesakes are told apart by their lines, so it counts which types share one.
        let ties =
            Vec::from_iter(types.windows(2).map(|it| it[0].lines.start == it[1].lines.start));
        let declared = digest(&encode((Vec::from_iter(types.iter().cloned().map(unplaced)), ties)));
        answers.extend(
            [of(Question::Declarations(path)), Asker::Declarations].map(|it| (it, declared)),
        );
        answers.push((of(Question::Proceeding(path)), digest(&encode(di::proceeding(&facts)))));
    }
    for assignment in facts.code.bodies.iter().flat_map(|body| &body.assignments) {
        answers.push((of(Question::Assigning(path, &assignment.property)), digest(&[])));
    }
    for (position, declared) in types.iter().enumerate() {
        let methods = declared.methods.iter().map(|it| (&it.name, it.lines, it.name_span));
        for (name, lines, span) in
            methods.chain([(&declared.name, declared.lines, declared.name_span)])
        {
            let place = digest(&encode((position, lines.start, span)));
            answers.push((of(Question::Place(path, name)), place));
        }
    }
    Ok(answers)
}

/// Without what an edit of a body or of a comment's prose changes.
fn unplaced(mut declared: Type) -> Type {
    for method in declared.methods.iter_mut().chain(&mut declared.magic_methods) {
        (method.lines, method.name_span, method.summary) = Default::default();
        method.parameters.iter_mut().for_each(|it| (it.line, it.name_span) = (0, None));
    }
    for property in declared.properties.iter_mut().chain(&mut declared.assigned_properties) {
        (property.line, property.name_span) = (0, None);
    }
    declared.constants.iter_mut().for_each(|it| (it.line, it.name_span) = (0, None));
    Type { lines: Lines::default(), name_span: None, summary: String::new(), ..declared }
}
