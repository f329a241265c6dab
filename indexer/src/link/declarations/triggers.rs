//! Database triggers: those of `mview.xml` subscriptions, and those that setup code creates.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use itertools::Itertools;
use magesnap_format::records::code::GAP;
use magesnap_format::records::code::{Body, Code, Value, ValueId};
use magesnap_format::records::facts::{CODE, Index};
use magesnap_format::records::indexer::{Subscription, TRIGGERS, Trigger, View};
use magesnap_format::{FileRef, Result, Scope};
use magesnap_lookup::context::Context;
use magesnap_lookup::strings::Strings;
use regex::Regex;

use crate::link::Linker;
use crate::link::schema::names;
use crate::scan::text::regex;

const EVENTS: [&str; 3] = ["INSERT", "UPDATE", "DELETE"];
const CREATE: &str = "createTrigger";
/// The adapter's methods that run the SQL which they are given.
const QUERIES: [&str; 5] = ["query", "rawQuery", "multiQuery", "exec", "run"];

static STATEMENT: LazyLock<Regex> = LazyLock::new(|| {
    let name = "`?([A-Za-z0-9_*$]+)`?";
    let head =
        r"CREATE\s+(?:OR\s+REPLACE\s+)?(?:DEFINER\S*\s+)?TRIGGER\s+(?:IF\s+NOT\s+EXISTS\s+)?";
    regex(&format!(r"(?i){head}{name}\s+(BEFORE|AFTER|\*)\s+([A-Z*]+)\s+ON\s+{name}"))
});

pub fn link(linker: &mut Linker<'_>, views: &[View]) -> Result<()> {
    let subscriptions = views.iter().flat_map(|view| view.subscriptions.iter().cloned());
    let by_table = subscriptions.into_group_map_by(|subscription| subscription.table.clone());
    let mut triggers: BTreeMap<String, Vec<Trigger>> =
        by_table.into_iter().map(|(table, list)| (table, of_subscriptions(&list))).collect();

    let shop = linker.shop;
    let mut files = Vec::new();
    for call in QUERIES.into_iter().chain([CREATE]) {
        files.extend(shop.snapshot.files_with(Index::Call, call, Scope::Production)?);
    }
    files.retain(|file| {
        let module = shop.components.of_file(file);
        shop.file(&file.path).is_some() && module.is_none_or(|module| module.enabled)
    });
    let strings = Strings::new(shop.types());
    for file in files.into_iter().unique_by(|file| &file.file.path) {
        let code = file.facts(&CODE)?;
        for body in &code.bodies {
            for trigger in (Setup { file, code: &code, body, strings: &strings }).triggers()? {
                triggers.entry(trigger.table.clone()).or_default().push(trigger);
            }
        }
    }
    linker.out.put_all(&TRIGGERS, &triggers);
    Ok(())
}

/// Mirrors `Mview\View\Subscription::create`: the views of one table share three triggers.
fn of_subscriptions(subscriptions: &[Subscription]) -> Vec<Trigger> {
    let Some(Subscription { table, place, .. }) = subscriptions.first() else { return Vec::new() };
    let trigger = |event: &str| Trigger {
        name: names::trigger(table, "AFTER", event),
        table: table.clone(),
        time: "AFTER".to_owned(),
        event: event.to_owned(),
        subscriptions: subscriptions.to_vec(),
        created_by: None,
        place: place.clone(),
    };
    EVENTS.map(trigger).into()
}

/// One method of a patch, a setup script or a command.
struct Setup<'a> {
    file: FileRef<'a>,
    code: &'a Code,
    body: &'a Body,
    strings: &'a Strings<'a>,
}

impl Setup<'_> {
    fn triggers(&self) -> Result<Vec<Trigger>> {
        const SETTERS: [&str; 4] = ["setName", "setTime", "setEvent", "setTable"];
        let mut triggers = Vec::new();
        let mut built = SETTERS.map(|_| GAP.to_owned());
        for call in &self.body.calls {
            if let Some(at) = SETTERS.iter().position(|setter| *setter == call.name) {
                built[at] = self.text(call.argument(0))?;
            } else if call.name == CREATE {
                triggers.push(self.trigger(built.each_ref().map(String::as_str), call.line));
            } else if QUERIES.contains(&call.name.as_str()) {
                for statement in STATEMENT.captures_iter(&self.text(call.argument(0))?) {
                    triggers.push(self.trigger(statement.extract().1, call.line));
                }
            }
        }
        Ok(triggers)
    }

    /// The text of a value, in which a table's name stands for the call that adds its prefix.
    fn text(&self, value: ValueId) -> Result<String> {
        let context = Context::new(self.code, self.body);
        let part = |id: &ValueId| -> Result<String> {
            let call = match self.code[*id] {
                Value::Result(position) => context.call(position),
                _ => None,
            };
            let call = call.filter(|call| matches!(&*call.name, "getTable" | "getTableName"));
            let texts = self.strings.resolve(context, call.map_or(*id, |call| call.argument(0)))?;
            Ok(texts.into_iter().exactly_one().unwrap_or_else(|_| GAP.to_owned()))
        };
        match &self.code[value] {
            Value::Concat(parts) => parts.iter().map(part).collect(),
            _ => part(&value),
        }
    }

    fn trigger(&self, [name, time, event, table]: [&str; 4], line: u32) -> Trigger {
        let class = self.code.class_of(self.body).unwrap_or(self.file.name());
        Trigger {
            name: name.to_owned(),
            table: table.to_owned(),
            time: time.to_ascii_uppercase(),
            event: event.to_ascii_uppercase(),
            subscriptions: Vec::new(),
            created_by: Some(format!("{class}::{}", self.body.name)),
            place: self.file.place(line),
        }
    }
}
