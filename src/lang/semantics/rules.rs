//! The rules by which a language's names reach across files.

/// Every language states each of these. Nothing has a default.
#[derive(Debug)]
pub struct Rules {
    /// Languages of one family see each other's declarations, as Java and Kotlin do.
    pub family: &'static str,
    pub sharing: Sharing,
    /// Whether a bare name may be a member of the type around it.
    pub has_implicit_this: bool,
    /// Whether members of one name are told apart by how they are used, so that a subtype's need not hide its base's.
    pub has_overloads: bool,
    /// Whether a call is matched to an overload by its arguments' types, and not only by their number.
    pub has_typed_overloads: bool,
    /// Whether a type implements an interface just by having its methods.
    pub has_structural_interfaces: bool,
    /// Whether a name that nothing declares may be a package that needs no import, as a Rust crate is.
    pub has_ambient_packages: bool,
    /// Whether the files in a package's directory are members of the package, as in Python.
    pub has_implicit_submodules: bool,
    /// Whether a library's generic type may pass on the members of its argument, as a smart pointer does.
    pub has_transparent_wrappers: bool,
    /// Whether a library's function is taken to return a library's type, whatever it is given.
    pub has_opaque_libraries: bool,
    /// The method that runs when a type is called. `None` if it has the type's own name, or there is none.
    pub constructor: Option<&'static str>,
    /// The file whose functions a framework gives to all code in and below its directory.
    pub injects_from: Option<&'static str>,
    /// Declarations of the standard library's generic types, through which values are followed.
    ///
    /// A type named `_any` holds the members that every value has. Walkers ask for methods with a
    /// leading underscore, such as `_item` for what a loop yields.
    pub library: &'static str,
    /// The name of the language that `library` is written in.
    pub library_language: &'static str,
}

/// Which other files' top-level names a file sees with no import by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sharing {
    /// None: each file is a module.
    Modules,
    /// Those of its directory.
    Directory,
    /// Those of the namespace that it declares.
    Package,
    /// Those of the namespace that it declares, and of each namespace around that one.
    NestedNamespaces,
    /// The same, but only from the files that it includes.
    Includes,
}

impl Rules {
    /// Whether a method of this name runs though no call names it: a constructor, or a special method
    /// such as `__eq__` or `__get`.
    pub fn runs_unnamed(&self, name: &str) -> bool {
        self.constructor == Some(name) || name.starts_with("__")
    }

    /// For files that hold no code.
    pub const NONE: Self = Self {
        family: "",
        sharing: Sharing::Modules,
        has_implicit_this: false,
        has_overloads: false,
        has_typed_overloads: false,
        has_structural_interfaces: false,
        has_ambient_packages: false,
        has_implicit_submodules: false,
        has_transparent_wrappers: false,
        has_opaque_libraries: false,
        constructor: None,
        injects_from: None,
        library: "",
        library_language: "",
    };
}
