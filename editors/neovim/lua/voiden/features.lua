-- What is switched on when the server attaches to a buffer.

local M = {}

--- `vim.g.voiden`. Each but `short` is on unless it is set to false.
---@class voiden.Options
---@field lenses? boolean
---@field inlay_hints? boolean
---@field completion? boolean
---@field short? boolean

--- An agent writes to the disk when the buffer has no unsaved edits, and the server then reports `stale-buffer`.
---@param buffer integer
---@param group integer
local function reload_when_stale(buffer, group)
  ---@param diagnostic vim.Diagnostic
  local function is_stale(diagnostic)
    return diagnostic.code == "stale-buffer"
  end
  vim.api.nvim_create_autocmd("DiagnosticChanged", {
    group = group,
    buffer = buffer,
    -- Scheduled, so that the reload fires its own autocommands.
    callback = vim.schedule_wrap(function(event)
      local is_unedited = vim.api.nvim_buf_is_loaded(buffer) and not vim.bo[buffer].modified
      if is_unedited and vim.iter(event.data.diagnostics):any(is_stale) then
        vim.cmd.checktime(tostring(buffer))
      end
    end),
  })
end

---@param client vim.lsp.Client
---@param buffer integer
function M.attach(client, buffer)
  ---@type voiden.Options
  local options = vim.g.voiden or {}
  local group = vim.api.nvim_create_augroup("voiden.buffer." .. buffer, {})
  reload_when_stale(buffer, group)
  if options.lenses ~= false then
    require("voiden.lenses").enable(client, buffer, group)
  end
  if options.inlay_hints ~= false then
    vim.lsp.inlay_hint.enable(true, { bufnr = buffer })
  end
  if options.completion ~= false then
    -- Without a menu, Neovim takes a sole match as plain text, and expands no snippet.
    vim.api.nvim_buf_call(buffer, function()
      vim.cmd("setlocal completeopt+=menuone")
    end)
    vim.lsp.completion.enable(true, client.id, buffer)
  end
end

return M
