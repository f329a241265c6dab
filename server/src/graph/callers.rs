//! The calls of a method, told apart by the class that each is made on.

use itertools::Itertools;
use magesnap_format::context::Context;
use magesnap_format::di::Di;
use magesnap_format::receivers::{Object, Receivers};
use magesnap_format::records::code::{Body, Call, CallKind, Code, Value};
use magesnap_format::records::facts::{CODE, Index};
use magesnap_format::records::file::{Area, Language};
use magesnap_format::records::php::{Modifiers, TypeKind};
use magesnap_format::records::place::Place;
use magesnap_format::{FileRef, Scope};
use serde::Serialize;

use super::methods;
use crate::references::each;
use crate::{Result, Shop};

/// How sure it is that a call reaches the method. The surest sorts first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Match {
    /// On the class, on one that inherits the method, or on a type that is built as the class.
    Resolved,
    /// On a class below, which overrides the method.
    Override,
    /// On a type above, whose object may be of the class.
    Supertype,
    /// The receiver is not known.
    Name,
}

#[derive(Debug, Clone, Serialize)]
pub struct Site {
    #[serde(rename = "match")]
    pub certainty: Match,
    /// The class and the method that hold the call. For XML the element stands in `method`.
    pub class: Option<String>,
    pub method: String,
    pub called: String,
    /// The type that the call is made on.
    pub receiver: Option<String>,
    pub module: Option<String>,
    pub module_off: bool,
    #[serde(flatten)]
    pub place: Place,
}

/// The PHP files and templates that may call a method. Only its own file sees a private one.
pub fn files_calling<'a>(
    shop: &Shop<'a>,
    class: Option<&str>,
    method: &str,
) -> Result<Vec<FileRef<'a>>> {
    let member = class.map(|class| shop.types.method(class, method)).transpose()?.flatten();
    if let Some(member) = member
        && member.modifiers.has(Modifiers::PRIVATE)
        && member.owner.kind != TypeKind::Trait
    {
        return Ok(Vec::from_iter(shop.snapshot.file(&member.owner.file)?));
    }
    let holding = |index, name| shop.snapshot.files_with(index, name, Scope::Production);
    let mut files = holding(Index::Call, method)?;
    // A callback names its method in a string, and `new` names the class.
    files.extend(holding(Index::Text, method)?);
    if let Some(class) = class.filter(|_| method == "__construct") {
        files.extend(holding(Index::Class, class)?);
    }
    files.retain(|file| file.class.language != Language::Xml);
    Ok(files.into_iter().unique_by(|file| &file.file.path).collect())
}

/// The calls in `files` whose names are `wanted`, without those that cannot be on a `class`.
pub fn in_files(
    shop: &Shop<'_>,
    files: &[FileRef<'_>],
    class: Option<&str>,
    wanted: impl Fn(&str) -> bool + Sync,
) -> Result<Vec<Site>> {
    each(files, |file| {
        shop.check_time()?;
        let area = file.class.area.unwrap_or(Area::Global);
        let receivers = Receivers::wired(shop.snapshot, &shop.types, area);
        let (code, mut sites) = (file.facts(&CODE)?, Vec::new());
        for body in &code.bodies {
            let context = Context::new(&code, body).in_file(&file.path);
            let callbacks = callbacks(&code, body, &wanted);
            for call in body.calls.iter().filter(|call| wanted(&call.name)).chain(&callbacks) {
                let Some((certainty, receiver)) = judge(shop, receivers, context, call, class)?
                else {
                    continue;
                };
                sites.push(Site {
                    certainty,
                    class: code.class_of(body).map(str::to_owned),
                    method: body.name.clone(),
                    called: call.name.clone(),
                    receiver,
                    module: file.class.component.clone(),
                    module_off: methods::is_file_off(shop, &file)?,
                    place: file.place(call.line),
                });
            }
        }
        Ok(sites)
    })
}

/// Each argument of the form `[$object, 'method']`, as the call that it leads to.
fn callbacks(code: &Code, body: &Body, wanted: impl Fn(&str) -> bool) -> Vec<Call> {
    let arguments =
        body.calls.iter().flat_map(|call| call.arguments.iter().map(move |id| (call, *id)));
    let callbacks = arguments.filter_map(|(call, id)| {
        let Value::Array(items) = &code[id] else { return None };
        let [(_, receiver), (_, name)] = items[..] else { return None };
        let Value::Text(name) = &code[name] else { return None };
        let is_object =
            matches!(code[receiver], Value::This | Value::Class(_) | Value::Property(..));
        let (kind, arguments) = (CallKind::Method, Vec::new());
        (is_object && wanted(name)).then(|| Call {
            kind,
            name: name.clone(),
            receiver,
            arguments,
            ..*call
        })
    });
    callbacks.collect()
}

fn judge(
    shop: &Shop<'_>,
    receivers: Receivers<'_>,
    context: Context<'_>,
    call: &Call,
    class: Option<&str>,
) -> Result<Option<(Match, Option<String>)>> {
    if call.kind == CallKind::Function {
        return Ok(class.is_none().then_some((Match::Resolved, None)));
    }
    let mut objects = Vec::new();
    for object in receivers.of_call(context, call)? {
        let is_asked = class == Some(&object.class);
        objects.extend((is_asked || object.exists(&shop.types)?).then_some(object));
    }
    let (Some(class), Some(_)) = (class, objects.first()) else {
        let receiver = objects.into_iter().next().map(|object| object.class);
        return Ok(Some((receiver.as_ref().map_or(Match::Name, |_| Match::Resolved), receiver)));
    };
    let is_fixed =
        call.kind != CallKind::Method && context.class(call.receiver) != Some(context.this);
    let mut matches = Vec::new();
    for Object { class: receiver, .. } in objects {
        let found = relation(shop, &receiver, class, &call.name)?;
        let found = found.filter(|it| !is_fixed || *it == Match::Resolved);
        let is_own = context.code[call.receiver] == Value::This;
        // A parent's call on `$this` gets there whenever the object is of the class.
        let found =
            found.map(|it| if is_own && it == Match::Supertype { Match::Resolved } else { it });
        matches.extend(found.map(|certainty| (certainty, Some(receiver))));
    }
    Ok(matches.into_iter().min())
}

/// Whether calling `method` on a `receiver` can run it on a `class`.
pub fn relation(
    shop: &Shop<'_>,
    receiver: &str,
    class: &str,
    method: &str,
) -> Result<Option<Match>> {
    let (types, di) = (&shop.types, Di::new(shop.snapshot, &shop.types));
    let below = |subtype: &str| -> Result<Match> {
        let [own, asked] = [types.method(subtype, method)?, types.method(class, method)?];
        let is_overridden = own.zip(asked).is_some_and(|(own, asked)| {
            own.owner.name != asked.owner.name
                && asked.owner.kind != TypeKind::Interface
                && !asked.modifiers.has(Modifiers::ABSTRACT)
        });
        Ok(if is_overridden { Match::Override } else { Match::Resolved })
    };
    if types.is_a(receiver, class)? {
        return below(receiver).map(Some);
    }
    let is_above = types.is_a(class, receiver)?;
    for &area in if is_above { Area::ALL } else { &[Area::Global] } {
        let built = di.built(receiver, area)?;
        if !built.steps.is_empty() && types.is_a(&built.class, class)? {
            return below(&built.class).map(Some);
        }
    }
    Ok(is_above.then_some(Match::Supertype))
}
