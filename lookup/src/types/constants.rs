//! The values of class constants, and of the expressions that hold them.

use super::Types;
use magesnap_format::Result;
use magesnap_format::records::php::Expression;

/// Constants that refer to one another further than this are taken for a cycle.
const MAX_DEPTH: u32 = 32;
/// Depth alone is no bound: arrays of constants that are such arrays multiply at each level.
const MAX_STEPS: u32 = 50_000;

impl Types<'_> {
    /// The value of `class::name`, inherited or not, computed as far as it can be.
    pub fn constant(&self, class: &str, name: &str) -> Result<Option<Expression>> {
        self.as_declared(class, name)?.map(|value| self.evaluate(&value, class)).transpose()
    }

    /// Follows the class constants in `expression` and computes its operations. `static` means `class`.
    /// What cannot be computed stays as it is.
    pub fn evaluate(&self, expression: &Expression, class: &str) -> Result<Expression> {
        let mut evaluation = Evaluation { types: self, steps_left: MAX_STEPS };
        let value = evaluation.evaluate(expression, class, 0)?;
        Ok(if evaluation.steps_left == 0 { expression.clone() } else { value })
    }

    fn as_declared(&self, class: &str, name: &str) -> Result<Option<Expression>> {
        if name.eq_ignore_ascii_case("class") {
            return Ok(Some(Expression::String(class.trim_start_matches('\\').to_owned())));
        }
        let lineage = self.shared_lineage(class)?;
        Ok(lineage.iter().find_map(|owner| Some(owner.constant(name)?.value.clone())))
    }
}

struct Evaluation<'a> {
    types: &'a Types<'a>,
    steps_left: u32,
}

impl Evaluation<'_> {
    fn evaluate(&mut self, expression: &Expression, class: &str, depth: u32) -> Result<Expression> {
        self.steps_left = self.steps_left.saturating_sub(1);
        let types = self.types;
        let may_follow = self.steps_left > 0 && depth <= MAX_DEPTH;
        let mut inner =
            |expression: &Expression, class: &str| self.evaluate(expression, class, depth + 1);
        Ok(match expression {
            Expression::ClassConstant { class: owner, name } if may_follow => {
                let owner = if owner == "static" { class } else { owner };
                match types.as_declared(owner, name)? {
                    Some(value) => inner(&value, owner)?,
                    None => expression.clone(),
                }
            }
            other => other.try_map_parts(|part| inner(part, class))?,
        })
    }
}
