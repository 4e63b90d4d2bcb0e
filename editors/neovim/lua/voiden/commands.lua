-- `:Voiden`.

local import = require("voiden.import")
local server = require("voiden.server")

local M = {}

---@class voiden.Subcommand
---@field execute fun(argument: string)
---@field complete? fun(argument: string): string[] Absent if it takes no argument.

---@param command string
---@param on_success? fun(answer: table)
---@return voiden.Subcommand
local function at_cursor(command, on_success)
  return {
    execute = function()
      server.execute(command, { line = vim.fn.line(".") - 1 }, on_success)
    end,
  }
end

---@param command string
---@param on_success? fun(answer: table)
---@return voiden.Subcommand
local function on_file(command, on_success)
  return {
    execute = function()
      server.execute(command, {}, on_success)
    end,
  }
end

---@param answer { text: string }
local function yank(answer)
  vim.fn.setreg('"', answer.text)
  if vim.fn.has("clipboard") == 1 then
    vim.fn.setreg("+", answer.text)
  end
  vim.notify("Copied as curl.")
end

---@param answer { cancelled: integer }
local function report_idle(answer)
  if answer.cancelled == 0 then
    vim.notify("Nothing is running in this file.")
  end
end

---@param name string Empty to have the server ask.
local function select_environment(name)
  local names = {}
  if name ~= "" then
    ---@type voiden.Environment?
    local known = vim.iter(server.environments()):find(function(it)
      return it.name == name
    end)
    -- The server's refusal of an unknown name lists the right ones.
    names = known and { profile = known.profile, environment = known.environment } or { environment = name }
  end
  server.execute("voiden.selectEnvironment", names)
end

local function new_request()
  vim.ui.input({ prompt = "URL, method and URL, or curl command to send: " }, function(text)
    if text and vim.trim(text) ~= "" then
      server.execute("voiden.newRequest", { text = text })
    end
  end)
end

---@param typed string
---@param choices string[]
---@return string[]
local function starting_with(typed, choices)
  return vim.tbl_filter(function(choice)
    return vim.startswith(choice, typed)
  end, choices)
end

---@param typed string
---@return string[]
local function complete_environment(typed)
  local known = vim.tbl_map(function(it)
    return it.name
  end, server.environments())
  return starting_with(typed, known)
end

---@type table<string, voiden.Subcommand>
local subcommands = {
  new = { execute = new_request },
  run = at_cursor("voiden.runSection"),
  needed = at_cursor("voiden.runWithNeeded"),
  all = on_file("voiden.runFile"),
  cancel = on_file("voiden.cancel", report_idle),
  record = at_cursor("voiden.recordResult"),
  show = at_cursor("voiden.showResponse"),
  compare = at_cursor("voiden.compareResponse"),
  curl = at_cursor("voiden.copyAsCurl", yank),
  short = {
    execute = function()
      local client = server.client(0)
      local cursor = vim.lsp.util.make_position_params(0, client and client.offset_encoding or "utf-16").position
      server.execute("voiden.openShort", cursor)
    end,
  },
  env = { execute = select_environment, complete = complete_environment },
  import = { execute = import.execute, complete = import.complete },
}

local names = vim.tbl_keys(subcommands)
table.sort(names)

---@param input string What follows `:Voiden`.
function M.execute(input)
  local name, argument = vim.trim(input):match("^(%S*)%s*(.*)$")
  local subcommand = subcommands[name]
  if not subcommand then
    vim.notify(":Voiden takes one of: " .. table.concat(names, ", "), vim.log.levels.ERROR)
  elseif argument ~= "" and not subcommand.complete then
    vim.notify((":Voiden %s takes no argument."):format(name), vim.log.levels.ERROR)
  else
    subcommand.execute(argument)
  end
end

---@param line string The command line up to the cursor.
---@return string[]
function M.complete(line)
  local input = line:match("V%a*%s+(.*)$") or ""
  local name, argument = input:match("^(%S+)%s+(.*)$")
  if not name then
    return starting_with(input, names)
  end
  local complete = vim.tbl_get(subcommands, name, "complete")
  return complete and complete(argument) or {}
end

return M
