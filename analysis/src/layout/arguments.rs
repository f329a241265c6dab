//! A block's arguments, merged as `array_replace_recursive` does in `View\Layout\Reader\Block`.

use magesnap_format::records::ineffective::Ineffective;
use magesnap_format::records::layout::{Argument, ArgumentKind, LayoutFile};
use magesnap_format::records::place::Place;

use super::PlacedInstruction;

#[derive(Debug, Clone)]
pub struct MergedArgument {
    pub name: String,
    pub kind: ArgumentKind,
    pub value: String,
    /// Where the value was given. For an array that is where it was first declared.
    pub place: Place,
    pub overridden: Vec<Ineffective>,
    pub items: Vec<MergedArgument>,
}

impl MergedArgument {
    /// The arguments of `steps` whose names are wanted.
    pub fn merge(steps: &[PlacedInstruction<'_>], is_wanted: impl Fn(&str) -> bool) -> Vec<Self> {
        let mut merged = Vec::new();
        for step in steps {
            for argument in step.instruction.arguments.iter().filter(|it| is_wanted(&it.name)) {
                lay_over(&mut merged, argument, step.file, true);
            }
        }
        merged
    }

    pub fn item(&self, name: &str) -> Option<&Self> {
        self.items.iter().find(|item| item.name == name)
    }
}

/// An empty item has no value to lay over an earlier one, and nor has an object that only adds
/// an `<updater>`. An empty string argument has.
fn lay_over(merged: &mut Vec<MergedArgument>, later: &Argument, file: &LayoutFile, is_top: bool) {
    let position = merged.iter().position(|known| known.name == later.name).unwrap_or_else(|| {
        merged.push(MergedArgument {
            name: later.name.clone(),
            kind: later.kind,
            value: later.value.clone(),
            place: file.place(later.line),
            overridden: Vec::new(),
            items: Vec::new(),
        });
        merged.len() - 1
    });
    let known = &mut merged[position];
    let has_value = is_top && later.kind == ArgumentKind::String || !later.value.is_empty();
    if known.kind != later.kind || has_value && known.value != later.value {
        let what = if known.value.is_empty() { known.kind.as_str() } else { &known.value };
        let place = std::mem::replace(&mut known.place, file.place(later.line));
        known.overridden.push(Ineffective::new(what, Ineffective::OVERRIDDEN, place));
        known.kind = later.kind;
        known.value.clone_from(&later.value);
        known.items.clear();
    }
    later.items.iter().for_each(|item| lay_over(&mut known.items, item, file, false));
}
