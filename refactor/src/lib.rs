//! Edit plans, their atomic application, and the Rector worker. It knows nothing of MCP or LSP.
