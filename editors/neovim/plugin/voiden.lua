if vim.fn.has("nvim-0.11") == 0 then
  vim.notify("The voiden plugin needs Neovim 0.11 or later.", vim.log.levels.ERROR)
  return
end

vim.lsp.enable("voiden_ls")

vim.api.nvim_create_user_command("Voiden", function(input)
  require("voiden.commands").execute(input.args)
end, {
  nargs = "*",
  complete = function(_, line, column)
    return require("voiden.commands").complete(line:sub(1, column))
  end,
  desc = "Run and record the requests of a .void file",
})

local group = vim.api.nvim_create_augroup("voiden", {})

-- Not `on_attach`, which would displace the one that a user gives every server.
vim.api.nvim_create_autocmd("LspAttach", {
  group = group,
  callback = function(event)
    local client = vim.lsp.get_client_by_id(event.data.client_id)
    if client and client.name == "voiden_ls" then
      require("voiden.features").attach(client, event.buf)
    end
  end,
})

---@param event string
---@param pattern string
---@param name string Of the function in `voiden.short`.
local function on(event, pattern, name)
  vim.api.nvim_create_autocmd(event, {
    group = group,
    pattern = pattern,
    nested = true,
    callback = function(happened)
      require("voiden.short")[name](happened.buf)
    end,
  })
end
on("BufReadCmd", "voiden-short://*", "read")
on("BufWriteCmd", "voiden-short://*", "write")
on("BufWinEnter", "*.void", "open_by_default")

vim.api.nvim_create_autocmd({ "TextChanged", "InsertLeave", "BufWritePost", "BufReadPost", "BufUnload" }, {
  group = group,
  pattern = { "*.json", "*.yaml", "*.yml", "*.graphql", "*.graphqls", "*.gql" },
  callback = function(event)
    require("voiden.descriptions").share(event.buf, event.event == "BufUnload")
  end,
})

for name, link in pairs({
  ["@lsp.typemod.variable.defined.voiden"] = "Special",
  ["@lsp.typemod.variable.captured.voiden"] = "DiagnosticInfo",
  ["@lsp.typemod.variable.secret.voiden"] = "DiagnosticWarn",
  ["@lsp.typemod.variable.undefined.voiden"] = "DiagnosticError",
  ["@punctuation.delimiter.voiden"] = "Comment",
}) do
  vim.api.nvim_set_hl(0, name, { link = link, default = true })
  vim.api.nvim_set_hl(0, name .. "-short", { link = name, default = true })
end
