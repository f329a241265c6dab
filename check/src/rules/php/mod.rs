//! Rules: PHP.

mod ancestors;
mod autoloading;
mod calls;
mod class_names;
mod constants;
mod dynamic_properties;
mod extension_attributes;
mod letter_case;
mod linked;
mod mending;
mod methods;
mod overrides;
mod parent_constructor;
mod redeclarations;
mod source;
mod syntax;
mod unimplemented;

pub(super) use self::mending::mend_class;
use crate::rule::Rule;

#[rustfmt::skip]
pub const RULES: &[Rule] = &[
    syntax::PHP_SYNTAX,
    syntax::PHP_COMPILE_ERROR,
    autoloading::MISPLACED_CLASS,
    ancestors::MISSING_ANCESTOR,
    ancestors::WRONG_ANCESTOR,
    linked::INHERITANCE_CYCLE,
    linked::INHERITANCE_TOO_DEEP,
    unimplemented::UNIMPLEMENTED_METHOD,
    overrides::INCOMPATIBLE_OVERRIDE,
    redeclarations::INCOMPATIBLE_MEMBER,
    redeclarations::TRAIT_CONFLICT,
    parent_constructor::PARENT_CONSTRUCTOR,
    extension_attributes::EXTENSION_ATTRIBUTES_GETTER,
    class_names::UNDEFINED_CLASS,
    letter_case::MISCASED_CLASS,
    constants::UNDEFINED_CONSTANT,
    methods::UNDEFINED_METHOD,
    dynamic_properties::DYNAMIC_PROPERTY,
];
