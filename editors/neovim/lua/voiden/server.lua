-- The way to the language server.

local M = {}

M.name = "voiden_ls"

local START_MILLISECONDS = 30000

--- The program that the configuration names. Neither result is given if it names a function instead.
---@return string? path
---@return string? problem
function M.program()
  local command = vim.lsp.config[M.name].cmd
  if type(command) ~= "table" then
    return
  end
  if vim.fn.executable(command[1]) == 0 then
    return nil, ("`%s` was not found."):format(command[1])
  end
  return vim.fn.exepath(command[1])
end

---@param buffer integer
---@return vim.lsp.Client?
function M.client(buffer)
  return vim.lsp.get_clients({ name = M.name, bufnr = buffer })[1]
end

---@param command string
---@param arguments table<string, any>
---@return lsp.ExecuteCommandParams
local function for_current_file(command, arguments)
  return { command = command, arguments = { vim.tbl_extend("error", { uri = vim.uri_from_bufnr(0) }, arguments) } }
end

--- The client of the working directory's project, which is started if need be.
---@return vim.lsp.Client? client
---@return string? problem
function M.start()
  local _, problem = M.program()
  if problem then
    return nil, problem
  end
  local config = vim.deepcopy(vim.lsp.config[M.name])
  if type(config.root_dir) ~= "string" then
    config.root_dir = vim.fs.root(vim.fn.getcwd(), config.root_markers or {})
  end
  local id = vim.lsp.start(config, { attach = false })
  local client = id and vim.lsp.get_client_by_id(id)
  if client then
    vim.wait(START_MILLISECONDS, function()
      return client.initialized or client:is_stopped()
    end, 10)
  end
  if client and client.initialized then
    return client
  end
  return nil, "voiden-ls did not start."
end

--- Starts a command on the current file. The server itself tells the user how it went.
---@param command string
---@param arguments table<string, any>
---@param on_success? fun(answer: table)
function M.execute(command, arguments, on_success)
  local client = M.client(0)
  if not client then
    local is_void = vim.startswith(vim.bo.filetype, "voiden")
    local message = is_void and "voiden-ls is not attached. See :checkhealth voiden" or "This is not a .void file."
    return vim.notify(message, vim.log.levels.ERROR)
  end
  client:request("workspace/executeCommand", for_current_file(command, arguments), function(failure, answer)
    if failure then
      vim.notify("voiden-ls: " .. failure.message, vim.log.levels.ERROR)
    elseif on_success and answer and not answer.error then
      on_success(answer)
    end
  end)
end

---@class voiden.Environment
---@field name string
---@field profile? string
---@field environment? string

--- Those of the current file's project.
---@return voiden.Environment[]
function M.environments()
  local client = M.client(0)
  local reply = client
    and client:request_sync("workspace/executeCommand", for_current_file("voiden.describeFile", {}), 5000)
  return vim.tbl_get(reply or {}, "result", "environments") or {}
end

return M
