//! The kinds of thing that Magento knows by a plain string.

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum IdKind {
    AclResource,
    /// `/V1/orders`, with or without an HTTP method before it.
    ApiRoute,
    /// An EAV or an extension attribute.
    Attribute,
    /// A block or a container of a layout.
    Block,
    CacheType,
    Carrier,
    /// `table.column`, or a column's name in whichever table.
    Column,
    Command,
    /// A theme, a language pack or a library.
    Component,
    ConfigPath,
    Consumer,
    CronJob,
    EmailTemplate,
    Event,
    Fieldset,
    /// `Type.field`, of any type but the two that hold operations.
    GraphQlField,
    /// `Query.field` or `Mutation.field`.
    GraphQlOperation,
    GraphQlType,
    Indexer,
    LayoutHandle,
    MenuItem,
    PaymentMethod,
    /// A text to translate.
    Phrase,
    ProductType,
    /// The URL of a controller's action.
    Route,
    Script,
    Table,
    /// An index or a constraint.
    TableKey,
    Template,
    Topic,
    TotalsCollector,
    UiComponent,
    Widget,
}
