//! The commands of `bin/magento`, from the three places that `Console\Cli` takes them from.

use magesnap_format::Result;
use magesnap_format::records::code::{Body, Call, CallKind, Value};
use magesnap_format::records::command::{COMMANDS, Command};
use magesnap_format::records::di::Argument;
use magesnap_format::records::entry_point::{EntryPoint, Subject};
use magesnap_format::records::facts::CODE;
use magesnap_format::records::file::Area;
use magesnap_format::records::place::Place;
use magesnap_lookup::context::Context;
use magesnap_lookup::di::Di;
use magesnap_lookup::generated::PROXY;
use magesnap_lookup::strings::Strings;
use magesnap_lookup::types::Types;

use super::item_class;
use crate::link::{Linker, Sources};

/// The file in which a package registers a class that lists commands.
pub const REGISTRATION: &str = "cli_commands.php";

const INJECTED_LIST: &str = r"Magento\Framework\Console\CommandListInterface";
/// The first is that of releases up to 2.4.7, and the second that of later ones.
const SETUP_LISTS: [&str; 2] =
    [r"Magento\Setup\Console\CommandList", r"Magento\Setup\Console\CommandLoader"];
const BASE_CLASS: &str = r"Symfony\Component\Console\Command\Command";

/// Of two commands with one name the later stays, as in Symfony's application.
pub fn link(linker: &mut Linker<'_>) -> Result<()> {
    let shop = linker.shop;
    let mut listed = Vec::new();
    for list in SETUP_LISTS {
        listed.extend(named_by(shop.types(), list)?);
    }
    let di = Di::new(shop.snapshot, shop.types());
    let injected = di.injected_items(INJECTED_LIST, "commands", Area::Global)?;
    listed.extend(
        injected.iter().filter_map(|it| Some((item_class(it)?.to_owned(), it.place.clone()))),
    );
    for list in registered_lists(shop)? {
        listed.extend(named_by(shop.types(), &list)?);
    }
    for (class, place) in listed {
        let command = read(shop, class, place)?;
        linker.out.put(&COMMANDS, &command.name, &command);
        linker.enter_unchecked(EntryPoint {
            kind: Subject::Command,
            name: command.name,
            area: Area::Global,
            class: command.class,
            method: "execute".to_owned(),
            place: command.place,
        });
    }
    Ok(())
}

fn registered_lists(shop: &Sources<'_>) -> Result<Vec<String>> {
    let mut lists = Vec::new();
    for file in shop.files().iter().filter(|file| file.name() == REGISTRATION) {
        let code = file.facts(&CODE)?;
        let classes = code.calls_of("register").filter_map(|(_, call)| code.text(call.argument(0)));
        lists.extend(classes.map(str::to_owned));
    }
    Ok(lists)
}

/// The commands that the code of the class `list` names.
fn named_by(types: &Types<'_>, list: &str) -> Result<Vec<(String, Place)>> {
    let Some(list) = types.class(list)? else { return Ok(Vec::new()) };
    let code = types.code(&list)?;
    let mut commands = Vec::new();
    for mention in code.bodies.iter().flat_map(|body| &body.mentions) {
        if let Value::Class(class) | Value::Text(class) = &code[mention.value]
            && class.contains('\\')
            && types.is_a(class, BASE_CLASS)?
        {
            commands.push((class.clone(), Place::new(&list.file, mention.line)));
        }
    }
    Ok(commands)
}

fn read(shop: &Sources<'_>, class: String, place: Place) -> Result<Command> {
    let types = shop.types();
    let di = Di::new(shop.snapshot, types);
    let built = di.built(class.strip_suffix(PROXY).unwrap_or(&class), Area::Global)?;
    let arguments = di.arguments(&built.type_name, Area::Global)?;
    let injected = |name: &str| Argument::text_among(&arguments, name).map(str::to_owned);
    let strings = Strings::with_arguments(types, &injected);
    let code = CommandCode { types, strings: &strings, class: &built.class };
    let name = match code.set_by("setName")?.or_else(|| injected("name")) {
        Some(name) => Some(name),
        None => code.default_name()?,
    };
    Ok(Command {
        name: name.unwrap_or_else(|| class.clone()),
        description: code.set_by("setDescription")?,
        class,
        place,
    })
}

/// The code of one command, up to Symfony's base class.
struct CommandCode<'a> {
    types: &'a Types<'a>,
    strings: &'a Strings<'a>,
    class: &'a str,
}

impl CommandCode<'_> {
    /// What the command passes to a setter of Symfony's while it is built.
    fn set_by(&self, setter: &str) -> Result<Option<String>> {
        self.passed_to(setter, |body, _| matches!(body.name.as_str(), "configure" | "__construct"))
    }

    /// The name that is passed to Symfony's constructor, or else `$defaultName`.
    fn default_name(&self) -> Result<Option<String>> {
        let passed = self.passed_to("__construct", |_, call| call.kind == CallKind::Parent)?;
        if passed.is_some() {
            return Ok(passed);
        }
        let lineage = self.types.lineage(self.class)?;
        let default = lineage.iter().find_map(|it| it.property("defaultName")?.default.as_ref());
        let default = default.map(|it| self.types.evaluate(it, self.class)).transpose()?;
        Ok(default.and_then(|name| name.to_text()).filter(|name| !name.is_empty()))
    }

    /// The first argument of the first call of `method` that `counts` and whose argument is known.
    fn passed_to(&self, method: &str, counts: fn(&Body, &Call) -> bool) -> Result<Option<String>> {
        let lineage = self.types.lineage(self.class)?;
        for owner in lineage.iter().take_while(|owner| owner.name != BASE_CLASS) {
            let code = self.types.code(owner)?;
            for (body, call) in code.calls_of(method).filter(|(body, call)| counts(body, call)) {
                let context = Context::new(code, body).on(self.class);
                if let Some(text) = self.strings.known(context, call.argument(0))?.pop() {
                    return Ok(Some(text));
                }
            }
        }
        Ok(None)
    }
}
