//! What can go wrong with an embedding model.

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("its tokenizer does not work ({0})")]
    Tokenizer(String),

    #[error("its ONNX file does not load ({0})")]
    Load(String),

    #[error("it wants the input `{0}`, which no text embedding model takes")]
    UnknownInput(String),

    #[error("it fails on a text ({0})")]
    Run(String),

    #[error("it does not give one vector for each token")]
    Shape,

    #[error("it gives a vector that is zero or not a number")]
    Degenerate,

    #[error("the pooling `{0}` is neither `mean` nor `cls`")]
    Pooling(String),
}
