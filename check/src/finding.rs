//! One fault of a shop.

use magesnap_analysis::ClassName;
use magesnap_analysis::edit::Edit;
use magesnap_format::records::finding::{self as linked, Correction, Severity};
use magesnap_format::records::place::Place;
use serde::Serialize;

use crate::region::Region;

pub(crate) const MISSING_PACKAGE: &str = "missing-package";
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Finding {
    pub severity: Severity,
    #[serde(flatten)]
    pub place: Place,
    /// The span of `place`, which is its line's text where nothing narrower is known.
    #[serde(rename = "span", skip_serializing_if = "Option::is_none")]
    pub region: Option<Region>,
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
    /// The places of the findings that it stands for.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub consequences: Vec<Place>,
    /// The classes and ids that it may be about, by which its cause is found.
    #[serde(skip)]
    pub(crate) names: Vec<String>,
}

/// Edits after which the finding is gone. There are none if it takes a command or a choice.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Fix {
    /// What to do, as an order: "write `Acme\Cart`".
    pub title: String,
    #[serde(skip)]
    pub edits: Vec<Edit>,
    #[serde(rename = "edits")]
    pub reported: Vec<ReportedEdit>,
}

/// An [`Edit`] with lines and columns in place of bytes.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(tag = "action", rename_all = "lowercase")]
pub enum ReportedEdit {
    Replace { file: String, span: Option<Region>, text: String },
    Create { file: String, text: String },
    Move { file: String, to: String },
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
        self.fix = Some(Fix { title: title.into(), edits, reported: Vec::new() });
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
        let (region, own, fix, consequences, names) = Default::default();
        Self {
            severity,
            place,
            region,
            rule,
            message,
            own,
            missing_class,
            correction,
            fix,
            consequences,
            names,
        }
    }
}
