//! What to ask about each kind of name.

use magesnap_analysis::resolve::guess::Guess;
use magesnap_analysis::{IdKind, Symbol};

use self::Argument::{Around, Class, Member, Name, Word};
use self::Section::{References, Tool, WaysIn};

pub struct Kind {
    pub noun: &'static str,
    /// What is given, the most useful first.
    pub parts: &'static [Section],
    /// The calls that are only suggested.
    pub deeper: &'static [Section],
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Section {
    Tool(&'static str, &'static [(&'static str, Argument)]),
    WaysIn,
    References,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Argument {
    Name,
    /// What stands before the name's `::`.
    Class,
    /// What stands after it, or else the whole name, between two texts.
    Around(&'static str, &'static str),
    Member,
    Word(&'static str),
}

const fn kind(noun: &'static str, parts: &'static [Section], deeper: &'static [Section]) -> Kind {
    Kind { noun, parts, deeper }
}

#[rustfmt::skip]
pub fn for_symbol(symbol: &Symbol) -> Kind {
    match symbol {
        Symbol::Module(_) => kind("module", &[Tool("module_structure", &[("moduleName", Name)]), Tool("impact_analysis", &[("className", Name)])], &[Tool("list_files", &[("module", Name)]), Tool("validate_config", &[("path", Name)])]),
        Symbol::Class(_) | Symbol::VirtualType(_) => kind("class", &[Tool("find_class", &[("className", Name)]), Tool("find_di_wiring", &[("className", Name)]), Tool("impact_analysis", &[("className", Name)])], &[Tool("find_plugin", &[("targetClass", Name)]), Tool("trace_dependency", &[("className", Name)]), Tool("find_test", &[("className", Name)])]),
        Symbol::Method(_) => kind("method", &[Tool("find_method", &[("methodName", Name)]), Tool("find_plugin", &[("targetClass", Class), ("targetMethod", Member)]), Tool("find_callers", &[("className", Class), ("methodName", Member)]), WaysIn], &[Tool("trace_call_chain", &[("className", Class), ("methodName", Member)]), Tool("find_test", &[("className", Class), ("methodName", Member)])]),
        Symbol::Constant(_) => kind("constant", &[Tool("grep", &[("pattern", Around(r"\b", r"\b")), ("include", Word("*.{php,phtml,xml}")), ("context", Word("0"))])], &[Tool("find_class", &[("className", Class)])]),
        Symbol::Parameter(_) => kind("constructor parameter", &[Tool("find_di_wiring", &[("className", Class)])], &[]),
        Symbol::Namespace(_) => kind("namespace", &[Tool("find_class", &[("className", Name)])], &[]),
        Symbol::File(_) => kind("file", &[Tool("read", &[("path", Name)])], &[Tool("validate_config", &[("path", Name)])]),
        Symbol::Id(id, _) => match id {
            IdKind::Component => kind("theme or library", &[Tool("module_structure", &[("moduleName", Name)])], &[Tool("list_files", &[("module", Name)])]),
            IdKind::Template => kind("template", &[Tool("find_template", &[("query", Name)]), References], &[Tool("find_block", &[("query", Name)])]),
            IdKind::Script => kind("script", &[Tool("find_js", &[("query", Name)])], &[]),
            IdKind::Event => kind("event", &[Tool("find_event_flow", &[("eventName", Name)])], &[Tool("trace_flow", &[("entryPoint", Name), ("entryType", Word("event")), ("depth", Word("deep"))])]),
            IdKind::ApiRoute => kind("web API route", &[Tool("trace_api", &[("url", Name)]), Tool("find_api", &[("query", Name)])], &[Tool("trace_flow", &[("entryPoint", Name), ("depth", Word("deep"))])]),
            IdKind::Route => kind("page", &[Tool("find_controller", &[("route", Name)]), Tool("trace_flow", &[("entryPoint", Name), ("entryType", Word("route"))]), References], &[Tool("find_layout", &[("handle", Name)]), Tool("trace_flow", &[("entryPoint", Name), ("depth", Word("deep"))])]),
            IdKind::ConfigPath => kind("setting", &[Tool("trace_config", &[("configPath", Name)])], &[]),
            IdKind::Table => kind("table", &[Tool("find_db_schema", &[("tableName", Name)]), Tool("find_table_usage", &[("tableName", Name)])], &[Tool("find_trigger", &[("tableName", Name)])]),
            IdKind::TableKey => kind("key or index of a table", &[Tool("find_db_schema", &[("tableName", Name)])], &[]),
            IdKind::Column => kind("column", &[Tool("trace_data_flow", &[("attributeKey", Name)])], &[]),
            IdKind::Attribute => kind("attribute", &[Tool("find_attribute", &[("code", Name)]), Tool("trace_data_flow", &[("attributeKey", Name)])], &[]),
            IdKind::GraphQlOperation => kind("GraphQL operation", &[Tool("find_graphql", &[("query", Name)]), Tool("trace_flow", &[("entryPoint", Name), ("entryType", Word("graphql"))])], &[Tool("trace_flow", &[("entryPoint", Name), ("entryType", Word("graphql")), ("depth", Word("deep"))])]),
            IdKind::GraphQlType | IdKind::GraphQlField => kind("GraphQL type or field", &[Tool("find_graphql", &[("query", Name)])], &[]),
            IdKind::AclResource => kind("ACL resource", &[Tool("find_config", &[("query", Name), ("configType", Word("acl"))]), References], &[]),
            IdKind::MenuItem => kind("menu item", &[Tool("find_config", &[("query", Name), ("configType", Word("menu"))]), References], &[]),
            IdKind::Topic => kind("topic", &[Tool("find_config", &[("query", Name), ("configType", Word("queue_topic"))]), Tool("trace_flow", &[("entryPoint", Name), ("entryType", Word("queue"))]), References], &[]),
            IdKind::Consumer => kind("consumer", &[Tool("find_config", &[("query", Name), ("configType", Word("queue_consumer"))]), Tool("trace_flow", &[("entryPoint", Name), ("entryType", Word("queue"))])], &[]),
            IdKind::CronJob => kind("cron job", &[Tool("find_cron", &[("jobName", Name)]), Tool("trace_flow", &[("entryPoint", Name), ("entryType", Word("cron"))])], &[Tool("trace_flow", &[("entryPoint", Name), ("entryType", Word("cron")), ("depth", Word("deep"))])]),
            IdKind::Command => kind("command", &[Tool("find_config", &[("query", Name), ("configType", Word("command"))]), Tool("trace_flow", &[("entryPoint", Name), ("entryType", Word("command"))])], &[]),
            IdKind::Indexer => kind("indexer", &[Tool("find_config", &[("query", Name), ("configType", Word("indexer"))]), References], &[]),
            IdKind::LayoutHandle => kind("layout handle", &[Tool("find_layout", &[("handle", Name)]), References], &[]),
            IdKind::UiComponent => kind("UI component", &[Tool("find_ui_component", &[("name", Name)])], &[]),
            IdKind::Block => kind("block or container", &[Tool("find_block", &[("query", Name)]), References], &[]),
            IdKind::EmailTemplate => kind("email", &[Tool("find_config", &[("query", Name), ("configType", Word("email"))]), References], &[]),
            IdKind::Fieldset => kind("fieldset", &[Tool("find_fieldset", &[("fieldset", Name)]), References], &[]),
            IdKind::PaymentMethod => kind("payment method", &[Tool("trace_config", &[("configPath", Around("payment/", "/"))]), References], &[Tool("trace_call_chain", &[("className", Word(r"Magento\Payment\Model\MethodList")), ("methodName", Word("getAvailableMethods"))])]),
            IdKind::Carrier => kind("carrier", &[Tool("trace_config", &[("configPath", Around("carriers/", "/"))]), Tool("trace_shipping_chain", &[("carrier", Name)]), References], &[]),
            IdKind::Phrase => kind("phrase", &[Tool("find_translation", &[("phrase", Name)])], &[]),
            IdKind::ProductType => kind("product type", &[Tool("find_config", &[("query", Name), ("configType", Word("product_type"))]), References], &[]),
            IdKind::TotalsCollector => kind("totals collector", &[Tool("find_config", &[("query", Name), ("configType", Word("total"))])], &[Tool("find_config", &[("query", Word("*")), ("configType", Word("total"))])]),
            IdKind::Widget => kind("widget", &[Tool("find_config", &[("query", Name), ("configType", Word("widget"))])], &[]),
            IdKind::CacheType => kind("cache type", &[Tool("find_config", &[("query", Name), ("configType", Word("cache"))]), References], &[]),
        },
    }
}

#[rustfmt::skip]
pub fn for_guess(guess: Guess) -> Kind {
    match guess {
        Guess::Method => Kind { noun: "method", ..SHARED_METHOD },
        Guess::SettingLabel => kind("label of a setting", &[Tool("trace_config", &[("keyword", Name)])], &[Tool("find_translation", &[("phrase", Name)])]),
        Guess::MenuTitle => kind("title in the admin", &[Tool("find_config", &[("query", Name)])], &[Tool("find_translation", &[("phrase", Name)])]),
        Guess::Message => kind("message", &[Tool("error_parser", &[("error", Name)])], &[Tool("find_translation", &[("phrase", Name)])]),
        Guess::VisibleText => kind("visible text", &[Tool("find_translation", &[("phrase", Name)])], &[]),
        Guess::SettingsGroup => kind("group of settings", &[Tool("trace_config", &[("configPath", Name)])], &[]),
        Guess::DeploymentKey => kind("key of the deployment configuration (env.php)", &[References], &[]),
        Guess::ModelKey => kind("key of a model", &[Tool("trace_data_flow", &[("attributeKey", Name)])], &[]),
        Guess::PluginName => kind("name of a plugin", &[Tool("find_config", &[("query", Name), ("configType", Word("di"))]), References], &[]),
        Guess::ScriptEnding => kind("end of a script's id", &[Tool("find_js", &[("query", Name)]), References], &[]),
        Guess::Mentioned => kind("a name in code or XML", &[References], &[Tool("grep", &[("pattern", Name), ("include", Word("*"))])]),
        Guess::Url => kind("URL without an action", &[Tool("find_controller", &[("route", Name)])], &[]),
        Guess::CssSelector => kind("perhaps a CSS class or id", &[Tool("grep", &[("pattern", Name), ("include", Word("*.{phtml,html,xml,js,less,css}")), ("context", Word("0"))])], &[]),
    }
}

pub const SHARED_METHOD: Kind = kind(
    "method of several classes",
    &[Tool("find_method", &[("methodName", Name)]), Tool("find_callers", &[("methodName", Name)])],
    &[Tool("find_plugin", &[("targetMethod", Name)])],
);
pub const SEVERAL_CLASSES: Kind =
    kind("several classes have this name", &[Tool("find_class", &[("className", Name)])], &[]);
pub const ERROR: Kind = kind("error", &[Tool("error_parser", &[("error", Name)])], &[]);
pub const WORDS: Kind =
    kind("no name, so these are files with its words", &[Tool("search", &[("query", Name)])], &[]);
