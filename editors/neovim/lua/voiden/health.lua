-- `:checkhealth voiden`.

local server = require("voiden.server")

local M = {}

---@param program string
---@param ... string
---@return vim.SystemCompleted
local function run(program, ...)
  return vim.system({ program, ... }, { text = true }):wait(10000)
end

local function check_program()
  local program, problem = server.program()
  if problem then
    return vim.health.error(problem, {
      "Put the release archive's program on PATH, or run `cargo install --locked --path .` in the repository.",
      'Or name it: vim.lsp.config("voiden_ls", { cmd = { "/path/to/voiden-ls" } })',
    })
  elseif not program then
    return vim.health.info("`cmd` is a function, so the program is not checked.")
  end
  local version = run(program, "--version")
  if version.code ~= 0 then
    return vim.health.error(("`%s --version` failed: %s"):format(program, version.stderr))
  end
  vim.health.ok(("%s at %s"):format(vim.trim(version.stdout), program))
  local hub = run(program, "hub", "status")
  vim.health.info(vim.trim(hub.stdout .. hub.stderr))
end

local function check_buffers()
  for _, buffer in ipairs(vim.api.nvim_list_bufs()) do
    if vim.api.nvim_buf_is_loaded(buffer) and vim.bo[buffer].filetype == "voiden" then
      local name = vim.fn.fnamemodify(vim.api.nvim_buf_get_name(buffer), ":~:.")
      if server.client(buffer) then
        vim.health.ok("Attached to " .. name)
      else
        vim.health.warn("Not attached to " .. name, "The reason may be in " .. vim.lsp.log.get_filename())
      end
    end
  end
end

local function check_grammar()
  local loaded, problem = require("voiden.grammar").load()
  if not loaded then
    return vim.health.warn("The parser is not built: " .. problem, "Until it is, Vim's syntax rules colour the file.")
  end
  if vim.treesitter.query.get("voiden", "highlights") then
    vim.health.ok("The parser and its queries load.")
  else
    vim.health.warn("The queries are missing.", "`queries/voiden` is a symbolic link: check it out as one.")
  end
  if not vim.treesitter.language.add("yaml") then
    vim.health.info("There is no `yaml` parser, so Vim's syntax rules colour the blocks.")
  end
end

function M.check()
  vim.health.start("Language server")
  check_program()
  check_buffers()
  vim.health.start("Tree-sitter")
  check_grammar()
end

return M
