-- `:Voiden import`, which takes the arguments of `voiden-ls import`.

local server = require("voiden.server")
local split = require("voiden.split")

local M = {}

local FORMATS = { "bruno", "har", "http", "insomnia", "openapi", "postman" }
local OPTIONS = { "--data", "--into" }
local USAGE = "Usage: :Voiden import " .. table.concat(FORMATS, "|") .. " PATH... --into FOLDER [--data FILE]"

---@class voiden.Import
---@field format string
---@field paths string[]
---@field into? string
---@field data? string

--- Splits at the blanks that no backslash escapes. After a final blank, the last word is empty.
---@param text string
---@return string[]
local function words_of(text)
  return vim.fn.split(text, [[\\\@<!\s\+]], true)
end

--- Expands a word as `:args` would. The paths are absolute, since the server's root need not be the working directory.
---@param word string
---@return string[]
local function paths_of(word)
  local paths = vim.fn.expand(word, true, true) --[[@as string[] ]]
  -- A pattern that matches nothing goes on as it is, for the server to report.
  return vim.tbl_map(vim.fs.abspath, #paths > 0 and paths or { word })
end

---@param argument string
---@return voiden.Import? import Absent if the words do not fit the usage.
local function parse(argument)
  local words = vim.iter(words_of(argument))
  ---@type voiden.Import
  local import = { format = words:next(), paths = {} }
  for word in words do
    if vim.list_contains(OPTIONS, word) then
      local value = words:next()
      if not value or vim.startswith(value, "--") then
        return nil
      end
      import[word:sub(3)] = paths_of(value)[1]
    elseif vim.startswith(word, "--") then
      return nil
    else
      vim.list_extend(import.paths, paths_of(word))
    end
  end
  if vim.list_contains(FORMATS, import.format) and #import.paths > 0 and import.into then
    return import
  end
end

---@param failure lsp.ResponseError?
---@param answer? { summary?: string, error?: string }
local function report(failure, answer)
  if answer and answer.summary then
    split.show(answer.summary, "text", "Import")
    return
  end
  local cause = failure and failure.message or answer and answer.error or "voiden-ls has stopped"
  vim.notify("Import failed: " .. cause, vim.log.levels.ERROR)
end

---@param argument string
function M.execute(argument)
  local import = parse(argument)
  if not import then
    return vim.notify(USAGE, vim.log.levels.ERROR)
  end
  local client, problem = server.start()
  if not client then
    return vim.notify(problem .. " See :checkhealth voiden", vim.log.levels.ERROR)
  end
  local arguments = vim.tbl_extend("error", import, { uri = vim.uri_from_fname(vim.fn.getcwd()), quiet = true })
  client:request("workspace/executeCommand", { command = "voiden.import", arguments = { arguments } }, report)
end

---@param argument string Up to the cursor.
---@return string[]
function M.complete(argument)
  local words = words_of(argument)
  local typed, previous = words[#words], words[#words - 1]
  if not previous or vim.startswith(typed, "-") then
    return vim.tbl_filter(function(choice)
      return vim.startswith(choice, typed)
    end, previous and OPTIONS or FORMATS)
  end
  return vim.tbl_map(vim.fn.fnameescape, vim.fn.getcompletion(typed, previous == "--into" and "dir" or "file"))
end

return M
