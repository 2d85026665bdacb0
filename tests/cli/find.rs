//! `pimap find`.
