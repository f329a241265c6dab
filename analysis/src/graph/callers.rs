//! The calls of a method, told apart by the class that each is made on.

use magesnap_format::FileRef;
use magesnap_format::records::code::{Body, Call, CallKind, Code, Value};
use magesnap_format::records::facts::{CODE, Index};
use magesnap_format::records::file::{Area, Language};
use magesnap_format::records::php::{Modifiers, TypeKind};
use magesnap_format::records::place::Place;
use magesnap_lookup::context::Context;
use magesnap_lookup::di::Di;
use magesnap_lookup::receivers::Receivers;
use magesnap_lookup::types::Memo;
use serde::Serialize;

use super::Certainty;
use super::neighbours::Neighbours;
use crate::{Result, Shop, files};

#[derive(Debug, Clone, Serialize)]
pub struct CallSite {
    #[serde(rename = "match")]
    pub certainty: Certainty,
    /// The class and the method that hold the call. For XML the element stands in `method`.
    pub class: Option<String>,
    pub method: String,
    pub called: String,
    /// The type that the call is made on.
    pub receiver: Option<String>,
    pub module: Option<String>,
    pub module_off: bool,
    /// A test puts something else in its place.
    #[serde(rename = "mock", skip_serializing_if = "std::ops::Not::not")]
    pub is_mock: bool,
    #[serde(flatten)]
    pub place: Place,
}

pub struct Callers {
    pub sites: Vec<CallSite>,
    /// Whether some may be missing.
    pub is_partial: bool,
}

/// The calls of a method. If more than `max_files` call one of that name, only the neighbours of
/// the class are read.
pub fn callers_of(shop: &Shop<'_>, class: &str, method: &str, max_files: usize) -> Result<Callers> {
    let mut files = files_calling(shop, Some(class), method)?;
    let is_partial = files.len() > max_files;
    if is_partial {
        Neighbours::new(shop, class)?.narrow(&mut files);
    }
    Ok(Callers { sites: calls_in(shop, &files, Some(class), &[method])?, is_partial })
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
    let holding = |index, name| files::holding(shop, index, name);
    let mut files = holding(Index::Call, method)?;
    // A callback names its method in a string, and `new` names the class.
    files.extend(holding(Index::Text, method)?);
    if let Some(class) = class.filter(|_| method == "__construct") {
        files.extend(holding(Index::Class, class)?);
    }
    files.retain(|file| file.class.language != Language::Xml);
    Ok(files::distinct(files))
}

/// The calls of `methods` in `files`, without those that cannot be on a `class`.
pub fn calls_in(
    shop: &Shop<'_>,
    files: &[FileRef<'_>],
    class: Option<&str>,
    methods: &[&str],
) -> Result<Vec<CallSite>> {
    let search = Search { shop, class, methods, relations: Memo::default() };
    files::each(files, |file| search.in_file(file))
}

struct Search<'a> {
    shop: &'a Shop<'a>,
    class: Option<&'a str>,
    methods: &'a [&'a str],
    /// By `Receiver::method`. Most calls of a common name are made on the same few types.
    relations: Memo<Option<Certainty>>,
}

impl Search<'_> {
    fn wants(&self, name: &str) -> bool {
        self.methods.iter().any(|method| method.eq_ignore_ascii_case(name))
    }

    fn in_file(&self, file: FileRef<'_>) -> Result<Vec<CallSite>> {
        let shop = self.shop;
        shop.check_time()?;
        let area = file.class.area.unwrap_or(Area::Global);
        let receivers = Receivers::wired(shop.snapshot, &shop.types, area);
        let (code, mut sites) = (file.facts(&CODE)?, Vec::new());
        for body in &code.bodies {
            let context = Context::new(&code, body).in_file(&file.path);
            let callbacks = callbacks(&code, body, |name| self.wants(name));
            for call in body.calls.iter().filter(|call| self.wants(&call.name)).chain(&callbacks) {
                let Some((certainty, receiver)) = self.judge(receivers, context, call)? else {
                    continue;
                };
                sites.push(CallSite {
                    certainty,
                    class: code.class_of(body).map(str::to_owned),
                    method: body.name.clone(),
                    called: call.name.clone(),
                    receiver,
                    module: file.class.component.clone(),
                    module_off: files::is_file_off(shop, &file)?,
                    is_mock: false,
                    place: file.place(call.line),
                });
            }
        }
        Ok(sites)
    }

    /// How surely a call reaches the method, with the type that it is made on, if it can at all.
    fn judge(
        &self,
        receivers: Receivers<'_>,
        context: Context<'_>,
        call: &Call,
    ) -> Result<Option<(Certainty, Option<String>)>> {
        if call.kind == CallKind::Function {
            return Ok(self.class.is_none().then_some((Certainty::Resolved, None)));
        }
        // A doc comment may name a class that does not exist, which tells nothing.
        let mut known = Vec::new();
        for object in receivers.of_call(context, call)? {
            if self.class == Some(&object.class) || object.exists(&self.shop.types)? {
                known.push(object.class);
            }
        }
        if known.is_empty() {
            // Every class has a constructor, so that name alone fits nothing.
            let may_fit = self.class.is_none() || call.name != "__construct";
            return Ok(may_fit.then_some((Certainty::Name, None)));
        }
        let Some(class) = self.class else {
            return Ok(Some((Certainty::Resolved, known.into_iter().next())));
        };
        // `Other::method()` and `parent::method()` run that class's method, whatever the object is.
        let is_fixed =
            call.kind != CallKind::Method && context.class(call.receiver) != Some(context.this);
        let is_own = context.code[call.receiver] == Value::This;
        let mut matches = Vec::new();
        for receiver in known {
            let key = format!("{receiver}::{}", call.name);
            let relate = || relation(self.shop, &receiver, class, &call.name);
            let certainty = match self.relations.get_or_make(&key, relate)? {
                Some(Certainty::Resolved) => Certainty::Resolved,
                // A parent's call on `$this` gets there whenever the object is of the class.
                Some(Certainty::Supertype) if is_own && !is_fixed => Certainty::Resolved,
                Some(other) if !is_fixed => other,
                _ => continue,
            };
            matches.push((certainty, Some(receiver)));
        }
        Ok(matches.into_iter().min())
    }
}

/// Each argument of the form `[$object, 'method']`, as the call that it leads to.
pub(crate) fn callbacks(code: &Code, body: &Body, wanted: impl Fn(&str) -> bool) -> Vec<Call> {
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

/// Whether calling `method` on a `receiver` can run it on a `class`.
pub fn relation(
    shop: &Shop<'_>,
    receiver: &str,
    class: &str,
    method: &str,
) -> Result<Option<Certainty>> {
    let (types, di) = (&shop.types, Di::new(shop.snapshot, &shop.types));
    let below = |subtype: &str| -> Result<Certainty> {
        let [own, asked] = [types.method(subtype, method)?, types.method(class, method)?];
        let is_overridden = own.zip(asked).is_some_and(|(own, asked)| {
            own.owner.name != asked.owner.name
                && asked.owner.kind != TypeKind::Interface
                && !asked.modifiers.has(Modifiers::ABSTRACT)
        });
        Ok(if is_overridden { Certainty::Override } else { Certainty::Resolved })
    };
    if types.is_a(receiver, class)? {
        return below(receiver).map(Some);
    }
    let is_above = types.is_a(class, receiver)?;
    if !is_above && (types.is_too_deep(receiver)? || types.is_too_deep(class)?) {
        return Ok(Some(Certainty::Name));
    }
    // Only a type above the class is likely to have it as one area's preference.
    for &area in if is_above { Area::ALL } else { &[Area::Global] } {
        let built = di.built(receiver, area)?;
        if !built.steps.is_empty() && types.is_a(&built.class, class)? {
            return below(&built.class).map(Some);
        }
    }
    Ok(is_above.then_some(Certainty::Supertype))
}
