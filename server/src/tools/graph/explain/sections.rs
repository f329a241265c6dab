//! From a section of an explanation to its parts.

use itertools::Itertools;
use magesnap_analysis::di::ChainCall;
use magesnap_analysis::graph::entries::{self, Start};
use magesnap_analysis::{Result, Shop, Symbol, config, phrases, resolve};
use magesnap_format::records::entry_point::Subject;
use magesnap_format::records::php::short_name;
use magesnap_format::records::place::Place;

use super::kinds::Section;
use super::{references, ways_in};
use crate::answer::{Answer, Paging, is_stock};
use crate::tool::Call;
use crate::tools::graph::tool_call::{Part, Question, ToolCall, call};
use crate::tools::text::find_method;
use crate::tools::wiring::di::find_plugin;

/// With more plugins or sources than this, none is the likely next question.
const FEW: usize = 2;
/// What every controller or resolver is.
const HANDLERS: [&str; 3] = ["ActionInterface", "AbstractAction", "ResolverInterface"];

pub struct Asker<'a> {
    pub shop: &'a Call<'a>,
    pub paging: Paging,
    /// Whether the name is one of several.
    pub is_brief: bool,
}

impl Asker<'_> {
    pub fn parts(&self, section: Section, name: &str) -> Result<Vec<Part>> {
        let Self { shop, is_brief, .. } = *self;
        let part = match section {
            Section::More(_) if is_brief => None,
            Section::Tool(call) | Section::More(call) => call.ask(shop)?,
            Section::Body => self.body(name)?,
            Section::Handler(kind) => match handler(shop, kind, name)? {
                Some(method) => self.body(&method)?,
                None => None,
            },
            Section::Plugins => return self.plugins(name),
            Section::WaysIn => self.ways_in(name, is_brief)?,
            Section::Raiser => {
                let emitters = phrases::emitters(shop, name)?;
                let first = emitters.first().filter(|_| emitters.len() <= FEW);
                match first.map(|(_, it)| method_at(shop, &it.place)).transpose()?.flatten() {
                    Some(method) => self.ways_in(&method, true)?,
                    None => None,
                }
            }
            Section::References => {
                let answer = references::find(shop, name, self.paging)?;
                (!answer.is_empty()).then(|| titled("Where it is named", answer))
            }
        };
        Ok(Vec::from_iter(part))
    }

    fn body(&self, method: &str) -> Result<Option<Part>> {
        let call: ToolCall = call!(find_method { method_name: method, is_part: !self.is_brief });
        call.ask(self.shop)
    }

    fn ways_in(&self, name: &str, is_brief: bool) -> Result<Option<Part>> {
        let (class, method) = name.split_once("::").unwrap_or_default();
        Ok(ways_in::find(self.shop, class, method, is_brief)?
            .map(|it| titled("How it is reached", it)))
    }

    /// A plugin that takes the method's place, or that the shop has added, comes with its body.
    fn plugins(&self, name: &str) -> Result<Vec<Part>> {
        let (class, method) = name.split_once("::").unwrap_or_default();
        let (target_class, target_method) = (Some(class.to_owned()), Some(method.to_owned()));
        let args = || find_plugin::Args {
            target_class: target_class.clone(),
            target_method: target_method.clone(),
            ..Default::default()
        };
        let call = ToolCall::new(find_plugin::tool().name, args(), |shop, args| {
            find_plugin::run(shop, args)
        });
        let Ok(answer) = find_plugin::run(self.shop, args()) else {
            return Ok(Vec::from_iter(call.ask(self.shop)?));
        };
        let calls = answer.calls();
        if calls.is_none() && self.is_brief {
            return Ok(Vec::new());
        }
        let is_general = |it: &&ChainCall| {
            is_stock(&it.code)
                && it.declared_for != class
                && HANDLERS.contains(&short_name(&it.declared_for))
        };
        if self.is_brief
            && calls.as_ref().is_some_and(|it| !it.is_empty() && it.iter().all(is_general))
        {
            let note =
                "Its only plugins are those that Magento has for every such class.".to_owned();
            return Ok(vec![Part::note(call.question, note)]);
        }
        let weighty =
            calls.into_iter().flatten().filter(|it| it.never_proceeds || !is_stock(&it.code));
        let places = weighty.map(|it| it.code.clone()).unique().collect_vec();
        let mut parts = vec![Part { question: call.question, answer: Box::new(answer) }];
        for place in places.iter().filter(|_| places.len() <= FEW) {
            if let Some(method) = method_at(self.shop, place)? {
                let call: ToolCall =
                    call!(find_method { method_name: method, is_part: true, is_beside: true });
                parts.extend(
                    call.ask(self.shop)?
                        .map(|it| Part { question: Question::titled("The plugin"), ..it }),
                );
            }
        }
        Ok(parts)
    }
}

fn titled(title: &'static str, answer: impl Answer) -> Part {
    Part { question: Question::titled(title), answer: Box::new(answer) }
}

fn method_at(shop: &Shop<'_>, place: &Place) -> Result<Option<String>> {
    let mut symbols = resolve::symbols(shop, &place.to_string())?.into_iter();
    Ok(symbols.find(|it| matches!(it, Symbol::Method(_))).map(|it| it.to_string()))
}

/// `Class::method`, of the class that is built in the entry point's area.
fn handler(shop: &Shop<'_>, kind: Subject, name: &str) -> Result<Option<String>> {
    if kind == Subject::Indexer {
        let indexer =
            config::indexers(shop)?.into_iter().map(|(it, _)| it).find(|it| it.id == name);
        return Ok(indexer.and_then(|it| it.class).map(|class| format!("{class}::executeFull")));
    }
    let entry = entries::find_of_kind(shop, name, kind, None)?.into_iter().next();
    let Some((Start::Method { class, method }, area)) = entry.map(|it| (it.start, it.area)) else {
        return Ok(None);
    };
    Ok(Some(format!("{}::{method}", shop.di().built(&class, area)?.class)))
}
