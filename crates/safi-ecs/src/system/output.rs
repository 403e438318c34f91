//! What a system may return.

use crate::BoxError;

/// What a system may return: `()` or a `Result` of it, or for a condition `bool`.
#[diagnostic::on_unimplemented(
    message = "a system or condition cannot return `{Self}` here",
    note = "a system returns `()` or `Result<(), E>`; a condition returns `bool`"
)]
pub trait SystemOutput<Value> {
    /// The value, or why there is none.
    fn into_result(self) -> Result<Value, BoxError>;
}

impl SystemOutput<()> for () {
    #[inline(always)]
    fn into_result(self) -> Result<(), BoxError> {
        Ok(())
    }
}

impl SystemOutput<bool> for bool {
    #[inline(always)]
    fn into_result(self) -> Result<bool, BoxError> {
        Ok(self)
    }
}

impl<Value, E: Into<BoxError>> SystemOutput<Value> for Result<Value, E> {
    #[inline(always)]
    fn into_result(self) -> Result<Value, BoxError> {
        self.map_err(Into::into)
    }
}
