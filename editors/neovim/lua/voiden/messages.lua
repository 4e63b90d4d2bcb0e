-- The server's messages.

local M = {}

local MessageType = vim.lsp.protocol.MessageType
local LEVELS = { [MessageType.Error] = vim.log.levels.ERROR, [MessageType.Warning] = vim.log.levels.WARN }

--- Handles `window/showMessage`. A long one would stop the editor at "Press ENTER" after every failed run, so all
--- but errors are cut to one line. `:messages` has the whole text.
---@param _ lsp.ResponseError?
---@param params lsp.ShowMessageParams
function M.on_show_message(_, params)
  local level = LEVELS[params.type] or vim.log.levels.INFO
  vim.notify(params.message, level)

  local line, room = params.message:gsub("%s+", " "), vim.v.echospace
  if level == vim.log.levels.ERROR or (line == params.message and vim.fn.strdisplaywidth(line) <= room) then
    return
  end
  vim.cmd.redraw()
  local shortened = vim.fn.printf("%." .. math.max(room - 1, 0) .. "S…", line)
  vim.api.nvim_echo({ { shortened, level == vim.log.levels.WARN and "WarningMsg" or nil } }, false, {})
end

return M
