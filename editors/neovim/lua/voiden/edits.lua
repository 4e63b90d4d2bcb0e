-- Edits from the server, such as an agent's recorded response.

local M = {}

---@param change lsp.TextDocumentEdit|lsp.CreateFile|lsp.RenameFile|lsp.DeleteFile
---@return boolean
local function is_overtaken(change)
  local document = change.textDocument
  return document ~= nil
    and type(document.version) == "number"
    and vim.lsp.util.buf_versions[vim.uri_to_bufnr(document.uri)] > document.version
end

--- Handles `workspace/applyEdit`. The server sends an edit again if typing has overtaken it. Neovim's own handler
--- would print a long message each time, and the "Press ENTER" after that can swallow a key.
---@param failure lsp.ResponseError?
---@param params lsp.ApplyWorkspaceEditParams
---@param context lsp.HandlerContext
---@return lsp.ApplyWorkspaceEditResult
function M.on_apply_edit(failure, params, context)
  if vim.iter(params.edit.documentChanges or {}):any(is_overtaken) then
    return { applied = false, failureReason = "the buffer has changed since" }
  end
  return vim.lsp.handlers[context.method](failure, params, context)
end

return M
