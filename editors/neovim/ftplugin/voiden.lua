vim.bo.expandtab = true
vim.bo.shiftwidth = 2
vim.bo.softtabstop = -1
vim.bo.commentstring = "# %s"
vim.bo.formatexpr = "v:lua.require'voiden.format'.expression()"
vim.bo.autoread = true

local window = vim.wo[0][0]
window.linebreak = true
window.foldmethod = "expr"
window.foldexpr = "v:lua.vim.lsp.foldexpr()"
window.foldtext = "v:lua.require'voiden.folds'.text()"
window.foldlevel = vim.o.foldlevelstart >= 0 and vim.o.foldlevelstart or 99
vim.opt_local.fillchars:append({ fold = " " })

vim.b.undo_ftplugin = "setlocal expandtab< shiftwidth< softtabstop< commentstring< formatexpr< autoread<"
  .. " linebreak< fillchars< foldmethod< foldexpr< foldtext< foldlevel< | call v:lua.vim.treesitter.stop()"

require("voiden.grammar").highlight(vim.api.nvim_get_current_buf())

local _, missing = require("voiden.server").program()
if missing then
  vim.notify_once(missing .. " See :checkhealth voiden", vim.log.levels.WARN)
end
