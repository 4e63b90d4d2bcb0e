//! What each auth type puts on the wire.
