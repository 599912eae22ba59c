//! Codelets unlike the library's, written as a first attempt would be, and the conveniences that they lean on.

mod conveniences;
mod histogram;
mod softmax;
mod top_k;
