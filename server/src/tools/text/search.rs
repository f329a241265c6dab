//! `search`: the files that words, a message or a name most likely mean.

use itertools::Itertools;
use magesnap_format::FileRef;

use magesnap_format::records::file::{FileKind, Language};
use magesnap_format::records::place::{Lines, Place};
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::answer::settings::write_summary;
use crate::answer::{
    Answer, Line, Page, Paging, Style, Text, abridged, clip, counted, labelled, labels, off_tag,
};
use crate::search::{self, Filter, Ranking, Request};
use crate::tool::{Call, InArea, Tool};
use magesnap_analysis::contents::known_modules;
use magesnap_analysis::graph::methods;
use magesnap_analysis::paths::{self, Patterns};
use magesnap_analysis::settings::{self, SettingValues};
use magesnap_analysis::{Error, Result, Shop, Symbol, config, files, resolve};

const LISTED_WIRING: usize = 2;
const SNIPPET_CHARS: usize = 120;
const TERSE_SNIPPET_CHARS: usize = 70;
const TERSE_HITS: usize = 6;

pub fn tool() -> Tool {
    let description = "Ranked files for a few words, each with its best method or element, \
                       and what starts it. Then pass the names to explain. For a regex: grep.";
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
    #[serde(skip)]
    wiring: Vec<String>,
    /// The one whose field the hit is.
    #[serde(skip)]
    setting: Option<SettingValues>,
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
        let (mut wiring, mut setting) = (Vec::new(), None);
        let is_php = file.class.language == Language::Php && !file.class.development;
        let declared = if is_php { resolve::symbols(shop, &file.path)? } else { Vec::new() };
        if let [Symbol::Class(class)] = &declared[..] {
            let entries = config::entry_points(shop, class)?;
            let plugged = methods::plugin_declarations(shop, class)?.into_iter();
            let plugged = plugged.map(|it| format!("plugin of {}", it.owner));
            wiring.extend(entries.iter().map(labels::entry_point).chain(plugged).unique());
        } else if file.path.contains("/etc/adminhtml/system")
            && excerpt.symbol.as_ref().is_some_and(|it| it.starts_with("field "))
        {
            let is_here = |at: &Place| at.file == file.path && excerpt.lines.contains(at.line);
            let all = settings::all(shop)?;
            let found = all.iter().find(|it| it.fields.iter().any(|field| is_here(&field.place)));
            setting = found.map(|it| SettingValues::new(shop, it.clone())).transpose()?;
        }
        Ok(Self {
            wiring,
            setting,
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
        if let Some(setting) = self.setting.as_ref().filter(|_| out.is_terse()) {
            return write_summary("setting ", setting, out);
        }
        let lines = Lines { start: self.start_line, end: self.end_line };
        let what = match &self.symbol {
            Some(symbol) if out.is_terse() => symbol.clone(),
            Some(symbol) => format!("{symbol} ({lines}), {}", self.role),
            None => self.role.to_string(),
        };
        let wiring = abridged(&self.wiring, LISTED_WIRING);
        let (wiring, off) =
            (labelled("; ", Some(&*wiring).filter(|it| !it.is_empty())), off_tag(self.module_off));
        out.fact(format_args!("{what}{off}{wiring}"), &Place::new(&self.path, self.line));
        out.nested(|out| match &self.setting {
            Some(setting) => write_summary("", setting, out),
            None if self.snippet.is_empty() => {}
            // The name of an element or of a class says what its first line would.
            None if out.is_terse()
                && self.symbol.as_ref().is_some_and(|it| !it.contains("::"))
                && !self.path.ends_with(".phtml") => {}
            None => {
                let most = if out.is_terse() { TERSE_SNIPPET_CHARS } else { SNIPPET_CHARS };
                out.write(Line::new(clip(&self.snippet, most)).styled(Style::Code));
            }
        });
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
            _ => out.aside(|out| out.line(format_args!("The best of {searched}{manner}:"))),
        }
        if !self.unknown_words.is_empty() {
            out.line(format_args!("In no file: {}", self.unknown_words.join(", ")));
        }
        if out.is_terse() {
            return self.page.results.iter().take(TERSE_HITS).for_each(|hit| hit.render(out));
        }
        out.page(&self.page, |out, hit| hit.render(out));
    }
}
