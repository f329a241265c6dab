pub mod php;
pub mod xml;
