//! The rules that differ between Magento's releases, told from the shop's own copy of Magento.
//!
//! A version number would miss forks and patches.

use magesnap_format::Result;

use crate::link::Shop;

const OBJECT_CONFIG: &str = r"Magento\Framework\ObjectManager\Config\Config";
const OBJECT_INTERPRETER: &str = r"Magento\Framework\Data\Argument\Interpreter\DataObject";
const INTERCEPTOR_GENERATOR: &str = r"Magento\Framework\Interception\Code\Generator\Interceptor";
const RESET_STATE: &str = "_resetState";

pub struct Release {
    /// Inherited arguments go through `ObjectManager\Helper\SortItems`.
    pub sorts_inherited_items: bool,
    /// An object keeps its `sortOrder` attribute, for that sort to find.
    pub objects_keep_sort_order: bool,
    /// The names that `isInterceptedMethod` refuses.
    pub unintercepted: Vec<String>,
}

impl Release {
    pub fn of(shop: &Shop<'_>) -> Result<Self> {
        let holds = |class: &str, word: &str| -> Result<bool> {
            let Some(entry) = shop.types().entry(class)? else { return Ok(false) };
            let Some(file) = shop.snapshot.file(&entry.file)? else { return Ok(false) };
            Ok(file.text()?.contains(word))
        };
        let always = ["__construct", "__destruct", "__sleep", "__wakeup", "__clone"];
        let lately = holds(INTERCEPTOR_GENERATOR, RESET_STATE)?.then_some(RESET_STATE);
        Ok(Self {
            sorts_inherited_items: holds(OBJECT_CONFIG, "sortItems(")?,
            objects_keep_sort_order: holds(OBJECT_INTERPRETER, "sortOrder")?,
            unintercepted: always.into_iter().chain(lately).map(str::to_owned).collect(),
        })
    }
}
