---@type vim.lsp.Config
return {
  cmd = { "voiden-ls" },
  filetypes = { "voiden" },
  -- The server finds a file's `.voiden` folder itself. As a marker it would also match the one in the home folder.
  root_markers = { ".git" },
  -- Neovim 0.11 does not offer this.
  capabilities = { workspace = { codeLens = { refreshSupport = true } } },
  handlers = {
    ["window/showDocument"] = function(...)
      return require("voiden.response").on_show_document(...)
    end,
    ["workspace/codeLens/refresh"] = function(...)
      return require("voiden.lenses").on_refresh(...)
    end,
  },
}
