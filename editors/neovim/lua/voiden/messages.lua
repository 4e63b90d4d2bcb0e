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
  local line, room = params.message:gsub("[%s%c]+", " "), vim.v.echospace
  if level == vim.log.levels.ERROR or (line == params.message and vim.fn.strdisplaywidth(line) <= room) then
    return vim.notify(params.message, level)
  end
  vim.v.statusmsg = line
  -- Only a redraw in the same script comes in time to prevent the prompt.
  vim.cmd("echomsg v:statusmsg\nredraw")
  vim.notify(vim.fn.printf("%." .. math.max(room - 1, 0) .. "S…", line), level)
end

return M
