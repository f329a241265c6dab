//! Calls that PHP or Magento refuses: their arguments, their results and their receivers.

use itertools::Itertools;
use magesnap_format::records::code::{Usage, Value};
use magesnap_format::records::di::HookKind;
use magesnap_format::records::facts::CODE;
use magesnap_format::records::php::short_name;
use magesnap_format::records::place::Place;
use magesnap_lookup::builtin::Builtin;
use magesnap_lookup::generated::INTERCEPTOR;

use crate::diagnosis::case::{Case, Diagnosis, Question, REFRESH};
use crate::diagnosis::frames;
use crate::graph::methods;
use crate::uses::{Reference, Uses};
use crate::{Result, classes, near};

const PLUGIN_RULE: &str = "A plugin method takes the subject first, then `callable $proceed` (around) \
    or `$result` (after), then the method's own parameters with the same types and defaults.";

/// The class that a name in an error means, which may be that of its interceptor.
fn source(case: &Case<'_>, written: &str) -> Result<String> {
    let candidates = classes::candidates(&case.shop.types, written)?;
    Ok(candidates.into_iter().exactly_one().unwrap_or_else(|_| written.to_owned()))
}

fn add_signature(case: &Case<'_>, class: &str, method: &str, to: &mut Diagnosis) -> Result<()> {
    if let Some(member) = case.shop.types.method(class, method)? {
        let signature = classes::signature(&member);
        to.fact(format!("{}::{signature}", short_name(&member.owner.name)), member.place());
    }
    Ok(())
}

/// `names` are the plugin and its method, or the method that the plugin wants.
pub fn bad_plugin(case: &Case<'_>, names: &[String]) -> Result<Diagnosis> {
    let (plugin, method) = (source(case, &names[0])?, &names[1]);
    let wanted = methods::without_hook(method).unwrap_or(method);
    let cause = format!("The method of {plugin} for `{wanted}` does not fit what it wraps.");
    let mut diagnosis = Diagnosis::new(cause, PLUGIN_RULE);
    for kind in HookKind::ALL {
        add_signature(case, &plugin, &format!("{kind}{wanted}"), &mut diagnosis)?;
    }
    for mention in methods::plugin_declarations(case.shop, &plugin)? {
        let target = case.shop.di().built(&mention.owner, mention.area)?.class;
        add_signature(case, &target, wanted, &mut diagnosis)?;
        if case.shop.types.method(&target, wanted)?.is_none() {
            diagnosis.cause = format!("{target} has no method `{wanted}` for {plugin} to wrap.");
            diagnosis.fix =
                "Name the plugin's method after a public method of the class.".to_owned();
            let methods = case.shop.types.methods(&target)?;
            diagnosis
                .names("Similar methods", near::matches(wanted, methods.iter().map(|it| &it.name)));
        }
        diagnosis.fact(format!("declared for {}", mention.owner), mention.place);
    }
    Ok(diagnosis)
}

pub fn arguments(case: &Case<'_>, names: &[String]) -> Result<Diagnosis> {
    let (class, method) = (source(case, &names[0])?, &names[1]);
    if !methods::wrapped_by(case.shop, &class, method)?.is_empty() {
        return bad_plugin(case, names);
    }
    // The message names the caller first, and then the method itself.
    let caller = case.report.locations.first();
    let called_from =
        |folder: &str| caller.is_some_and(|it| it.path.replace('\\', "/").contains(folder));
    let mut diagnosis = match method.as_str() {
        "__construct" if called_from("generated/") => Diagnosis::new(
            format!("Generated code was made for another constructor of {class}."),
            REFRESH,
        ),
        "__construct" if caller.is_none() || called_from("ObjectManager/") => {
            return construction(case, names);
        }
        "__construct" => Diagnosis::new(
            format!("A subclass or a `new` does not pass what the constructor of {class} takes."),
            "Make the call match the constructor, whose parameters may have changed in an upgrade.",
        ),
        _ => Diagnosis::new(
            format!("A call does not pass what {class}::{method} takes."),
            "Correct the caller. If that is an interceptor, look at what its before and around plugins pass on.",
        ),
    };
    if let Some(place) = caller.map(|it| frames::place_of(case.shop, it)).transpose()?.flatten() {
        diagnosis
            .fact(format!("called by {}", frames::at(case.shop, place.clone())?.name()), place);
    }
    add_signature(case, &class, method, &mut diagnosis)?;
    Ok(diagnosis)
}

pub fn construction(case: &Case<'_>, names: &[String]) -> Result<Diagnosis> {
    let class = source(case, &names[0])?;
    let mut diagnosis = Diagnosis::new(
        format!("What the object manager passes does not fit the constructor of {class}."),
        "Give each parameter that is no object an argument in di.xml, and check the arguments and \
         preferences below against the types. If they fit, flush the cache and remove `generated/`.",
    );
    add_signature(case, &class, "__construct", &mut diagnosis)?;
    Ok(diagnosis.asking(Question::Wiring(class, case.area)))
}

pub fn returned(case: &Case<'_>, names: &[String]) -> Result<Diagnosis> {
    let (class, method) = (source(case, &names[0])?, &names[1]);
    let mut diagnosis = if !names[0].ends_with(INTERCEPTOR) {
        let cause = format!("{class}::{method} returns something that its type forbids.");
        Diagnosis::new(cause, "Handle the empty case, or widen the return type.")
    } else {
        let cause =
            format!("A plugin on {class}::{method} returns something that its type forbids.");
        Diagnosis::new(cause, "Every after and around plugin must return the result on every path.")
            .asking(Question::Plugins(class.clone(), method.to_owned()))
    };
    add_signature(case, &class, method, &mut diagnosis)?;
    Ok(diagnosis)
}

pub fn missing_method(case: &Case<'_>, names: &[String]) -> Result<Diagnosis> {
    let class = source(case, &names[0])?;
    if classes::candidates(&case.shop.types, &class)?.is_empty() && Builtin::named(&class).is_none()
    {
        return Ok(Diagnosis::new(
            format!("No file here declares {class}, so its methods are not known."),
            "Check that the snapshot is of the shop that fails, and has the package of that class.",
        ));
    }
    let method = names[1].split('(').next().unwrap_or_default();
    let mut diagnosis = match case.shop.types.method(&class, method)? {
        Some(member) if member.modifiers.is_public() => {
            Diagnosis::new(format!("{class} has `{method}` here."), REFRESH)
        }
        Some(_) => {
            Diagnosis::new(format!("`{method}` of {class} is not public."), "Call a public method.")
        }
        None => Diagnosis::new(
            format!("{class} has no method `{method}`."),
            "Correct the name, or check that the object is of the class that the caller expects.",
        ),
    };
    add_signature(case, &class, method, &mut diagnosis)?;
    let methods = case.shop.types.methods(&class)?;
    let others = methods.iter().map(|it| &it.name).filter(|name| *name != method);
    diagnosis.names("Similar methods", near::matches(method, others));
    Ok(diagnosis)
}

pub fn no_object(case: &Case<'_>, names: &[String]) -> Result<Diagnosis> {
    let (method, value) = (&names[0], &names[1]);
    let mut diagnosis = Diagnosis::new(
        format!("What `{method}()` is called on is {value}."),
        "Test the value before the call, or find out why it is missing.",
    );
    let Some(origin) = case.origin else { return Ok(diagnosis) };
    let file = case.shop.snapshot.file(&origin.file)?;
    let code = file.map(|file| file.facts(&CODE)).transpose()?.unwrap_or_default();
    for (body, call) in code.calls_of(method).filter(|(_, call)| call.line == origin.line) {
        let giver = match &code[call.receiver] {
            Value::Result(position) => body.calls.get(*position as usize),
            _ => None,
        };
        match (giver, &code[call.receiver]) {
            (Some(giver), _) => {
                let place = Place::new(&origin.file, giver.line);
                diagnosis.fact(format!("{}() returned {value}", giver.name), place);
            }
            (_, Value::Property(_, name)) => diagnosis.fact(
                format!("${name} was never set; a constructor may skip parent::__construct()"),
                origin.clone(),
            ),
            _ => diagnosis.fact("the call", origin.clone()),
        }
    }
    Ok(diagnosis)
}

pub fn undefined_key(case: &Case<'_>, names: &[String]) -> Result<Diagnosis> {
    let key = &names[0];
    let mut diagnosis = Diagnosis::new(
        format!(
            "An array is read at `{key}`, which it lacks. Magento turns the warning into an exception."
        ),
        "Supply the key where the array is built, or read it with `??` if it is optional.",
    );
    if let Some(origin) = case.origin {
        diagnosis.fact("read", origin.clone());
    }
    let file = case.origin.map(|it| case.shop.snapshot.file(&it.file)).transpose()?.flatten();
    let uses = Uses::find(case.shop, key)?;
    for site in uses.sites() {
        let is_near = file.is_none_or(|file| file.class.component == site.file.class.component);
        let verb = match site.usage {
            Usage::ArrayKey | Usage::KeyWritten if is_near => "written",
            Usage::KeyRead if file.is_none() => "read",
            _ => continue,
        };
        let by = Reference::at_site(site, String::new())
            .symbol
            .unwrap_or_else(|| "a template".to_owned());
        diagnosis.fact(format!("{verb} by {}", short_name(&by)), site.file.place(site.line));
    }
    Ok(diagnosis)
}

pub fn area_code(case: &Case<'_>, _: &[String]) -> Result<Diagnosis> {
    let mut diagnosis = if case.report.message.to_lowercase().contains("already set") {
        Diagnosis::new(
            "`State::setAreaCode` was called twice, often by a command's constructor, which runs for every command.",
            "Call it in `execute()`, or use `State::emulateAreaCode`.",
        )
    } else {
        Diagnosis::new(
            "Code that needs an area (a session, a design, an email) ran in a command, patch or script that set none.",
            "Wrap the work in `State::emulateAreaCode`. If a command's constructor causes it, inject that \
             dependency as a \\Proxy, since every command is built before any runs.",
        )
    };
    let suspects = case.frames.iter().filter(|frame| !frame.core);
    for (frame, place) in suspects.filter_map(|it| Some((it, it.place.clone()?))).take(3) {
        diagnosis.fact(format!("reached from {}", frame.name()), place);
    }
    Ok(diagnosis)
}
