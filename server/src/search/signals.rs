//! What speaks for and against a file, and how much each thing counts.
//!
//! `magesnap validate --fit` prints the weights. `docs/search.md` tells what they were fitted to.

use std::fmt;
use std::ops::{Index, IndexMut};

use super::matches::Match;
use super::profiles::Profile;

macro_rules! signals {
    ($($(#[$comment:meta])* $name:ident = $weight:expr,)*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub enum Signal {
            $($(#[$comment])* $name,)*
        }

        impl Signal {
            pub const ALL: &[Self] = &[$(Self::$name),*];
        }

        /// They make a score the logarithm of a file's odds.
        pub const WEIGHTS: Signals = Signals([$($weight),*]);
    };
}

signals! {
    /// BM25F, as a share of the most that the query could score.
    Words = 8.7,
    /// What that would gain if a synonym could stand in for a word.
    Synonyms = 10.0,
    /// The share of the query's terms that the file holds at all.
    Coverage = 6.2,
    /// The share that its best line holds, beside that of the other leading files.
    BestLine = 3.8,
    /// The share of the query's phrases that its messages hold.
    Phrases = 4.9,
    /// A name inside the query is its own, or that of one of its methods.
    Named = 3.0,
    /// The cosine of its vector and the query's.
    Meaning = 10.6,
    /// The same again for a bug report, which tells of effects and not of code.
    MeaningOfBugReport = -6.4,
    /// How near it is in meaning to the words that it lacks.
    MeaningOfMissingWords = 14.0,
    /// The query asks for its kind of file.
    Intent = 8.0,
    DeclarationInBugReport = -1.2,
    /// It has more private members than public ones, and so does work that others only offer.
    PrivateInBugReport = 0.2,
    UnaskedAdmin = -5.3,
    MinorKind = -2.7,
    /// The number of words in its name that the query does not say.
    UnsaidInName = -0.29,
    /// The number of words in its module's name that the query says.
    SaidInModule = 0.62,
    /// It is of Magento's framework, whose paths name no subject as a module's do.
    Framework = 1.7,
    /// Grows with the number of files that it uses. Those that tie much together decide much.
    Uses = 0.36,
    /// Grows with its length.
    Size = 0.3,
    /// It is an interface, an `@api` class or a block, which speak of much that is done elsewhere.
    Facade = -0.8,
    /// Likely files use it.
    Support = 4.1,
}

/// A number for each signal.
#[derive(Clone, Copy, Default)]
pub struct Signals(pub [f32; Signal::ALL.len()]);

impl Signals {
    pub fn weighted_sum(&self, weights: &Self) -> f32 {
        self.0.iter().zip(&weights.0).map(|(value, weight)| value * weight).sum()
    }

    pub fn score(&self) -> f32 {
        self.weighted_sum(&WEIGHTS)
    }
}

/// From the signals that are cheap enough to have for every file that holds a term.
pub(super) fn rough_score(found: &Match, profile: &Profile) -> f32 {
    WEIGHTS[Signal::Words] * found.words
        + WEIGHTS[Signal::Synonyms] * found.synonyms
        + WEIGHTS[Signal::Coverage] * found.coverage
        + WEIGHTS[Signal::Phrases] * found.phrases
        + WEIGHTS[Signal::Named] * found.named
        + WEIGHTS[Signal::Uses] * profile.uses
        + WEIGHTS[Signal::Facade] * f32::from(profile.is_contract)
}

impl fmt::Debug for Signals {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_map().entries(Signal::ALL.iter().zip(self.0)).finish()
    }
}

impl Index<Signal> for Signals {
    type Output = f32;

    fn index(&self, signal: Signal) -> &f32 {
        &self.0[signal as usize]
    }
}

impl IndexMut<Signal> for Signals {
    fn index_mut(&mut self, signal: Signal) -> &mut f32 {
        &mut self.0[signal as usize]
    }
}
