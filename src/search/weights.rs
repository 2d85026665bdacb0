//! The tables of signals. A score is the sum of weight times value.
//!
//! `benches/find_fit.py --write` fits the weights and rewrites them here. Reasons are given in the
//! order of the rows.

use super::evidence::Evidence;
use super::signals::{Column, commits, definitions, files, links};

pub struct Signal {
    pub name: &'static str,
    pub weight: f32,
    pub values: fn(&Evidence<'_>) -> Column,
    /// What a hit says when this signal is strong, or nothing.
    pub why: &'static str,
}

macro_rules! table {
    ($($module:ident::$name:ident $weight:literal $why:literal;)*) => {
        &[$(Signal { name: stringify!($name), weight: $weight, values: $module::$name, why: $why }),*]
    };
}

/// Known of every file, from the index and history.
pub const INDEXED_FILES: &[Signal] = table! {
    files::stack_frame               3.90  "in the stack trace";
    files::path_named                2.98  "named by path";
    files::module_named              0.22  "named as a module";
    files::defines                   1.00  "defines a name";
    files::defines_prose             0.56  "defines a name";
    files::defines_listed            0.10  "";
    files::spelled_out               6.00  "file name";
    files::name_in_title             0.10  "file name";
    files::name_in_text              0.15  "";
    files::file_name                 0.29  "file name";
    files::rare_name                 0.99  "";
    files::symbols                   0.10  "symbols";
    files::symbols_prose             0.60  "";
    commits::messages                0.10  "past commits";
    commits::messages_title          1.43  "past commits";
    commits::best_commit             1.27  "";
    commits::similar_commits         0.95  "past commits";
    files::about                     0.23  "description";
    files::directory                 0.75  "directory";
    files::directory_title           0.34  "";
    commits::changed_lately          0.81  "";
    commits::changed_often           1.01  "";
    files::content                   0.10  "";
    files::content_title             0.10  "";
    files::content_prose             0.10  "";
    files::content_code              0.65  "";
    files::title_covered             0.55  "";
    files::rare_identifiers          1.44  "";
    files::size                      0.35  "";
    commits::usual_kind              0.65  "";
    files::source_for_report         4.16  "";
    files::tests_wanted              5.30  "";
    files::docs_wanted               5.65  "";
    files::config_wanted             1.11  "";
    files::is_test                  -2.69  "";
    files::is_docs                  -1.19  "";
    files::is_config                -0.10  "";
    files::is_aside                 -0.10  "";
    files::is_data                  -1.00  "";
    files::is_generated             -1.50  "";
    files::is_front                 -0.26  "";
    commits::is_busy                -2.52  "";
};

/// Known of the files that were read closely.
pub const READ_FILES: &[Signal] = table! {
    files::quotes                    1.32  "same wording";
    files::member_named              0.17  "";
    files::passage                   3.12  "";
    files::definition                1.00  "";
    files::definition_title          0.10  "";
    files::definition_name           0.64  "";
    files::word_pairs                0.94  "";
};

/// What the leaders say of other files.
pub const LINKED_FILES: &[Signal] = table! {
    links::imported                  1.62  "imported by a likely file";
    links::importing                 0.10  "";
    links::changed_with              0.30  "changes with a likely file";
    links::same_name                 0.10  "";
    links::same_directory            0.73  "";
    links::imported_by_test          0.27  "";
    links::changed_with_test         1.51  "";
    links::named_by_test             0.30  "";
    links::has_callee                0.10  "called from likely code";
    links::has_caller                0.56  "";
    links::has_namesake              0.10  "";
    links::has_relative              0.10  "";
};

/// Known of each definition in the files that were read.
pub const READ_DEFINITIONS: &[Signal] = table! {
    definitions::stack_frame         1.41  "in the stack trace";
    definitions::line_named          2.88  "named by line";
    definitions::named_with_parent   0.53  "named";
    definitions::named_in_title      0.10  "named";
    definitions::named_in_prose      1.00  "named";
    definitions::named_anywhere      0.49  "";
    definitions::spelled_out        10.00  "name";
    definitions::name_in_prose       0.40  "name";
    definitions::name_title          0.10  "name";
    definitions::name_words          1.23  "";
    definitions::name_part           0.10  "";
    definitions::parent_named        0.70  "its type is named";
    definitions::parent_title        1.23  "";
    definitions::parent_words        0.87  "";
    definitions::constructs_named    0.66  "";
    definitions::quotes              1.83  "same wording";
    definitions::word_pairs          0.93  "";
    definitions::uses_named          0.10  "uses a name";
    definitions::body                0.10  "";
    definitions::body_title          0.83  "";
    definitions::body_opening        0.10  "";
    definitions::body_code           0.10  "";
    definitions::body_distinct       0.64  "";
    definitions::best_in_file        1.34  "";
    definitions::alone_in_file       1.29  "";
    definitions::head                0.10  "";
    definitions::size                0.10  "";
    definitions::work                4.08  "";
    definitions::is_type            -5.91  "";
    definitions::is_value           -0.56  "";
    definitions::is_public          -0.46  "";
    definitions::is_crowded         -3.36  "";
};

/// What the leaders say of other definitions.
pub const LINKED_DEFINITIONS: &[Signal] = table! {
    links::callee                    0.93  "called from likely code";
    links::helper                    1.37  "";
    links::caller                    0.38  "calls likely code";
    links::namesake                  0.10  "";
    links::sibling                   0.10  "";
    links::relative                  0.10  "";
};

/// How much a definition gains from the score of its file.
pub const FILE_OF_DEFINITION: &[Signal] = table! {
    definitions::file                9.21  "";
};
