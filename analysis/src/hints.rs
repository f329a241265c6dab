//! Which values a declared type holds. What only the running shop could tell counts as fitting.

use magesnap_format::records::php::Parameter;
use magesnap_lookup::generated::{Generated, Generator};
use magesnap_lookup::types::{Member, Types};

use crate::Result;

/// A declared type: a union of intersections.
pub struct Hint<'a>(Vec<Vec<&'a str>>);

impl<'a> Hint<'a> {
    /// A default of `null` makes the type nullable.
    pub fn for_parameter(method: &'a Member, parameter: &'a Parameter) -> Self {
        let mut hint =
            Self::written(&method.owner.name, parameter.hint.as_deref().unwrap_or("mixed"));
        let default = parameter.default.as_deref().unwrap_or_default();
        hint.0.extend(default.eq_ignore_ascii_case("null").then(|| vec!["null"]));
        hint
    }

    pub fn for_result(method: &'a Member) -> Self {
        Self::written(&method.owner.name, method.returns.as_deref().unwrap_or("mixed"))
    }

    /// A hint as the declarations of `class` have it.
    pub fn written(class: &'a str, written: &'a str) -> Self {
        let alternatives = written.trim_start_matches('?').split('|').flat_map(|it| match it {
            "bool" => vec![vec!["true"], vec!["false"]],
            "iterable" => vec![vec!["array"], vec!["Traversable"]],
            "self" => vec![vec![class]],
            "static" => vec![vec!["static", class]],
            _ => vec![it.trim_matches(['(', ')']).split('&').collect()],
        });
        Self(alternatives.chain(written.starts_with('?').then(|| vec!["null"])).collect())
    }

    /// Whether each of its values is one of `other`.
    pub fn is_within(&self, types: &Types<'_>, other: &Self) -> Result<bool> {
        let is_covered = |ours: &Vec<&str>| {
            any(&other.0, |theirs| {
                // Whichever class wrote it, `static` means that of the object.
                let theirs = if theirs[0] == "static" { &theirs[..1] } else { theirs };
                all(theirs, |wide| any(ours, |name| is_subtype(types, name, wide)))
            })
        };
        all(&self.0, is_covered)
    }

    /// Whether a parameter of the type `other` takes some of its values. `null` alone is not enough,
    /// unless there is no other value.
    pub fn may_pass_for(&self, types: &Types<'_>, other: &Self) -> Result<bool> {
        const SCALARS: [&str; 5] = ["int", "float", "string", "true", "false"];
        let given = self.0.iter().flatten().filter(|name| **name != "null" || self.0.len() == 1);
        any(given, |&given| {
            any(other.0.iter().flatten(), |&taken| {
                Ok(match (given, taken) {
                    ("void", _) => ["null", "mixed"].contains(&taken),
                    ("callable", _) | (_, "callable") => true,
                    // An interceptor does not declare strict types, so PHP converts these.
                    _ if SCALARS.contains(&given) && SCALARS.contains(&taken) => true,
                    (_, "string") if types.method(given, "__toString")?.is_some() => true,
                    _ => is_subtype(types, given, taken)? || is_subtype(types, taken, given)?,
                })
            })
        })
    }
}

/// Mirrors `zend_is_class_subtype_of_type`.
fn is_subtype(types: &Types<'_>, name: &str, wider: &str) -> Result<bool> {
    const NO_CLASSES: [&str; 11] = [
        "array", "callable", "false", "float", "int", "mixed", "never", "null", "string", "true",
        "void",
    ];
    Ok(match wider {
        _ if name == "never" || name.eq_ignore_ascii_case(wider) => true,
        "mixed" => name != "void",
        _ if NO_CLASSES.contains(&name) => false,
        "object" => true,
        _ if NO_CLASSES.contains(&wider)
            || wider == "static"
            || ["object", "static"].contains(&name) =>
        {
            false
        }
        _ => match types.linked(name)? {
            Some(linked) => {
                linked.is_a(wider)
                    || !linked.knows_lineage
                    || wider.eq_ignore_ascii_case("Stringable")
                        && linked.method("__toString").is_some()
                    || types.entry(wider)?.is_some_and(|real| linked.is_a(&real.name))
            }
            // A generated factory extends nothing.
            None => {
                Generated::find(types, name)?.is_none_or(|it| it.generator != Generator::Factory)
            }
        },
    })
}

fn any<T>(items: impl IntoIterator<Item = T>, holds: impl Fn(T) -> Result<bool>) -> Result<bool> {
    items.into_iter().map(holds).find(|it| !matches!(it, Ok(false))).unwrap_or(Ok(false))
}

fn all<T>(items: impl IntoIterator<Item = T>, holds: impl Fn(T) -> Result<bool>) -> Result<bool> {
    items.into_iter().map(holds).find(|it| !matches!(it, Ok(true))).unwrap_or(Ok(true))
}
