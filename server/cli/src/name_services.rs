//! The name services of a program that has glibc linked in.
//!
//! glibc loads each service that `/etc/nsswitch.conf` names as a shared library. Those of a system were built for its own
//! glibc, and may crash another. The services `files` and `dns` are part of glibc itself.

use std::ffi::{c_char, c_int};

/// Has to be called before the first lookup, and before a second thread starts.
#[expect(unsafe_code, reason = "glibc has no other way to choose its name services")]
pub(crate) fn confine_if_static() {
    unsafe extern "C" {
        fn __nss_configure_lookup(database: *const c_char, services: *const c_char) -> c_int;
    }
    // SAFETY: the first call only reads a number, and the second takes two strings that end in a null and live for ever.
    unsafe {
        // This is the address of the dynamic loader, which a static program does not have.
        if libc::getauxval(libc::AT_BASE) == 0 {
            for (database, services) in [(c"hosts", c"files dns"), (c"passwd", c"files")] {
                __nss_configure_lookup(database.as_ptr(), services.as_ptr());
            }
        }
    }
}
