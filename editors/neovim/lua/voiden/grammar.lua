-- Builds the tree-sitter parser from the grammar beside `editors` on first use, and highlights with it.

local M = {}

local LANGUAGE = "voiden"

local this_file = assert(vim.uv.fs_realpath(debug.getinfo(1, "S").source:sub(2)))
local grammars = vim.fs.normalize(vim.fs.dirname(this_file) .. "/../../../../tree-sitter-void")
--- The sources of each parser. The second is for what is inside a block.
local C_FILES = {
  [LANGUAGE] = { grammars .. "/src/parser.c", grammars .. "/src/scanner.c" },
  voiden_block = { grammars .. "/block/src/parser.c" },
}

--- Named after its sources, so that an update of the plugin builds it again.
---@param c_files string[]
---@return string
local function library_path(c_files)
  local digest = vim.fn.sha256(vim.iter(c_files):map(vim.fn.readfile):flatten():join("\n"))
  return vim.fs.joinpath(vim.fn.stdpath("cache"), "voiden", digest:sub(1, 16) .. ".so")
end

---@param c_files string[]
---@param library string
local function compile(c_files, library)
  vim.fn.mkdir(vim.fs.dirname(library), "p")
  -- Another Neovim must never load half a file.
  local partial = library .. "." .. vim.fn.getpid()
  local command = vim.split(vim.env.CC or "cc", "%s+", { trimempty = true })
  assert(vim.fn.executable(command[1]) == 1, ("there is no C compiler `%s`"):format(command[1]))
  local headers = vim.fs.dirname(c_files[1])
  vim.list_extend(command, { "-shared", "-fPIC", "-O1", "-I", headers, "-o", partial, unpack(c_files) })
  local result = vim.system(command):wait()
  assert(result.code == 0, ("`%s` failed: %s"):format(command[1], result.stderr))
  assert(vim.uv.fs_rename(partial, library))
end

--- A parser on 'runtimepath' comes first.
local function load_all()
  for language, c_files in pairs(C_FILES) do
    if not vim.treesitter.language.add(language) then
      assert(vim.uv.fs_stat(grammars), grammars .. " is missing: link to editors/neovim instead of copying it")
      local library = library_path(c_files)
      if not vim.uv.fs_stat(library) then
        compile(c_files, library)
      end
      assert(vim.treesitter.language.add(language, { path = library }))
    end
  end
end

---@return boolean loaded
---@return string? problem
function M.load()
  local loaded, problem = pcall(load_all)
  return loaded, problem and (problem:gsub("^.-%.lua:%d+: ", ""))
end

--- Without the parser, the syntax file colours everything and `:checkhealth` says why.
---@param buffer integer
function M.highlight(buffer)
  if not M.load() then
    return
  end
  -- Scheduled, because Neovim sets 'syntax' after it has run the ftplugin.
  vim.schedule(function()
    if vim.api.nvim_buf_is_loaded(buffer) and vim.bo[buffer].filetype == LANGUAGE then
      vim.treesitter.start(buffer, LANGUAGE)
      vim.bo[buffer].syntax = vim.treesitter.language.add("yaml") and "" or LANGUAGE
    end
  end)
end

return M
