//! What was asked for, and how well a name fits it.

use magesnap_format::records::file::Area;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    Exact,
    /// The name holds every word of the query.
    Name,
    /// Its title, class or other text does.
    Text,
}

pub struct Query {
    pub text: String,
    pub area: Option<Area>,
    pub theme: Option<String>,
    /// In lower case.
    words: Vec<String>,
}

impl Query {
    pub fn new(text: &str, area: Option<Area>) -> Self {
        let text = text.trim().trim_start_matches('\\').replace(r"\\", r"\");
        let lower = text.to_ascii_lowercase();
        // `>` parts the steps of a click path.
        let words = lower.split([' ', '*', '>']).filter(|word| !word.is_empty()).map(str::to_owned);
        Self { words: words.collect(), text, area, theme: None }
    }

    /// Whether it is `*` or empty.
    pub fn fits_everything(&self) -> bool {
        self.words.is_empty()
    }

    /// How well a name fits. Case does not matter, and `*` alone fits everything.
    pub fn fit(&self, name: &str) -> Option<Fit> {
        if name.eq_ignore_ascii_case(&self.text) {
            return Some(Fit::Exact);
        }
        self.is_in(name).then_some(Fit::Name)
    }

    /// The same for something that has other `texts` beside its name.
    pub fn fit_with<S: AsRef<str>>(
        &self,
        name: &str,
        texts: impl IntoIterator<Item = S>,
    ) -> Option<Fit> {
        self.fit(name).or_else(|| {
            let all =
                texts.into_iter().fold(name.to_owned(), |all, text| all + " " + text.as_ref());
            self.is_in(&all).then_some(Fit::Text)
        })
    }

    fn is_in(&self, text: &str) -> bool {
        self.is_in_lower(&text.to_ascii_lowercase())
    }

    /// Whether `text`, which is in lower case, holds every word.
    pub fn is_in_lower(&self, text: &str) -> bool {
        self.words.iter().all(|word| text.contains(word))
    }
}
