//! The variables of a `requirejs-config.js`, while it is worked through.

use foldhash::HashMap;
use magesnap_format::records::script::{Data, Literal};

/// With the depth of one expression, this bounds how deep any value nests.
const DEEPEST_COPY: usize = 16;

#[derive(Default)]
pub struct Variables(HashMap<String, Literal>);

impl Variables {
    /// The value at a variable and the keys below it.
    pub fn get(&self, path: &[String]) -> Option<&Literal> {
        let (variable, keys) = path.split_first()?;
        keys.iter().try_fold(self.0.get(variable)?, |value, key| value.field(key))
    }

    /// Whether the variable holds something that a function could change.
    pub fn holds_object(&self, variable: &str) -> bool {
        self.0.get(variable).is_some_and(is_object)
    }

    /// Gives `false` if there is no object to hold the last key.
    pub fn set(&mut self, path: &[String], value: Literal) -> bool {
        let Some((key, owner)) = path.split_last() else { return false };
        if owner.is_empty() {
            match self.0.get_mut(key) {
                Some(old) => replace(old, value),
                None => drop(self.0.insert(key.clone(), value)),
            }
        } else if let Some(Data::Object(fields)) = self.data_mut(owner) {
            set_field(fields, key.clone(), value);
        } else {
            return false;
        }
        true
    }

    /// Gives `false` if there is no list at `path`.
    pub fn push(&mut self, path: &[String], values: Vec<Literal>) -> bool {
        let Some(Data::List(items)) = self.data_mut(path) else { return false };
        items.extend(values);
        true
    }

    fn data_mut(&mut self, path: &[String]) -> Option<&mut Data> {
        let (variable, keys) = path.split_first()?;
        keys.iter().try_fold(&mut self.0.get_mut(variable)?.data, |data, key| match data {
            Data::Object(fields) => {
                fields.iter_mut().find(|(name, _)| name == key).map(|(_, value)| &mut value.data)
            }
            _ => None,
        })
    }
}

pub fn is_object(value: &Literal) -> bool {
    matches!(value.data, Data::Object(_) | Data::List(_))
}

pub fn set_field(fields: &mut Vec<(String, Literal)>, key: String, value: Literal) {
    match fields.iter_mut().find(|(name, _)| *name == key) {
        Some((_, old)) => replace(old, value),
        None => fields.push((key, value)),
    }
}

/// What is set under a condition only adds to what is there, since it may never happen.
fn replace(old: &mut Literal, new: Literal) {
    match (&mut old.data, new.data) {
        (Data::Object(fields), Data::Object(more)) if new.is_conditional => {
            more.into_iter().for_each(|(key, value)| set_field(fields, key, value));
        }
        (Data::List(items), Data::List(more)) if new.is_conditional => items.extend(more),
        (Data::Bool(_) | Data::Number | Data::Text(_), _) if new.is_conditional => {}
        (_, data) => *old = Literal { data, ..new },
    }
}

/// Marks a value and all inside it.
pub fn make_conditional(value: &mut Literal) {
    value.is_conditional = true;
    match &mut value.data {
        Data::List(items) => items.iter_mut().for_each(make_conditional),
        Data::Object(fields) => fields.iter_mut().for_each(|(_, inner)| make_conditional(inner)),
        _ => {}
    }
}

/// About the bytes that a copy takes, or nothing if the value nests too deep to be copied.
pub fn weight(value: &Literal, depth: usize) -> Option<usize> {
    let fields = value.fields().iter().map(|(key, inner)| (key.len(), inner));
    let mut inside = fields.chain(value.items().iter().map(|item| (0, item)));
    let own = size_of::<Literal>() + value.text().map_or(0, str::len);
    let depth = Some(depth + 1).filter(|depth| *depth <= DEEPEST_COPY)?;
    inside.try_fold(own, |sum, (key, inner)| Some(sum + key + weight(inner, depth)?))
}
