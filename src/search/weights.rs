//! The one table of signals. A file's score is the sum of weight times value.
//!
//! `benches/find_fit.py --write` fits the weights and rewrites them here.

use super::evidence::Evidence;
use super::signals::{self, Column};

pub struct Signal {
    pub name: &'static str,
    pub weight: f32,
    pub values: fn(&Evidence<'_>) -> Column,
    /// What a hit says when this signal did much for it, or nothing.
    pub why: &'static str,
}

macro_rules! table {
    ($($name:ident $weight:literal $why:literal;)*) => {
        pub const SIGNALS: &[Signal] =
            &[$(Signal { name: stringify!($name), weight: $weight, values: signals::$name, why: $why }),*];
    };
}

table! {
    content             2.00  "";
    content_title       1.00  "";
    symbols             1.00  "symbols";
    symbols_title       0.50  "symbols";
    about               0.50  "description";
    file_name           1.50  "file name";
    directory           1.00  "directory";
    defines             2.00  "defines a name";
    defines_title       2.00  "defines a name";
    path_named          2.00  "named by path";
    module_named        1.00  "named as a module";
    stack_frame         1.50  "in the stack trace";
    messages            1.50  "past commits";
    similar_commits     1.50  "past commits";
    changed_often       1.00  "";
    changed_lately      0.50  "";
    length              0.50  "";
    passage             2.00  "";
    definition          1.00  "";
    word_pairs          1.00  "same phrase";
    quotes              1.00  "same phrase";
    is_test            -1.50  "";
    is_docs            -1.50  "";
    is_config          -1.50  "";
    is_aside           -1.50  "";
    is_data            -2.50  "";
    is_generated       -3.00  "";
    source_for_report   3.00  "";
    tests_wanted        2.50  "";
    docs_wanted         3.00  "";
    config_wanted       2.00  "";
}
