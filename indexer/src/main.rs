mod build;
mod embed;
mod link;
mod scan;
mod search;
mod walk;

fn main() {}
