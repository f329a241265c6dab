//! The flags that shape answers.

const DEFAULT_MAX_CHARS: usize = 10_000;

/// How answers are given.
#[derive(Debug, Clone, clap::Args)]
pub struct Options {
    /// Which tools to list; magento_batch reaches the others
    #[arg(long, env = "MAGESNAP_TOOLS", value_enum, default_value = "all")]
    pub tools: ToolSet,

    /// The longest text answer, in characters
    #[arg(long, env = "MAGESNAP_MAX_CHARS", value_name = "N", default_value_t = DEFAULT_MAX_CHARS,
          value_parser = clap::builder::RangedU64ValueParser::<usize>::new().range(500..))]
    pub max_chars: usize,

    /// How search finds the vectors near a query's
    #[arg(long, env = "MAGESNAP_VECTOR_SEARCH", value_enum, default_value_t)]
    pub vector_search: VectorSearch,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            tools: ToolSet::All,
            max_chars: DEFAULT_MAX_CHARS,
            vector_search: VectorSearch::default(),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum ToolSet {
    All,
    Core,
}

/// How the vectors near a query's are found.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum VectorSearch {
    /// Compare with every vector
    #[default]
    Exact,
    /// Compare with those that each segment's forest finds near
    Arroy,
}
