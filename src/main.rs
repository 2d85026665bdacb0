//! pimap keeps a routing index and an orientation map in each directory of a git repository.

mod extract;
mod path;
#[cfg(test)]
mod testing;
mod text;

fn main() {}
