---@type vim.lsp.Config
return {
  cmd = { "voiden-ls" },
  -- The server then announces the death of its hub and exits with 0, where Neovim would stop at "Press ENTER".
  cmd_env = { VOIDEN_LS_REATTACH = "1" },
  filetypes = { "voiden", "voiden-short" },
  -- This plugin reads and saves the buffers of short forms itself, and draws responses.
  init_options = { shortFormScheme = true, responseViewer = true },
  commands = {
    ["voiden.newRequest"] = function()
      require("voiden.commands").execute("new")
    end,
  },
  -- The server finds a file's `.voiden` folder itself. As a marker it would also match the one in the home folder.
  root_markers = { ".git" },
  -- An agent runs and edits the text that the server has, so that must not lag behind the typing.
  flags = { debounce_text_changes = 0 },
  -- Neovim 0.11 does not offer this.
  capabilities = { workspace = { codeLens = { refreshSupport = true } } },
  handlers = {
    ["voiden/hubDied"] = function(...)
      return require("voiden.reattach").on_hub_died(...)
    end,
    ["voiden/shortFormIsSaved"] = function(...)
      return require("voiden.short").on_saved(...)
    end,
    ["voiden/show"] = function(...)
      return require("voiden.response").on_show(...)
    end,
    ["window/showDocument"] = function(...)
      return require("voiden.split").on_show_document(...)
    end,
    ["window/showMessage"] = function(...)
      return require("voiden.messages").on_show_message(...)
    end,
    ["workspace/applyEdit"] = function(...)
      return require("voiden.edits").on_apply_edit(...)
    end,
    ["workspace/codeLens/refresh"] = function(...)
      return require("voiden.lenses").on_refresh(...)
    end,
  },
}
