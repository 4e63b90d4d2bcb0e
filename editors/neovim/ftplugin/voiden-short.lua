vim.bo.expandtab = true
vim.bo.shiftwidth = 2
vim.bo.softtabstop = -1
vim.bo.commentstring = "# %s"

vim.b.undo_ftplugin = "setlocal expandtab< shiftwidth< softtabstop< commentstring<"
