vim.bo.expandtab = true
vim.bo.shiftwidth = 2
vim.bo.softtabstop = -1
vim.bo.commentstring = "# %s"
vim.bo.formatexpr = "v:lua.require'voiden.format'.expression()"

vim.b.undo_ftplugin = "setlocal expandtab< shiftwidth< softtabstop< commentstring< formatexpr<"
