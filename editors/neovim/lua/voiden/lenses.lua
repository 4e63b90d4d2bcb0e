-- Keeps the code lenses current: they show the outcome of runs, whoever started them.

local M = {}

local is_built_in = vim.fn.has("nvim-0.12") == 1

--- For Neovim 0.11, whose `refresh()` drops a call while another is in flight and could leave "running…" standing.
---@param client vim.lsp.Client
---@param buffer integer
local function request(client, buffer)
  local params = { textDocument = vim.lsp.util.make_text_document_params(buffer) }
  ---@diagnostic disable-next-line: deprecated
  client:request("textDocument/codeLens", params, vim.lsp.codelens.on_codelens, buffer)
end

---@param client vim.lsp.Client
---@param buffer integer
---@param group integer
function M.enable(client, buffer, group)
  if is_built_in then
    return vim.lsp.codelens.enable(true, { bufnr = buffer })
  end
  vim.b[buffer].voiden_lenses = true
  request(client, buffer)
  vim.api.nvim_create_autocmd({ "TextChanged", "InsertLeave", "FileChangedShellPost" }, {
    group = group,
    buffer = buffer,
    callback = function()
      request(client, buffer)
    end,
  })
end

--- Those of the current buffer.
---@return lsp.CodeLens[]
function M.get()
  ---@diagnostic disable-next-line: param-type-mismatch
  local found = vim.lsp.codelens.get(is_built_in and { bufnr = 0 } or 0)
  return vim.tbl_map(function(it)
    return it.lens or it
  end, found)
end

--- Handles `workspace/codeLens/refresh`.
---@type lsp.Handler
function M.on_refresh(_, _, context)
  local client = assert(vim.lsp.get_client_by_id(context.client_id))
  for buffer in pairs(client.attached_buffers) do
    if not is_built_in then
      if vim.b[buffer].voiden_lenses then
        request(client, buffer)
      end
    elseif vim.lsp.codelens.is_enabled({ bufnr = buffer }) then
      -- After an edit, Neovim 0.12 ignores every refresh until the lenses are switched on anew.
      vim.lsp.codelens.enable(false, { bufnr = buffer })
      vim.lsp.codelens.enable(true, { bufnr = buffer })
    end
  end
  return vim.NIL
end

return M
