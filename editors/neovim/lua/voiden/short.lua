-- The short form of a file, as a buffer that the server reads and saves.

local server = require("voiden.server")

local M = {}

local TIMEOUT_MILLISECONDS = 30000

---@param message string
local function fail(message)
  vim.api.nvim_echo({ { message } }, true, { err = true })
end

--- The client for the `.void` file behind a short form. Its source need not be open, so it may have to be started.
---@param buffer integer
---@return vim.lsp.Client?
local function client_for(buffer)
  local source = vim.uri_to_fname((vim.uri_from_bufnr(buffer):gsub("^voiden%-short:", "file:")))
  local config = vim.deepcopy(vim.lsp.config[server.name]) --[[@as vim.lsp.ClientConfig]]
  if type(config.root_dir) ~= "string" then
    config.root_dir = vim.fs.root(source, ".git")
  end
  local id = vim.lsp.start(config, { bufnr = buffer, attach = false })
  local client = id and vim.lsp.get_client_by_id(id)
  if not client then
    return
  end
  vim.wait(TIMEOUT_MILLISECONDS, function()
    return client.initialized or client:is_stopped()
  end)
  return client
end

---@param client vim.lsp.Client?
---@param buffer integer
---@param command string
---@param text? string
---@return table? answer
---@return string? reason
local function execute(client, buffer, command, text)
  if not client then
    return nil, "voiden-ls is not running; see :checkhealth voiden"
  end
  local params = { command = command, arguments = { { uri = vim.uri_from_bufnr(buffer), text = text, quiet = true } } }
  local reply, problem = client:request_sync("workspace/executeCommand", params, TIMEOUT_MILLISECONDS, buffer)
  if not reply or reply.err then
    return nil, reply and reply.err.message or problem or "voiden-ls did not answer"
  end
  return not reply.result.error and reply.result or nil, reply.result.error
end

--- For `BufReadCmd`.
---@param buffer integer
function M.read(buffer)
  local options = vim.bo[buffer]
  options.buftype, options.swapfile = "acwrite", false
  local client = client_for(buffer)
  local answer, reason = execute(client, buffer, "voiden.readShort")
  if not (client and answer) then
    return fail("The short form cannot be read: " .. reason)
  end
  -- Reading is no edit that could be undone.
  local undo_levels = options.undolevels
  options.undolevels = -1
  vim.api.nvim_buf_set_lines(buffer, 0, -1, true, vim.split((answer.text:gsub("\n$", "")), "\n"))
  options.undolevels, options.modified, options.filetype = undo_levels, false, "voiden-short"
  vim.lsp.buf_attach_client(buffer, client.id)
end

--- For `BufWriteCmd`. After a failure the buffer stays modified, so `:wq` does not quit.
---@param buffer integer
function M.write(buffer)
  local changes = vim.b[buffer].changedtick
  local text = table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, true), "\n") .. "\n"
  local answer, reason = execute(server.client(buffer), buffer, "voiden.saveShort", text)
  if not answer then
    return fail("Not saved: " .. reason)
  end
  vim.bo[buffer].modified = vim.b[buffer].changedtick ~= changes
end

--- Handles `voiden/shortFormIsSaved`, which follows an edit that has only brought in what the disk has.
---@param params { uri: string, version: integer }
function M.on_saved(_, params)
  local buffer = vim.uri_to_bufnr(params.uri)
  if vim.api.nvim_buf_is_loaded(buffer) and vim.lsp.util.buf_versions[buffer] == params.version then
    vim.bo[buffer].modified = false
  end
end

--- With the option `short`, goes on from a source that has just been opened to its short form.
---@param buffer integer
function M.open_by_default(buffer)
  local is_wanted = (vim.g.voiden or {}).short and not vim.b[buffer].voiden_visited and not vim.wo.diff
  vim.b[buffer].voiden_visited = true
  local short = vim.uri_from_bufnr(buffer):gsub("^file:", "voiden-short:") .. ".http"
  -- With the short form open, the person has come from there.
  if is_wanted and vim.fn.bufloaded(short) == 0 then
    vim.schedule(function()
      if vim.api.nvim_get_current_buf() == buffer then
        vim.cmd.edit(vim.fn.fnameescape(short))
      end
    end)
  end
end

return M
