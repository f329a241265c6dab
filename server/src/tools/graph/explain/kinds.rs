//! What to ask about each kind of name.

use magesnap_analysis::resolve::guess::Guess;
use magesnap_analysis::{IdKind, Symbol};

/// A call is a tool with its arguments. `{}` is the name, and `{class}` and `{method}` are its halves.
pub struct Kind {
    pub noun: &'static str,
    /// The calls whose answers are given, the most useful first.
    pub parts: &'static [&'static str],
    /// The calls that are only suggested.
    pub deeper: &'static [&'static str],
}

// These two parts are no other tool's answer.
pub const WAYS_IN: &str = "How it is reached";
pub const REFERENCES: &str = "Where it is named";

const fn kind(
    noun: &'static str,
    parts: &'static [&'static str],
    deeper: &'static [&'static str],
) -> Kind {
    Kind { noun, parts, deeper }
}

#[rustfmt::skip]
pub fn of_symbol(symbol: &Symbol) -> Kind {
    match symbol {
        Symbol::Module(_) => kind("module", &["module_structure moduleName={}", "impact_analysis className={}"], &["list_files module={}", "validate_config path={}"]),
        Symbol::Class(_) | Symbol::VirtualType(_) => kind("class", &["find_class className={}", "find_di_wiring className={}", "impact_analysis className={}"], &["find_plugin targetClass={}", "trace_dependency className={}", "find_test className={}"]),
        Symbol::Method(_) => kind("method", &["find_method methodName={}", "find_plugin targetClass={class} targetMethod={method}", "find_callers className={class} methodName={method}", WAYS_IN], &["trace_call_chain className={class} methodName={method}", "find_test className={class} methodName={method}"]),
        Symbol::Constant(_) => kind("constant", &[r"grep pattern=\b{method}\b include=*.{php,phtml,xml} context=0"], &["find_class className={class}"]),
        Symbol::Parameter(_) => kind("constructor parameter", &["find_di_wiring className={class}"], &[]),
        Symbol::Namespace(_) => kind("namespace", &["find_class className={}"], &[]),
        Symbol::File(_) => kind("file", &["read path={}"], &["validate_config path={}"]),
        Symbol::Id(id, _) => match id {
            IdKind::Component => kind("theme or library", &["module_structure moduleName={}"], &["list_files module={}"]),
            IdKind::Template => kind("template", &["find_template query={}", REFERENCES], &["find_block query={}"]),
            IdKind::Script => kind("script", &["find_js query={}"], &[]),
            IdKind::Event => kind("event", &["find_event_flow eventName={}"], &["trace_flow entryPoint={} entryType=event depth=deep"]),
            IdKind::ApiRoute => kind("web API route", &["trace_api url={}", "find_api query={}"], &["trace_flow entryPoint={} depth=deep"]),
            IdKind::Route => kind("page", &["find_controller route={}", "trace_flow entryPoint={} entryType=route", REFERENCES], &["find_layout handle={}", "trace_flow entryPoint={} depth=deep"]),
            IdKind::ConfigPath => kind("setting", &["trace_config configPath={}"], &[]),
            IdKind::Table => kind("table", &["find_db_schema tableName={}", "find_table_usage tableName={}"], &["find_trigger tableName={}"]),
            IdKind::TableKey => kind("key or index of a table", &["find_db_schema tableName={}"], &[]),
            IdKind::Column => kind("column", &["trace_data_flow attributeKey={}"], &[]),
            IdKind::Attribute => kind("attribute", &["find_attribute code={}", "trace_data_flow attributeKey={}"], &[]),
            IdKind::GraphQlOperation => kind("GraphQL operation", &["find_graphql query={}", "trace_flow entryPoint={} entryType=graphql"], &["trace_flow entryPoint={} entryType=graphql depth=deep"]),
            IdKind::GraphQlType | IdKind::GraphQlField => kind("GraphQL type or field", &["find_graphql query={}"], &[]),
            IdKind::AclResource => kind("ACL resource", &["find_config query={} configType=acl", REFERENCES], &[]),
            IdKind::MenuItem => kind("menu item", &["find_config query={} configType=menu", REFERENCES], &[]),
            IdKind::Topic => kind("topic", &["find_config query={} configType=queue_topic", "trace_flow entryPoint={} entryType=queue", REFERENCES], &[]),
            IdKind::Consumer => kind("consumer", &["find_config query={} configType=queue_consumer", "trace_flow entryPoint={} entryType=queue"], &[]),
            IdKind::CronJob => kind("cron job", &["find_cron jobName={}", "trace_flow entryPoint={} entryType=cron"], &["trace_flow entryPoint={} entryType=cron depth=deep"]),
            IdKind::Command => kind("command", &["find_config query={} configType=command", "trace_flow entryPoint={} entryType=command"], &[]),
            IdKind::Indexer => kind("indexer", &["find_config query={} configType=indexer", REFERENCES], &[]),
            IdKind::LayoutHandle => kind("layout handle", &["find_layout handle={}", REFERENCES], &[]),
            IdKind::UiComponent => kind("UI component", &["find_ui_component name={}"], &[]),
            IdKind::Block => kind("block or container", &["find_block query={}", REFERENCES], &[]),
            IdKind::EmailTemplate => kind("email", &["find_config query={} configType=email", REFERENCES], &[]),
            IdKind::Fieldset => kind("fieldset", &["find_fieldset fieldset={}", REFERENCES], &[]),
            IdKind::PaymentMethod => kind("payment method", &["trace_config configPath=payment/{}/", REFERENCES], &[r"trace_call_chain className=Magento\Payment\Model\MethodList methodName=getAvailableMethods"]),
            IdKind::Carrier => kind("carrier", &["trace_config configPath=carriers/{}/", "trace_shipping_chain carrier={}", REFERENCES], &[]),
            IdKind::Phrase => kind("phrase", &["find_translation phrase={}"], &[]),
            IdKind::ProductType => kind("product type", &["find_config query={} configType=product_type", REFERENCES], &[]),
            IdKind::TotalsCollector => kind("totals collector", &["find_config query={} configType=total"], &["find_config query=* configType=total"]),
            IdKind::Widget => kind("widget", &["find_config query={} configType=widget"], &[]),
            IdKind::CacheType => kind("cache type", &["find_config query={} configType=cache", REFERENCES], &[]),
        },
    }
}

#[rustfmt::skip]
pub fn of_guess(guess: Guess) -> Kind {
    match guess {
        Guess::Method => Kind { noun: "method", ..SHARED_METHOD },
        Guess::SettingLabel => kind("label of a setting", &["trace_config keyword={}"], &["find_translation phrase={}"]),
        Guess::MenuTitle => kind("title in the admin", &["find_config query={}"], &["find_translation phrase={}"]),
        Guess::Message => kind("message", &["error_parser error={}"], &["find_translation phrase={}"]),
        Guess::VisibleText => kind("visible text", &["find_translation phrase={}"], &[]),
        Guess::SettingsGroup => kind("group of settings", &["trace_config configPath={}"], &[]),
        Guess::DeploymentKey => kind("key of the deployment configuration (env.php)", &[REFERENCES], &[]),
        Guess::ModelKey => kind("key of a model", &["trace_data_flow attributeKey={}"], &[]),
        Guess::PluginName => kind("name of a plugin", &["find_config query={} configType=di", REFERENCES], &[]),
        Guess::ScriptEnding => kind("end of a script's id", &["find_js query={}", REFERENCES], &[]),
        Guess::Mentioned => kind("a name in code or XML", &[REFERENCES], &["grep pattern={} include=*"]),
        Guess::Url => kind("URL without an action", &["find_controller route={}"], &[]),
        Guess::CssSelector => kind("perhaps a CSS class or id", &["grep pattern={} include=*.{phtml,html,xml,js,less,css} context=0"], &[]),
    }
}

pub const SHARED_METHOD: Kind = kind(
    "method of several classes",
    &["find_method methodName={}", "find_callers methodName={}"],
    &["find_plugin targetMethod={}"],
);
pub const SEVERAL_CLASSES: Kind =
    kind("several classes have this name", &["find_class className={}"], &[]);
pub const ERROR: Kind = kind("error", &["error_parser error={}"], &[]);
pub const WORDS: Kind =
    kind("no name, so these are files with its words", &["search query={}"], &[]);
