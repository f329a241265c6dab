//! One fault of a shop.

use magesnap_analysis::ClassName;
use magesnap_analysis::edit::Edit;
use magesnap_format::records::finding::{self as linked, Correction, Severity};
use magesnap_format::records::place::Place;
use serde::Serialize;

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Finding {
    pub severity: Severity,
    #[serde(flatten)]
    pub place: Place,
    /// The id of a [`Rule`](crate::Rule).
    pub rule: String,
    /// What is wrong, and what Magento would do.
    pub message: String,
    /// Whether the file is the shop's own code.
    pub own: bool,
    /// The class whose absence is the cause.
    #[serde(skip)]
    pub missing_class: Option<ClassName>,
    /// Becomes the span and the fix, once the file's text is at hand.
    #[serde(skip)]
    pub(crate) correction: Option<Correction>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fix: Option<Fix>,
}

/// Edits after which the finding is gone.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Fix {
    /// What to do, as an order: "write `Acme\Cart`".
    pub title: String,
    #[serde(skip)]
    pub edits: Vec<Edit>,
}

impl Finding {
    pub(crate) fn for_missing_class(&mut self, class: &str) -> &mut Self {
        self.missing_class = Some(ClassName::new(class));
        self
    }

    /// Offers `meant`, if any, in place of `written`, which stands at or just below the finding's line.
    pub(crate) fn with_correction(&mut self, written: &str, meant: Option<String>) -> &mut Self {
        self.correction = meant.map(|meant| Correction { written: written.to_owned(), meant });
        self
    }

    pub(crate) fn with_fix(&mut self, title: impl Into<String>, edits: Vec<Edit>) -> &mut Self {
        self.fix = Some(Fix { title: title.into(), edits });
        self
    }

    /// Offers `text` in place of the finding's span, if it has one.
    pub(crate) fn with_replacement(&mut self, text: &str) -> &mut Self {
        let Some(span) = self.place.span else { return self };
        let edit = Edit::Replace { file: self.place.file.clone(), span, text: text.to_owned() };
        self.with_fix(format!("write `{text}`"), vec![edit])
    }
}

impl From<linked::Finding> for Finding {
    fn from(stored: linked::Finding) -> Self {
        let linked::Finding { severity, place, rule, message, missing_class, correction } = stored;
        let missing_class = missing_class.as_deref().map(ClassName::new);
        Self { severity, place, rule, message, own: false, missing_class, correction, fix: None }
    }
}
