//! Roles, dependencies, tags, routes and workflow hints.
