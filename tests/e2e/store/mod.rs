//! One text for editors and agents, and the hub that holds it.
