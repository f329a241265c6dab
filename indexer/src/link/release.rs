//! The rules that differ between Magento's releases, told from the shop's own copy of Magento.
//!
//! A version number would miss forks and patches.

use magesnap_format::Result;
use magesnap_lookup::di::Exclusions;

use crate::link::Sources;

const OBJECT_CONFIG: &str = r"Magento\Framework\ObjectManager\Config\Config";
const OBJECT_INTERPRETER: &str = r"Magento\Framework\Data\Argument\Interpreter\DataObject";
const INTERCEPTOR_GENERATOR: &str = r"Magento\Framework\Interception\Code\Generator\Interceptor";
const TOPOLOGY_CONVERTER: &str = r"Magento\Framework\MessageQueue\Topology\Config\Xml\Converter";
const BROKER_CONVERTER: &str =
    r"Magento\Framework\MessageQueue\Config\Reader\Xml\Converter\TopicConfig";
const SCHEMA_READER: &str = r"Magento\Framework\GraphQlSchemaStitching\GraphQlReader";
const RESET_STATE: &str = "_resetState";

pub struct DiRules {
    /// Array items and inherited arguments go through `ObjectManager\Helper\SortItems`.
    pub uses_sort_items: bool,
    /// An object keeps its `sortOrder` attribute, for that sort to find.
    pub objects_keep_sort_order: bool,
    pub exclusions: Exclusions,
}

impl DiRules {
    pub fn read(shop: &Sources<'_>) -> Result<Self> {
        let always = ["__construct", "__destruct", "__sleep", "__wakeup", "__clone"];
        let lately = holds(shop, INTERCEPTOR_GENERATOR, RESET_STATE)?.then_some(RESET_STATE);
        Ok(Self {
            uses_sort_items: holds(shop, OBJECT_CONFIG, "sortItems(")?,
            objects_keep_sort_order: holds(shop, OBJECT_INTERPRETER, "sortOrder")?,
            exclusions: Exclusions {
                names: always.into_iter().chain(lately).map(str::to_owned).collect(),
                internal_methods: holds(shop, INTERCEPTOR_GENERATOR, "isInternal(")?,
            },
        })
    }
}

pub struct QueueRules {
    /// Bindings are told apart by their `id`, and not by their destination and topic.
    pub keys_bindings_by_id: bool,
    /// The connection of a `<broker>` without a `type`, unless `env.php` decides it.
    pub broker_connection: Option<String>,
}

impl QueueRules {
    pub fn read(shop: &Sources<'_>) -> Result<Self> {
        let has_fixed_default = holds(shop, BROKER_CONVERTER, "DEFAULT_TYPE = 'amqp'")?;
        Ok(Self {
            keys_bindings_by_id: holds(shop, TOPOLOGY_CONVERTER, "$bindings[$id]")?,
            broker_connection: has_fixed_default.then(|| "amqp".to_owned()),
        })
    }
}

pub struct GraphQlRules {
    /// The schema is built once from all files, and not again after each.
    pub reads_all_files_first: bool,
    /// A union is parted from the next definition at a blank line.
    pub splits_unions: bool,
}

impl GraphQlRules {
    pub fn read(shop: &Sources<'_>) -> Result<Self> {
        Ok(Self {
            reads_all_files_first: holds(shop, SCHEMA_READER, "$typesToRedo")?,
            splits_unions: holds(shop, SCHEMA_READER, "parseTypesWithUnionHandling")?,
        })
    }
}

fn holds(shop: &Sources<'_>, class: &str, code: &str) -> Result<bool> {
    let Some(entry) = shop.types().entry(class)? else { return Ok(false) };
    let Some(file) = shop.snapshot.file(&entry.file)? else { return Ok(false) };
    Ok(file.text()?.contains(code))
}
