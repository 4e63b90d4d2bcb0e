-- The split that shows responses and the server's pages. Neovim's own handler would open one more for every run.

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
  local options = vim.wo[window][0]
  options.foldmethod = "indent"
  options.linebreak = true
  options.conceallevel = 0
  return window
end

---@param buffer integer
---@param first integer
---@param lines string[]
local function set_lines(buffer, first, lines)
  vim.bo[buffer].modifiable = true
  vim.api.nvim_buf_set_lines(buffer, first, -1, false, lines)
  vim.bo[buffer].modifiable = false
end

--- Replaces what the split shows, and opens it if need be.
---@param text string
---@param filetype string
---@param bar string For 'winbar', so with each `%` of someone else's text doubled.
---@return integer buffer
function M.show(text, filetype, bar)
  local buffer = page_buffer()
  local window = window_for(buffer)
  vim.treesitter.stop(buffer)
  set_lines(buffer, 0, vim.split(text:gsub("\r\n", "\n"):gsub("\n$", ""), "\n", { plain = true }))
  vim.bo[buffer].filetype = filetype
  vim.bo[buffer].shiftwidth = 2
  vim.wo[window][0].winbar = bar
  vim.wo[window][0].foldlevel = 99
  vim.api.nvim_win_set_cursor(window, { 1, 0 })
  return buffer
end

--- Adds a line, unless the split has been closed.
---@param line string
function M.append(line)
  if vim.api.nvim_buf_is_loaded(page) then
    local is_empty = vim.api.nvim_buf_line_count(page) == 1 and vim.fn.getbufoneline(page, 1) == ""
    set_lines(page, is_empty and 0 or -1, { (line:gsub("%s*\n%s*", " ")) })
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
  M.show(vim.fn.readblob(vim.uri_to_fname(params.uri)), "markdown", "")
  return { success = true }
end

return M
