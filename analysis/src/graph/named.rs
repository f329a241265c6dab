//! The settings, email templates and templates that methods name as they run.

use std::collections::VecDeque;

use foldhash::HashSet;
use itertools::Itertools;
use magesnap_format::records::code::{Call, CallKind, Value};
use magesnap_format::records::di::Argument;
use magesnap_format::records::email::EMAIL_TEMPLATES;
use magesnap_format::records::file::Area;
use magesnap_format::records::place::Place;
use magesnap_format::records::setting::SETTINGS;
use magesnap_lookup::context::Context;
use magesnap_lookup::receivers::Receivers;
use magesnap_lookup::strings::Strings;
use magesnap_lookup::types::Member;
use serde::Serialize;

use crate::{Result, Shop};

/// Its base classes name the same for every block and model.
const FRAMEWORK: &str = r"Magento\Framework\";
/// The methods of `ScopeConfigInterface`.
const READING: [&str; 2] = ["getValue", "isSetFlag"];
/// An email's id lies many calls deep, where a walk has long run out. These words lead there.
const MAIL_WORDS: [&str; 4] = ["template", "mail", "sender", "notif"];

#[derive(Clone, Serialize)]
pub struct Named {
    pub name: String,
    /// The setting whose default is the email template, if the code names that.
    pub setting: Option<String>,
    /// `Class::method`.
    pub by: String,
    #[serde(flatten)]
    pub place: Place,
}

/// Each name once, at the first method that has it.
#[derive(Default)]
pub struct Names {
    pub settings: Vec<Named>,
    pub emails: Vec<Named>,
    pub templates: Vec<Named>,
}

/// A method, with the class of the object that it runs on.
pub type Running = (String, Member);

impl Names {
    /// Those of the methods that a class has outside the framework.
    pub fn of_class(shop: &Shop<'_>, class: &str) -> Result<Self> {
        let mut methods = shop.types.methods(class)?;
        methods.retain(|it| it.owner.name == class || !it.owner.name.starts_with(FRAMEWORK));
        Self::of(shop, Area::Global, methods.into_iter().map(|it| (class.to_owned(), it)))
    }

    /// Also of what the methods call on `$this`, and on objects that have to do with mail.
    pub fn of(
        shop: &Shop<'_>,
        area: Area,
        methods: impl IntoIterator<Item = Running>,
    ) -> Result<Self> {
        let (mut pending, mut seen) = (VecDeque::from_iter(methods), HashSet::default());
        let (mut names, mut texts) = (Self::default(), HashSet::default());
        while let Some((class, member)) = pending.pop_front() {
            shop.check_time()?;
            let by = format!("{}::{}", member.owner.name, member.name);
            let is_new = seen.insert((class.clone(), by.clone()));
            let Some((code, body)) = shop.types.body(&member)?.filter(|_| is_new) else { continue };
            let context = Context::new(code, body).on(&class);
            for (name, line) in spelled(shop, area, context)? {
                if texts.insert(name.clone()) {
                    let place = Place::new(&member.owner.file, line);
                    names.add(shop, Named { name, setting: None, by: by.clone(), place })?;
                }
            }
            pending.extend(helpers(shop, area, context)?);
        }
        names.emails = names.emails.into_iter().unique_by(|it| it.name.clone()).collect();
        Ok(names)
    }

    fn add(&mut self, shop: &Shop<'_>, named: Named) -> Result<()> {
        let is_email = |id: &str| -> Result<bool> {
            Ok(is_key(id) && shop.snapshot.get(&EMAIL_TEMPLATES, id)?.is_some())
        };
        if named.name.ends_with(".phtml") && named.name != ".phtml" {
            self.templates.push(named);
        } else if is_email(&named.name)? {
            self.emails.push(named);
        } else if is_key(&named.name)
            && let Some(setting) = shop.snapshot.get(&SETTINGS, &named.name)?
        {
            for default in setting.defaults.iter().filter_map(|it| it.value.as_deref()) {
                if is_email(default.trim())? {
                    let (name, setting) = (default.trim().to_owned(), Some(named.name.clone()));
                    self.emails.push(Named { name, setting, ..named.clone() });
                }
            }
            self.settings.push(named);
        }
        Ok(())
    }
}

/// Whether a text can be an id or a path, and so is worth looking up.
fn is_key(text: &str) -> bool {
    text.contains(['_', '/']) && !text.contains(char::is_whitespace)
}

/// The strings that a body writes, takes from a constant list, or reads as the path of a setting.
fn spelled(shop: &Shop<'_>, area: Area, context: Context<'_>) -> Result<Vec<(String, u32)>> {
    let Context { code, body, .. } = context;
    let written = body.mentions.iter().filter(|it| !matches!(code[it.value], Value::Class(_)));
    let mut values = written.map(|it| (it.value, it.line)).collect_vec();
    for call in &body.calls {
        let passed = call.arguments.iter().filter(|id| match &code[**id] {
            Value::Element(list, _) => matches!(code[*list], Value::Constant(..)),
            Value::Property(..) => READING.contains(&call.name.as_str()),
            _ => false,
        });
        values.extend(passed.map(|id| (*id, call.line)));
    }
    let injected = |name: &str| {
        let argument = shop.di().argument(context.this, name, area).ok()??;
        Argument::text_among(&[argument], name).map(str::to_owned)
    };
    let (strings, mut found) = (Strings::with_arguments(&shop.types, &injected), Vec::new());
    for (value, line) in values {
        found.extend(strings.known(context, value)?.into_iter().map(|text| (text, line)));
    }
    Ok(found)
}

fn helpers(shop: &Shop<'_>, area: Area, context: Context<'_>) -> Result<Vec<Running>> {
    let (receivers, mut found) = (Receivers::wired(shop.snapshot, &shop.types, area), Vec::new());
    for call in context.body.calls.iter().filter(|call| call.is_method()) {
        if call.kind == CallKind::Parent || context.code[call.receiver] == Value::This {
            let class = context.class(call.receiver).unwrap_or(context.this);
            let member = shop.types.method(class, &call.name)?;
            found.extend(member.map(|member| (context.this.to_owned(), member)));
        } else if is_about_mail(context, call) {
            for object in receivers.built_for_call(&receivers.of_call(context, call)?, call)? {
                let member = shop.types.method(&object.class, &call.name)?;
                found.extend(member.map(|member| (object.class, member)));
            }
        }
    }
    found.retain(|(_, member)| !member.owner.name.starts_with(FRAMEWORK));
    Ok(found)
}

/// By the name of the method, or of the property or getter that gives its object.
fn is_about_mail(context: Context<'_>, call: &Call) -> bool {
    let object = match &context.code[call.receiver] {
        Value::Property(_, name) => Some(name),
        Value::Result(position) => context.call(*position).map(|getter| &getter.name),
        _ => None,
    };
    let names = object.map(|object| format!("{object} {}", call.name).to_ascii_lowercase());
    names.is_some_and(|names| MAIL_WORDS.iter().any(|word| names.contains(word)))
}
