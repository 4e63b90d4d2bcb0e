//! The tools of `voiden-ls --mcp`.
