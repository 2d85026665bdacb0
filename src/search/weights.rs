//! The one table of signals. A file's score is the sum of weight times value.
//!
//! `benches/find_fit.py --write` fits the weights and rewrites them here.

use super::evidence::Evidence;
use super::signals::{self, Column};

pub struct Signal {
    pub name: &'static str,
    pub weight: f32,
    pub values: fn(&Evidence<'_>) -> Column,
    /// What a hit says when this signal is strong, or nothing.
    pub why: &'static str,
}

macro_rules! table {
    ($($name:ident $weight:literal $why:literal;)*) => {
        pub const SIGNALS: &[Signal] =
            &[$(Signal { name: stringify!($name), weight: $weight, values: signals::$name, why: $why }),*];
    };
}

// Reasons are given in this order.
table! {
    stack_frame         1.00  "in the stack trace";
    path_named          1.90  "named by path";
    module_named        0.50  "named as a module";
    defines             0.60  "defines a name";
    quotes              1.30  "same wording";
    file_name           0.30  "file name";
    rare_name           1.40  "";
    symbols             0.70  "symbols";
    messages            1.50  "past commits";
    messages_title      1.20  "past commits";
    best_commit         0.70  "";
    similar_commits     1.20  "past commits";
    about               0.60  "description";
    directory           1.60  "directory";
    imported            1.00  "imported by a likely file";
    changed_lately      1.40  "";
    content             0.30  "";
    content_title       2.70  "";
    passage             1.50  "";
    definition          1.60  "";
    word_pairs          1.60  "";
    usual_kind          2.00  "";
    source_for_report   3.30  "";
    tests_wanted        3.70  "";
    docs_wanted         2.50  "";
    config_wanted       1.00  "";
    is_test            -2.10  "";
    is_docs            -1.00  "";
    is_config          -0.30  "";
    is_aside           -0.50  "";
    is_data            -1.00  "";
    is_generated       -1.50  "";
    is_busy            -1.00  "";
}
