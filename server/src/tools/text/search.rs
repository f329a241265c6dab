//! `search`: the files that words, a message or a name most likely mean.

use itertools::Itertools;
use magesnap_format::FileRef;
use magesnap_format::records::file::FileKind;
use magesnap_format::records::place::{Lines, Place};
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::answer::{Answer, Line, Page, Paging, Style, Text, clip, counted, off_tag};
use crate::search::{self, Filter, Ranking, Request};
use crate::tool::{Call, InArea, Tool};
use magesnap_analysis::contents::known_modules;
use magesnap_analysis::paths::{self, Patterns};
use magesnap_analysis::{Error, Result, Shop, files};

pub fn tool() -> Tool {
    let description = "Ranked files for a question, a bug's description, a message or a name, \
                       each with its best method or element. For a regex: grep.";
    Tool::serving("search", description, run).core()
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Args {
    /// Words, a message, or the name of a class, method or file.
    pub query: String,
    /// Names or patterns of modules or themes, such as `Acme_*,Magento_Tax`.
    pub module_filter: Option<String>,
    /// Modules or themes to leave out, in the same form.
    pub exclude_module_filter: Option<String>,
    /// Also look for Magento's words for the same things, such as quote for cart.
    pub expand: Option<bool>,
    /// Only files that hold every word.
    pub precise: Option<bool>,
    /// Roles, such as `plugin,observer`. Tests are searched only for `test`.
    pub kind: Option<String>,
    #[serde(flatten)]
    pub area: InArea,
    /// Folders or patterns, such as `app/code` or `*.phtml`.
    pub path: Option<String>,
    #[serde(flatten)]
    pub paging: Paging,
}

#[derive(Serialize)]
pub struct Hits {
    #[serde(flatten)]
    page: Page<Hit>,
    /// Whether meaning counted as well as words.
    vectors: bool,
    unknown_words: Vec<String>,
    #[serde(skip)]
    searched: usize,
}

#[derive(Serialize)]
struct Hit {
    path: String,
    module: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    module_off: bool,
    role: FileKind,
    symbol: Option<String>,
    start_line: u32,
    end_line: u32,
    /// Where the snippet starts.
    line: u32,
    snippet: String,
}

pub fn run(shop: &Call<'_>, args: Args) -> Result<Hits> {
    let request = Request {
        query: &args.query,
        expand: args.expand.unwrap_or_default(),
        precise: args.precise.unwrap_or_default(),
        filter: filter(shop, &args)?,
    };
    let ranking = search::search(shop, &request)?;
    let Page { total, results, offset } = args.paging.page(ranking.files.iter().copied(), 10);
    let results = results
        .into_par_iter()
        .map(|file| Hit::new(shop, file, &ranking))
        .collect::<Result<_>>()?;
    Ok(Hits {
        page: Page { total, results, offset },
        vectors: ranking.used_vectors,
        unknown_words: ranking.unknown_words,
        searched: ranking.searched,
    })
}

fn filter(shop: &Call<'_>, args: &Args) -> Result<Filter> {
    let kinds = args.kind.iter().flat_map(|kinds| kinds.split(',')).map(|word| {
        FileKind::parse(&word.trim().to_lowercase()).ok_or_else(|| {
            let known = FileKind::ALL.iter().join(", ");
            Error::invalid(format!("There is no kind `{}`. Use any of {known}.", clip(word, 80)))
        })
    });
    let places = |given: &str| {
        let places: Vec<_> = given.split(',').map(paths::normalized).try_collect()?;
        let is_root = places.iter().any(String::is_empty);
        Patterns::new(&if is_root { "*".to_owned() } else { places.join(",") })
    };
    Ok(Filter {
        modules: args
            .module_filter
            .as_deref()
            .map(|given| known_modules(shop, given))
            .transpose()?,
        excluded_modules: args.exclude_module_filter.as_deref().map(Patterns::new).transpose()?,
        kinds: kinds.try_collect()?,
        area: args.area.area,
        paths: args.path.as_deref().map(places).transpose()?,
    })
}

impl Hit {
    fn new(shop: &Shop<'_>, file: FileRef<'_>, ranking: &Ranking<'_>) -> Result<Self> {
        let excerpt = ranking.excerpt(file)?;
        Ok(Self {
            path: file.path.clone(),
            module: file.class.component.clone(),
            module_off: files::is_file_off(shop, &file)?,
            role: file.class.kind,
            symbol: excerpt.symbol,
            start_line: excerpt.lines.start,
            end_line: excerpt.lines.end,
            line: excerpt.line,
            snippet: excerpt.snippet,
        })
    }

    fn render(&self, out: &mut Text) {
        let lines = Lines { start: self.start_line, end: self.end_line };
        let symbol = self.symbol.iter().map(|symbol| format!("{symbol} ({lines}), ")).join("");
        let off = off_tag(self.module_off);
        out.fact(format_args!("{symbol}{}{off}", self.role), &Place::new(&self.path, self.line));
        if !self.snippet.is_empty() {
            out.nested(|out| out.write(Line::new(&self.snippet).styled(Style::Code)));
        }
    }
}

impl Answer for Hits {
    fn render(&self, out: &mut Text) {
        let manner = if self.vectors { "" } else { ", by words alone as they have no vectors" };
        let searched = counted(self.searched, "file");
        match self.page.total {
            _ if self.searched == 0 => return out.line("No file passes the filters; loosen one."),
            0 => out.line(format_args!(
                "No hit in {searched}{manner}. Try other words, or expand=true."
            )),
            _ => out.line(format_args!("The best of {searched}{manner}:")),
        }
        if !self.unknown_words.is_empty() {
            out.line(format_args!("In no file: {}", self.unknown_words.join(", ")));
        }
        out.page(&self.page, |out, hit| hit.render(out));
    }
}
