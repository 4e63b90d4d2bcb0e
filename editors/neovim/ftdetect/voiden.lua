vim.filetype.add({ extension = { void = "voiden" } })
