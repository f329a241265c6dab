//! `find_test`: the tests that exercise a class, apart from those that only mock it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::answer::{Answer, Page, Paging, Render, Text, counted};
use crate::tool::Tool;
use magesnap_analysis::impact::tested_by::{self, Test};
use magesnap_analysis::{Result, Shop, classes};

const DEFAULT_LIMIT: usize = 30;

pub fn tool() -> Tool {
    let description =
        "The tests that exercise a class or a method, apart from those that only mock it.";
    Tool::new("find_test", description, run)
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Args {
    /// A class or an interface.
    pub class_name: String,
    /// Only the tests that call or stub this method.
    pub method_name: Option<String>,
    #[serde(flatten)]
    pub paging: Paging,
}

#[derive(Serialize)]
pub struct Tests {
    #[serde(flatten)]
    page: Page<Test>,
    subject: String,
    /// How many of them exercise it.
    exercising: usize,
}

pub fn run(shop: &Shop<'_>, args: Args) -> Result<Tests> {
    let (class, method) = match classes::split_method(&args.class_name) {
        (Some(class), method) => (class, Some(method)),
        (None, class) => (class, args.method_name.as_deref().map(|it| classes::split_method(it).1)),
    };
    let class = classes::resolve_having(shop, class, method.unwrap_or_default())?;
    let all = tested_by::find(shop, &class, method)?;
    if let Some(method) = method.filter(|_| all.is_empty())
        && shop.types.method(&class, method)?.is_none()
    {
        return Err(classes::unknown_method(shop, &class, method));
    }
    Ok(Tests {
        exercising: all.iter().filter(|test| test.exercises).count(),
        page: args.paging.page(all, DEFAULT_LIMIT),
        subject: method.map_or(class.to_string(), |method| format!("{class}::{method}")),
    })
}

impl Answer for Tests {
    fn render(&self, out: &mut Text) {
        let Self { page, subject, exercising } = self;
        let mocking = page.total - exercising;
        match exercising {
            0 => out.line(format_args!(
                "No test was found that builds and runs {subject} itself; {mocking} only mock it. \
                 Tests that reach it through other classes are not seen."
            )),
            _ => out.line(format_args!(
                "{subject} is exercised by {}, and only mocked by {mocking}.",
                counted(*exercising, "test")
            )),
        }
        let mut exercises = true;
        out.page(page, |out, test| {
            if std::mem::replace(&mut exercises, test.exercises) != test.exercises {
                out.heading("Only mocking it:");
            }
            test.reference().write(out);
        });
    }
}
