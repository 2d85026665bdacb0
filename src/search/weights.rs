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
    stack_frame         1.26  "in the stack trace";
    path_named          1.86  "named by path";
    module_named        0.30  "named as a module";
    defines             1.00  "defines a name";
    quotes              1.75  "same wording";
    spelled_out         6.00  "file name";
    file_name           0.30  "file name";
    rare_name           0.40  "";
    symbols             0.39  "symbols";
    messages            0.31  "past commits";
    messages_title      2.19  "past commits";
    best_commit         0.45  "";
    similar_commits     1.44  "past commits";
    about               0.50  "description";
    directory           1.03  "directory";
    imported            1.63  "imported by a likely file";
    changed_lately      0.93  "";
    content             0.37  "";
    content_title       2.45  "";
    passage             2.08  "";
    definition          1.87  "";
    word_pairs          1.79  "";
    usual_kind          1.26  "";
    source_for_report   2.80  "";
    tests_wanted        4.44  "";
    docs_wanted         2.93  "";
    config_wanted       1.00  "";
    is_test            -2.79  "";
    is_docs            -1.61  "";
    is_config          -0.30  "";
    is_aside           -0.56  "";
    is_data            -1.00  "";
    is_generated       -1.50  "";
    is_busy            -0.84  "";
}
