//! The arguments that keep a list to some modules or owners, and the list that they give.

use magesnap_analysis::owners::{Makers, Owner};
use magesnap_analysis::{Result, Shop};
use magesnap_format::records::place::Place;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::answer::json::{self, ToJson};
use crate::answer::{Answer, Page, Paging, Render, Text, clip, counted};

const DEFAULT_LIMIT: usize = 40;

/// To be flattened into a tool's own arguments.
#[derive(Debug, Clone, Default, Deserialize, Serialize, JsonSchema)]
pub struct ByMaker {
    /// Lists only what these modules declare: names or patterns, such as `Acme_*,Magento_Tax`.
    module: Option<String>,
    /// Lists only what is of this owner.
    owner: Option<Owners>,
}

#[derive(Debug, Clone, Copy, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Owners {
    Own,
    ThirdParty,
    NotStock,
    Stock,
}

impl Owners {
    /// With the words for them.
    pub fn members(self) -> (&'static [Owner], &'static str) {
        match self {
            Self::Own => (&[Owner::Own], "the shop's own code"),
            Self::ThirdParty => (&[Owner::ThirdParty], "third-party code"),
            Self::NotStock => (&[Owner::Own, Owner::ThirdParty], "code that is not stock"),
            Self::Stock => (&[Owner::Stock], "stock code"),
        }
    }
}

impl ToJson for Owner {
    fn to_json(&self) -> serde_json::Value {
        self.as_str().into()
    }
}

impl ByMaker {
    pub fn is_given(&self) -> bool {
        self.module.is_some() || self.owner.is_some()
    }

    pub fn makers(&self, shop: &Shop<'_>) -> Result<Makers> {
        Makers::new(shop, self.module.as_deref(), self.owner.map(|it| it.members().0))
    }

    /// Such as ` in Acme_*`, or nothing if no filter is given.
    pub fn words(&self) -> String {
        let module = self.module.iter().map(|module| format!(" in {}", clip(module, 200)));
        module.chain(self.owner.map(|it| format!(" in {}", it.members().1))).collect()
    }

    /// Those of `all` that pass. Each is a `noun`, such as `plugin`.
    pub fn list<T>(
        &self,
        shop: &Shop<'_>,
        noun: &str,
        mut all: Vec<T>,
        place: impl Fn(&T) -> &Place,
        paging: Paging,
    ) -> Result<Declarations<T>> {
        let unfiltered = all.len();
        self.makers(shop)?.retain(shop, &mut all, place)?;
        let page = paging.page(all, DEFAULT_LIMIT);
        let of_all = if self.is_given() { format!(", of {unfiltered}") } else { String::new() };
        let end = if page.total == 0 { '.' } else { ':' };
        let heading = format!("{}{}{of_all}{end}", counted(page.total, noun), self.words());
        Ok(Declarations { page, heading })
    }
}

#[derive(Serialize)]
#[serde(bound = "T: ToJson")]
pub struct Declarations<T> {
    #[serde(flatten, with = "json")]
    page: Page<T>,
    #[serde(skip)]
    heading: String,
}

/// The answer about one name, or a list of declarations.
#[derive(Serialize)]
#[serde(untagged, bound = "A: Serialize, T: ToJson")]
pub enum OneOrList<A, T> {
    One(Box<A>),
    List(Declarations<T>),
}

impl<A: Answer, T: ToJson + Render + 'static> Answer for OneOrList<A, T> {
    fn render(&self, out: &mut Text) {
        match self {
            Self::One(answer) => answer.render(out),
            Self::List(Declarations { page, heading }) => {
                out.line(heading);
                out.page(page, |out, it| it.write(out));
            }
        }
    }
}
