-- What `gq` does. Left to itself it would wrap blocks as if they were prose.

local M = {}

---@param first integer
---@param last integer
---@return boolean
local function touches_fence(first, last)
  local is_inside = false
  for number, line in ipairs(vim.api.nvim_buf_get_lines(0, 0, last, false)) do
    local is_fence = line:match("^ ? ? ?```") ~= nil or line:match("^ ? ? ?~~~") ~= nil
    if number >= first and (is_inside or is_fence) then
      return true
    end
    is_inside = is_inside ~= is_fence
  end
  return false
end

--- For 'formatexpr'.
---@return integer # 1 has Neovim wrap the lines itself.
function M.expression()
  if vim.bo.filetype == "voiden" and not touches_fence(vim.v.lnum, vim.v.lnum + vim.v.count - 1) then
    return 1
  end
  -- While text is typed, 'textwidth' asks for this too.
  if vim.v.char == "" then
    vim.lsp.buf.format({ name = "voiden_ls" })
  end
  return 0
end

return M
