//! What to ask about each kind of name.

use magesnap_analysis::resolve::guess::Guess;
use magesnap_analysis::{IdKind, Symbol};
use magesnap_format::records::entry_point::Subject;

use self::Section::{Body, Handler, More, Plugins, Raiser, References, WaysIn};
use crate::tools::graph::calls::{find_callers, find_event_flow, trace_call_chain};
use crate::tools::graph::data::{find_attribute, find_table_usage, trace_data_flow};
use crate::tools::graph::error_parser;
use crate::tools::graph::flows::trace_flow::{self, Depth, EntryType};
use crate::tools::graph::flows::{trace_api, trace_shipping_chain};
use crate::tools::graph::impact::{find_test, impact_analysis};
use crate::tools::graph::tool_call::{ToolCall, call};
use crate::tools::storefront::{
    find_block, find_js, find_layout, find_template, find_translation, find_ui_component,
};
use crate::tools::text::{find_class, find_method, grep, list_files, read, search};
use crate::tools::wiring::data::{find_db_schema, find_fieldset, find_trigger};
use crate::tools::wiring::di::{find_di_wiring, find_plugin, trace_dependency};
use crate::tools::wiring::entry_points::{find_api, find_controller, find_cron, find_graphql};
use crate::tools::wiring::{find_config, module_structure, trace_config, validate_config};

pub struct Kind {
    pub noun: &'static str,
    /// Whether the name is declared as such, and is not only guessed to be one.
    pub is_exact: bool,
    /// What is given, the most useful first.
    pub parts: Vec<Section>,
    /// The calls that are only suggested.
    pub deeper: Vec<ToolCall>,
}

pub enum Section {
    Tool(ToolCall),
    /// One that is given only for a name that is asked alone.
    More(ToolCall),
    /// That of the method, with what it reads and calls.
    Body,
    /// That of the method which an entry point of this kind starts.
    Handler(Subject),
    /// Those of the method, with the bodies of the ones that change most.
    Plugins,
    WaysIn,
    /// The ways in to the method that raises the message.
    Raiser,
    References,
}

impl From<ToolCall> for Section {
    fn from(call: ToolCall) -> Self {
        Self::Tool(call)
    }
}

fn kind<const P: usize, const D: usize>(
    noun: &'static str,
    parts: [Section; P],
    deeper: [ToolCall; D],
) -> Kind {
    Kind { noun, is_exact: false, parts: parts.into(), deeper: deeper.into() }
}

pub fn for_symbol(symbol: &Symbol) -> Kind {
    Kind { is_exact: true, ..questions_about(symbol) }
}

#[rustfmt::skip]
fn questions_about(symbol: &Symbol) -> Kind {
    let name = &symbol.to_string();
    let (class, member) = name.rsplit_once("::").unwrap_or((name, name));
    match symbol {
        Symbol::Module(_) => kind("module", [call!(module_structure { module_name: name }), More(call!(impact_analysis { class_name: name }))], [call!(list_files { module: name }), call!(validate_config { path: name })]),
        Symbol::Class(_) | Symbol::VirtualType(_) => kind("class", [call!(find_class { class_name: name }), call!(find_di_wiring { class_name: name })], [call!(impact_analysis { class_name: name }), call!(find_plugin { target_class: name }), call!(trace_dependency { class_name: name }), call!(find_test { class_name: name })]),
        Symbol::Method(_) => kind("method", [Body, Plugins, WaysIn, More(call!(find_callers { class_name: class, method_name: member }))], [call!(trace_call_chain { class_name: class, method_name: member }), call!(find_test { class_name: class, method_name: member })]),
        Symbol::Constant(_) => kind("constant", [call!(grep { pattern: format!(r"\b{member}\b"), include: "*.{php,phtml,xml}", context: 0_usize })], [call!(find_class { class_name: class })]),
        Symbol::Parameter(_) => kind("constructor parameter", [call!(find_di_wiring { class_name: class })], []),
        Symbol::Namespace(_) => kind("namespace", [call!(find_class { class_name: name })], []),
        Symbol::File(_) => kind("file", [call!(read { path: name })], [call!(validate_config { path: name })]),
        Symbol::Id(id, _) => match id {
            IdKind::Component => kind("theme or library", [call!(module_structure { module_name: name })], [call!(list_files { module: name })]),
            IdKind::Template => kind("template", [call!(find_template { query: name }), References], [call!(find_block { query: name })]),
            IdKind::Script => kind("script", [call!(find_js { query: name })], []),
            IdKind::Event => kind("event", [call!(find_event_flow { event_name: name })], [call!(trace_flow { entry_point: name, entry_type: EntryType::Event, depth: Depth::Deep })]),
            IdKind::ApiRoute => kind("web API route", [call!(trace_api { url: name }), call!(find_api { query: name })], [call!(trace_flow { entry_point: name, depth: Depth::Deep })]),
            IdKind::Route => kind("page", [call!(find_controller { route: name }), Handler(Subject::Route), More(call!(trace_flow { entry_point: name, entry_type: EntryType::Route })), References], [call!(find_layout { handle: name }), call!(trace_flow { entry_point: name, depth: Depth::Deep })]),
            IdKind::ConfigPath => kind("setting", [call!(trace_config { config_path: name })], []),
            IdKind::Table => kind("table", [call!(find_db_schema { table_name: name }), call!(find_table_usage { table_name: name })], [call!(find_trigger { table_name: name })]),
            IdKind::TableKey => kind("key or index of a table", [call!(find_db_schema { table_name: name })], []),
            IdKind::Column => kind("column", [call!(trace_data_flow { attribute_key: name })], []),
            IdKind::Attribute => kind("attribute", [call!(find_attribute { code: name }), call!(trace_data_flow { attribute_key: name })], []),
            IdKind::GraphQlOperation => kind("GraphQL operation", [call!(find_graphql { query: name }), Handler(Subject::GraphQl), More(call!(trace_flow { entry_point: name, entry_type: EntryType::Graphql }))], [call!(trace_flow { entry_point: name, entry_type: EntryType::Graphql, depth: Depth::Deep })]),
            IdKind::GraphQlType | IdKind::GraphQlField => kind("GraphQL type or field", [call!(find_graphql { query: name })], []),
            IdKind::AclResource => kind("ACL resource", [call!(find_config { query: name, config_type: "acl" }), References], []),
            IdKind::MenuItem => kind("menu item", [call!(find_config { query: name, config_type: "menu" }), References], []),
            IdKind::Topic => kind("topic", [call!(find_config { query: name, config_type: "queue_topic" }), call!(trace_flow { entry_point: name, entry_type: EntryType::Queue }), References], []),
            IdKind::Consumer => kind("consumer", [call!(find_config { query: name, config_type: "queue_consumer" }), call!(trace_flow { entry_point: name, entry_type: EntryType::Queue })], []),
            IdKind::CronJob => kind("cron job", [call!(find_cron { job_name: name }), Handler(Subject::Cron)], [call!(trace_flow { entry_point: name, entry_type: EntryType::Cron, depth: Depth::Deep })]),
            IdKind::Command => kind("command", [call!(find_config { query: name, config_type: "command" }), Handler(Subject::Command)], [call!(trace_flow { entry_point: name, entry_type: EntryType::Command, depth: Depth::Deep })]),
            IdKind::Indexer => kind("indexer", [call!(find_config { query: name, config_type: "indexer" }), Handler(Subject::Indexer), References], []),
            IdKind::LayoutHandle => kind("layout handle", [call!(find_layout { handle: name }), References], []),
            IdKind::UiComponent => kind("UI component", [call!(find_ui_component { name: name })], []),
            IdKind::Block => kind("block or container", [call!(find_block { query: name }), References], []),
            IdKind::EmailTemplate => kind("email", [call!(find_config { query: name, config_type: "email" }), References], []),
            IdKind::Fieldset => kind("fieldset", [call!(find_fieldset { fieldset: name }), References], []),
            IdKind::PaymentMethod => kind("payment method", [call!(trace_config { config_path: format!("payment/{member}/") }), References], [call!(trace_call_chain { class_name: r"Magento\Payment\Model\MethodList", method_name: "getAvailableMethods" })]),
            IdKind::Carrier => kind("carrier", [call!(trace_config { config_path: format!("carriers/{member}/") }), call!(trace_shipping_chain { carrier: name }), References], []),
            IdKind::Phrase => kind("phrase", [call!(find_translation { phrase: name })], []),
            IdKind::ProductType => kind("product type", [call!(find_config { query: name, config_type: "product_type" }), References], []),
            IdKind::TotalsCollector => kind("totals collector", [call!(find_config { query: name, config_type: "total" })], [call!(find_config { query: "*", config_type: "total" })]),
            IdKind::Widget => kind("widget", [call!(find_config { query: name, config_type: "widget" })], []),
            IdKind::CacheType => kind("cache type", [call!(find_config { query: name, config_type: "cache" }), References], []),
        },
    }
}

#[rustfmt::skip]
pub fn for_guess(guess: Guess, name: &str) -> Kind {
    match guess {
        Guess::Method => Kind { noun: "method", ..shared_method(name) },
        Guess::SettingLabel => kind("label of a setting", [call!(trace_config { keyword: name })], [call!(find_translation { phrase: name })]),
        Guess::MenuTitle => kind("title in the admin", [call!(find_config { query: name })], [call!(find_translation { phrase: name })]),
        Guess::Permission => Kind { is_exact: false, ..for_symbol(&Symbol::Id(IdKind::AclResource, name.to_owned())) },
        Guess::Message => kind("message", [call!(error_parser { error: name }), Raiser], [call!(find_translation { phrase: name })]),
        Guess::VisibleText => kind("visible text", [call!(find_translation { phrase: name })], []),
        Guess::SettingsGroup => kind("group of settings", [call!(trace_config { config_path: name })], []),
        Guess::DeploymentKey => kind("key of the deployment configuration (env.php)", [References], []),
        Guess::ModelKey => kind("key of a model", [call!(trace_data_flow { attribute_key: name })], []),
        Guess::PluginName => kind("name of a plugin", [call!(find_config { query: name, config_type: "di" }), References], []),
        Guess::ScriptEnding => kind("end of a script's id", [call!(find_js { query: name }), References], []),
        Guess::BrowserName => kind("Alpine component or browser event", [call!(find_js { query: name })], []),
        Guess::CustomerSection => kind("section of customer data", [call!(find_config { query: name, config_type: "section" }), References], []),
        Guess::ClientQuery => kind("GraphQL query of a client", [call!(find_graphql { query: name })], []),
        Guess::ExtensionConfig => kind("declaration in an extension's kind of file", [call!(find_config { query: name, config_type: "extension" }), References], []),
        Guess::Definition => kind("function or type in another language", [call!(search { query: name }), call!(grep { pattern: format!(r"\b{name}\b"), include: "*", context: 0_usize })], []),
        Guess::Mentioned => kind("a name in code or XML", [References], [call!(grep { pattern: name, include: "*" })]),
        Guess::Url => kind("URL without an action", [call!(find_controller { route: name })], []),
        Guess::CssSelector => kind("perhaps a CSS class or id", [call!(grep { pattern: name, include: "*.{phtml,html,xml,js,less,css}", context: 0_usize })], []),
    }
}

#[rustfmt::skip]
pub fn shared_method(name: &str) -> Kind {
    kind("method of several classes", [call!(find_method { method_name: name }), call!(find_callers { method_name: name })], [call!(find_plugin { target_method: name })])
}

#[rustfmt::skip]
pub fn lines(path: &str, start: usize, end: usize) -> Kind {
    kind("lines of a file", [call!(read { path: path, start_line: start, end_line: end })], [])
}

pub fn several_classes(name: &str) -> Kind {
    kind("several classes have this name", [call!(find_class { class_name: name })], [])
}

pub fn error(text: &str) -> Kind {
    kind("error", [call!(error_parser { error: text })], [])
}

pub fn words(text: &str) -> Kind {
    kind("no name, so these are files with its words", [call!(search { query: text })], [])
}
