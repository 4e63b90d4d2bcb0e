vim.filetype.add({ extension = { void = "voiden" }, pattern = { [".*%.void%.http"] = "voiden-short" } })
