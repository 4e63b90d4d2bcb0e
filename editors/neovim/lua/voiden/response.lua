-- The split that shows responses. Neovim's own handler would open one more for every run.

local M = {}

local NAME = "voiden://response"
--- A narrower window is split below instead of to the right.
local MIN_COLUMNS_SIDE_BY_SIDE = 120

local page = -1

---@return integer buffer
local function page_buffer()
  if vim.api.nvim_buf_is_loaded(page) then
    return page
  end
  page = vim.api.nvim_create_buf(false, true)
  vim.api.nvim_buf_set_name(page, NAME)
  vim.bo[page].bufhidden = "wipe"
  vim.bo[page].undolevels = -1
  -- A response is someone else's text.
  vim.bo[page].modeline = false
  vim.keymap.set("n", "q", "<Cmd>quit<CR>", { buffer = page, desc = "Close the response" })
  return page
end

---@param buffer integer
---@return integer window
local function window_for(buffer)
  local window = vim.fn.bufwinid(buffer)
  if window ~= -1 then
    return window
  end
  local is_wide = vim.api.nvim_win_get_width(0) >= MIN_COLUMNS_SIDE_BY_SIDE
  window = vim.api.nvim_open_win(buffer, false, { split = is_wide and "right" or "below", win = -1, style = "minimal" })
  vim.wo[window][0].foldenable = false
  vim.wo[window][0].linebreak = true
  vim.wo[window][0].conceallevel = 0
  return window
end

---@param path string
local function show(path)
  local buffer = page_buffer()
  vim.bo[buffer].modifiable = true
  vim.api.nvim_buf_set_lines(buffer, 0, -1, false, vim.split(vim.fn.readblob(path):gsub("\r?\n$", ""), "\r?\n"))
  vim.bo[buffer].modifiable = false
  vim.api.nvim_win_set_cursor(window_for(buffer), { 1, 0 })

  local filetype = vim.filetype.match({ filename = path }) or "text"
  vim.bo[buffer].filetype = filetype
  if filetype == "markdown" and not vim.treesitter.language.add("json") then
    vim.treesitter.stop(buffer)
    vim.bo[buffer].syntax = "voiden"
  end
end

--- Handles `window/showDocument`. The server's pages are the documents that it shows without taking the focus.
---@param failure lsp.ResponseError?
---@param params lsp.ShowDocumentParams
---@param context lsp.HandlerContext
---@return lsp.ShowDocumentResult
function M.on_show_document(failure, params, context)
  if params.external or params.takeFocus then
    return vim.lsp.handlers[context.method](failure, params, context)
  end
  show(vim.uri_to_fname(params.uri))
  return { success = true }
end

return M
