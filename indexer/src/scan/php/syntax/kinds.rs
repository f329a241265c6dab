//! The node kinds and fields of tree-sitter's PHP grammar that the scan tells apart.

use tree_sitter::Language;

/// Declares an enum with the grammar's names for each variant. All else is `Other`.
macro_rules! grammar_enum {
    ($name:ident { $($variant:ident = $($word:literal)|+,)+ }) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub enum $name {
            Other,
            $($variant,)+
        }

        impl $name {
            fn named(word: &str) -> Self {
                match word {
                    $($($word)|+ => Self::$variant,)+
                    _ => Self::Other,
                }
            }
        }
    };
}

grammar_enum! {
    Kind {
        Error = "ERROR",
        Comment = "comment",
        Ignored = "text" | "text_interpolation" | "php_tag" | "php_end_tag" | "attribute_list"
            | "declare_directive" | "heredoc_start",
        Token = "token",
        Namespace = "namespace_definition",
        Declare = "declare_statement",
        Empty = "empty_statement",
        Import = "namespace_use_declaration",
        ImportGroup = "namespace_use_group",
        ImportClause = "namespace_use_clause",
        Name = "name" | "qualified_name" | "relative_name" | "namespace_name" | "relative_scope",
        Hint = "named_type" | "optional_type" | "primitive_type" | "union_type" | "bottom_type"
            | "intersection_type" | "disjunctive_normal_form_type" | "type_list" | "cast_type",
        Modifier = "visibility_modifier" | "static_modifier" | "abstract_modifier"
            | "final_modifier" | "readonly_modifier" | "var_modifier",
        Class = "class_declaration",
        Interface = "interface_declaration",
        Trait = "trait_declaration",
        Enum = "enum_declaration",
        AnonymousClass = "anonymous_class",
        Extends = "base_clause",
        Implements = "class_interface_clause",
        TraitUse = "use_declaration",
        Adaptations = "use_list",
        Constants = "const_declaration",
        Constant = "const_element",
        EnumCase = "enum_case",
        Properties = "property_declaration",
        Property = "property_element",
        Hooks = "property_hook_list",
        Method = "method_declaration",
        Function = "function_definition",
        Closure = "anonymous_function",
        ArrowFunction = "arrow_function",
        Captures = "anonymous_function_use_clause",
        Reference = "reference_modifier",
        VariadicParameter = "variadic_parameter",
        Block = "compound_statement" | "colon_block",
        Statement = "expression_statement",
        Return = "return_statement",
        Jump = "break_statement" | "continue_statement" | "exit_statement",
        If = "if_statement",
        Loop = "while_statement" | "do_statement" | "for_statement",
        Foreach = "foreach_statement",
        Switch = "switch_statement",
        Case = "case_statement" | "match_conditional_expression",
        Match = "match_expression",
        MatchLabels = "match_condition_list",
        DefaultCase = "default_statement",
        Try = "try_statement",
        Catch = "catch_clause",
        Unset = "unset_statement",
        Throw = "throw_expression",
        Yield = "yield_expression",
        Variable = "variable_name",
        ByReference = "by_ref",
        Assignment = "assignment_expression" | "reference_assignment_expression",
        Update = "augmented_assignment_expression",
        Increment = "update_expression",
        Destructuring = "list_literal",
        Pair = "pair",
        Conditional = "conditional_expression",
        Binary = "binary_expression",
        Unary = "unary_op_expression",
        Cast = "cast_expression",
        Clone = "clone_expression",
        Parentheses = "parenthesized_expression" | "error_suppression_expression",
        New = "object_creation_expression",
        MethodCall = "member_call_expression",
        NullsafeCall = "nullsafe_member_call_expression",
        StaticCall = "scoped_call_expression",
        FunctionCall = "function_call_expression",
        Arguments = "arguments",
        Spread = "variadic_unpacking",
        Placeholder = "variadic_placeholder",
        PropertyAccess = "member_access_expression" | "nullsafe_member_access_expression",
        StaticProperty = "scoped_property_access_expression",
        ClassConstant = "class_constant_access_expression",
        Subscript = "subscript_expression",
        Array = "array_creation_expression",
        ArrayItem = "array_element_initializer",
        Null = "null",
        Boolean = "boolean",
        Integer = "integer",
        Float = "float",
        SingleQuoted = "string",
        DoubleQuoted = "encapsed_string",
        Heredoc = "heredoc",
        Nowdoc = "nowdoc",
        HeredocBody = "heredoc_body" | "nowdoc_body",
        HeredocEnd = "heredoc_end",
        StringText = "string_content" | "escape_sequence" | "nowdoc_string",
    }
}

grammar_enum! {
    Field {
        Name = "name",
        Alias = "alias",
        Type = "type",
        ReturnType = "return_type",
        Parameters = "parameters",
        Default = "default_value",
        Value = "value",
        Body = "body",
        Condition = "condition",
        Alternative = "alternative",
        Initializer = "initialize",
        Left = "left",
        Right = "right",
        Operator = "operator",
        Operand = "argument",
        Result = "return_expression",
    }
}

impl Kind {
    /// Whether its text says all that the scan needs, so that its children are not visited.
    pub fn is_leaf(self) -> bool {
        use Kind::*;
        matches!(
            self,
            Name | Hint | Modifier | Variable | SingleQuoted | StringText | Token | Adaptations
        )
    }

    /// Whether a keyword or operator among its children tells something.
    pub fn keeps_tokens(self) -> bool {
        use Kind::*;
        matches!(self, Binary | Unary | Update | Import | ImportClause | Error)
    }
}

/// Kinds and fields by the grammar's numbers.
pub struct Grammar {
    kinds: Vec<Kind>,
    fields: Vec<Field>,
}

impl Grammar {
    pub fn new(language: &Language) -> Self {
        let kind = |id| match language.node_kind_for_id(id) {
            Some(word) if language.node_kind_is_named(id) => Kind::named(word),
            _ => Kind::Token,
        };
        let field = |id| language.field_name_for_id(id).map_or(Field::Other, Field::named);
        Self {
            kinds: (0..language.node_kind_count() as u16).map(kind).collect(),
            fields: (0..=language.field_count() as u16).map(field).collect(),
        }
    }

    /// tree-sitter numbers its error nodes past the grammar's own.
    pub fn kind(&self, id: u16) -> Kind {
        self.kinds.get(usize::from(id)).copied().unwrap_or(Kind::Error)
    }

    pub fn field(&self, id: u16) -> Field {
        self.fields.get(usize::from(id)).copied().unwrap_or(Field::Other)
    }
}
