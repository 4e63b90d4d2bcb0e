//! All of plugins that needs no Node. `tests/outside/plugins` has the rest.

mod downloads;

mod inventory;
