-- Tells the server the unsaved text of files that may describe an API. It is not attached to their buffers.

local M = {}

--- For each client, the URIs that it has been sent.
---@type table<integer, table<string, true>>
local shared = vim.defaulttable(function()
  return {}
end)

---@param buffer integer
---@param is_gone boolean
function M.share(buffer, is_gone)
  local uri, is_unsaved = vim.uri_from_bufnr(buffer), vim.bo[buffer].modified and not is_gone
  for _, client in ipairs(vim.lsp.get_clients({ name = require("voiden.server").name })) do
    local sent, document = shared[client.id], { uri = uri, version = vim.b[buffer].changedtick }
    local text = is_unsaved and table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, true), "\n") .. "\n"
    if text and sent[uri] then
      client:notify("textDocument/didChange", { textDocument = document, contentChanges = { { text = text } } })
    elseif text then
      document.languageId, document.text = vim.bo[buffer].filetype, text
      client:notify("textDocument/didOpen", { textDocument = document })
    elseif sent[uri] then
      client:notify("textDocument/didClose", { textDocument = { uri = uri } })
    end
    sent[uri] = is_unsaved or nil
  end
end

return M
