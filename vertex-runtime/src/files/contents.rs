//! What is given for one vector or row: its elements, or only its length.

use std::fmt;

use super::array::Array;
use crate::{
    binding::{Argument, Mistake},
    descriptor::FieldRow,
    numbers::{Precision, QuarterFormat},
};

#[derive(Clone, Debug)]
pub(super) enum Contents {
    Array(Array),
    Unwritten(usize),
}

impl Contents {
    pub fn len(&self) -> usize {
        match self {
            Self::Array(array) => array.len(),
            Self::Unwritten(len) => *len,
        }
    }

    pub fn quarter_format(&self) -> Option<QuarterFormat> {
        if let Self::Array(array) = self { array.quarter_format() } else { None }
    }

    pub fn convert(self, row: FieldRow, precision: Precision) -> Result<Argument, Mistake> {
        match self {
            Self::Array(array) => array.convert(row, precision).map(Argument::Values),
            Self::Unwritten(len) => Ok(Argument::Unwritten(len)),
        }
    }
}

impl fmt::Display for Contents {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Array(array) => write!(f, "an array of shape {:?}", array.shape()),
            Self::Unwritten(len) => write!(f, "`Unwritten({len})`"),
        }
    }
}
