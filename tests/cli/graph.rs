//! The asset graph.
