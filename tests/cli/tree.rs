//! `pimap tree`.
