//! Values that are worked out once, and found again by their type.

use parking_lot::Mutex;
use std::any::Any;
use std::sync::Arc;

/// At most one value of each type. It lets the crates above keep their own results here.
#[derive(Default)]
pub(crate) struct Memo(Mutex<Vec<Arc<dyn Any + Send + Sync>>>);

impl Memo {
    pub(crate) fn get<T: Any + Send + Sync>(&self) -> Option<Arc<T>> {
        let value = Arc::clone(self.0.lock().iter().find(|value| value.is::<T>())?);
        value.downcast().ok()
    }

    pub(crate) fn insert<T: Any + Send + Sync>(&self, value: T) -> Arc<T> {
        let (value, mut values) = (Arc::new(value), self.0.lock());
        values.retain(|other| !other.is::<T>());
        values.push(value.clone());
        value
    }
}
