//! What JavaScript and TypeScript code means. One walker reads both, since one grammar extends the other.
//!
//! | Part | Reads |
//! | --- | --- |
//! | `statements`, `narrowing` | Blocks, what they hoist, and what conditions tell about variables |
//! | `expressions`, `jsx` | Names, calls, operators and elements |
//! | `functions`, `classes`, `objects` | What has a body or members |
//! | `variables`, `assignments` | What gives a name or a property its value |
//! | `modules` | Imports and exports, CommonJS included |
//! | `types`, `jsdoc` | Annotations, in code and in comments |

mod assignments;
mod classes;
mod expressions;
mod functions;
mod jsdoc;
mod jsx;
mod modules;
mod narrowing;
mod objects;
mod statements;
mod types;
mod variables;

use crate::lang::read::walker::Dialect;
use crate::lang::semantics::{Rules, Sharing};

pub static RULES: Rules = Rules {
    family: "javascript",
    sharing: Sharing::Modules,
    has_implicit_this: false,
    has_overloads: false,
    has_typed_overloads: false,
    has_structural_interfaces: false,
    has_ambient_packages: false,
    has_implicit_submodules: false,
    has_transparent_wrappers: false,
    has_opaque_libraries: false,
    constructor: Some("constructor"),
    injects_from: None,
    library: include_str!("library.stub"),
    library_language: "typescript",
};

pub static DIALECT: Dialect = Dialect {
    visit: expressions::visit,
    contextual: &["arrow_function", "function_expression", "object", "array", "ternary_expression"],
};

// What a function knows of its surroundings is kept in locals. Their names are keywords, which no variable has.
const THIS: &str = "this";
const SUPER: &str = "super";
/// The type that the function is to return.
const RETURN: &str = "return";
/// The object whose properties are in scope, as a template's data is.
const WITH: &str = "with";
