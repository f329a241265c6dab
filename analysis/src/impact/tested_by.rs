//! The tests that exercise a class, apart from those that only mock it.

use itertools::Itertools;
use magesnap_format::records::code::{Body, Call, Code, Value};
use magesnap_format::records::facts::{CODE, Index};
use magesnap_format::records::file::Area;
use magesnap_format::records::php::short_name;
use magesnap_format::records::place::Place;
use magesnap_format::{FileRef, Scope};
use magesnap_lookup::types::Types;
use serde::Serialize;

use crate::files::{self, each};
use crate::graph::methods;
use crate::uses::Reference;
use crate::{Result, Shop, clip};

/// The calls that take a class and give a real object of it.
const BUILDERS: [&str; 3] = ["getObject", "create", "get"];
const MOCKERS: [&str; 7] = [
    "createMock",
    "createStub",
    "createPartialMock",
    "createConfiguredMock",
    "getMockBuilder",
    "getMockForAbstractClass",
    "prophesize",
];

#[derive(Serialize)]
pub struct Test {
    class: String,
    pub exercises: bool,
    /// Whether it is the class's own test, by its name.
    is_own: bool,
    /// Its methods that call or stub the method that was asked about.
    methods: Vec<String>,
    module: Option<String>,
    #[serde(flatten)]
    place: Place,
}

/// Those that exercise it come first, and its own test first among them.
pub fn find(shop: &Shop<'_>, class: &str, method: Option<&str>) -> Result<Vec<Test>> {
    // A test that asks the object manager for an interface gets the class, and the other way round.
    let built = shop.di().built(class, Area::Global)?.class;
    let names = methods::names_of(shop, class)?.into_iter().chain([built]).unique().collect_vec();
    let mut files = Vec::new();
    for name in &names {
        files.extend(shop.snapshot.files_with(Index::Class, name, Scope::Development)?);
    }
    let tests = Types::new(shop.snapshot, Scope::Development);
    for name in tests.with_short_name(&format!("{}Test", short_name(class)))? {
        let entry = tests.entry(&name)?.filter(|_| is_test_of(&name, class));
        files.extend(entry.map(|entry| shop.snapshot.file(&entry.file)).transpose()?.flatten());
    }
    files.retain(|file| file.name().ends_with("Test.php"));
    let files = files::distinct(files);
    let mut found = each(&files, |file| Ok(Test::read(file, &file.facts(&CODE)?, &names, method)))?;
    found.sort_by_key(|test| (!test.exercises, !test.is_own));
    Ok(found)
}

/// `Acme\Cart\Model\Item` is tested by an `ItemTest` of `Acme\Cart` that lies in `Model` or in no
/// folder, if those that only sort tests are left out.
fn is_test_of(test: &str, class: &str) -> bool {
    fn parts(name: &str) -> Vec<&str> {
        let sorts_tests =
            |part: &&str| matches!(*part, "Test" | "Tests" | "Unit" | "Integration" | "Api");
        name.split('\\').filter(|part| !sorts_tests(part)).collect()
    }
    match (&parts(test.strip_suffix("Test").unwrap_or(test))[..], &parts(class)[..]) {
        ([vendor, module, name], [own_vendor, own_module, .., own]) => {
            (vendor, module, name) == (own_vendor, own_module, own)
        }
        (test, class) => test == class,
    }
}

impl Test {
    fn read(
        file: FileRef<'_>,
        code: &Code,
        names: &[String],
        method: Option<&str>,
    ) -> Option<Self> {
        let class = code.class_of(code.bodies.first()?)?;
        let is_own = names.iter().any(|name| is_test_of(class, name));
        let is_it = |id| matches!(&code[id], Value::Class(named) if names.contains(named));
        let calls = || code.bodies.iter().flat_map(|body| &body.calls);
        let given_to = |takers: &[&str]| {
            calls().find(|it| takers.contains(&it.name.as_str()) && is_it(it.argument(0)))
        };
        let mocked = given_to(&MOCKERS);
        let made = calls().find(|call| is_it(call.receiver)).or(given_to(&BUILDERS));
        let mut exercises = is_own || made.is_some();
        let mut line = made.or(mocked).map(|call| call.line).or(is_own.then_some(1))?;

        let mut methods = Vec::new();
        if let Some(method) = method {
            let is_call = |call: &Call| call.name.eq_ignore_ascii_case(method);
            let is_stub =
                |call: &Call| call.name == "method" && code.text(call.argument(0)) == Some(method);
            exercises &= calls().any(is_call);
            let wanted = |call: &&Call| {
                if exercises { is_call(call) } else { mocked.is_some() && is_stub(call) }
            };
            let first_in =
                |body: &Body| Some((body.calls.iter().find(wanted)?.line, body.name.clone()));
            let uses = code.bodies.iter().filter_map(first_in).collect_vec();
            line = uses.first()?.0;
            methods.extend(uses.into_iter().map(|(_, name)| name));
        }
        let module = file.class.component.clone();
        Some(Self {
            class: class.to_owned(),
            exercises,
            is_own,
            methods,
            module,
            place: file.place(line),
        })
    }

    pub fn reference(&self) -> Reference {
        let usage = match &self.methods[..] {
            [] if self.is_own => "its own test".to_owned(),
            [] => if self.exercises { "builds it" } else { "mocks it" }.to_owned(),
            methods => clip(&methods.join(", "), 200).into_owned(),
        };
        Reference {
            symbol: Some(self.class.clone()),
            module: self.module.clone(),
            ..Reference::at(&self.place, usage)
        }
    }
}
