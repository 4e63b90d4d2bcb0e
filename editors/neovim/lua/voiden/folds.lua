-- What a folded block shows: the server's summary in colour, and the outcome from the lens that the fold hides.

local M = {}

---@alias voiden.Chunk [string, string] Text and its highlight group.

---@param summary string
---@return voiden.Chunk[]
local function coloured(summary)
  if vim.startswith(summary, "§") then
    return { { summary, "Title" } }
  end
  local kind, rest = summary:match("^(%S*)(.*)$")
  local is_method = kind:match("^%u+$")
  local chunks = { { "  " .. kind, is_method and "Statement" or "Comment" } }
  for _, part in ipairs(vim.fn.split(rest, [[\ze{{\|}}\zs]], true)) do
    table.insert(chunks, { part, vim.startswith(part, "{{") and "Special" or "@variable" })
  end
  return chunks
end

---@param row integer Counted from zero.
---@return voiden.Chunk?
local function outcome(row)
  for _, lens in ipairs(require("voiden.lenses").get()) do
    local last = lens.data --[[@as { mark: string, summary: string }?]]
    if lens.range.start.line == row and type(last) == "table" then
      local group = ({ ["✓"] = "DiagnosticOk", ["✗"] = "DiagnosticError" })[last.mark] or "Comment"
      return { ("  %s %s"):format(last.mark, last.summary), group }
    end
  end
end

--- For 'foldtext'.
---@return voiden.Chunk[]
function M.text()
  local chunks = coloured(vim.lsp.foldtext())
  chunks[#chunks + 1] = outcome(vim.v.foldstart - 1)
  return chunks
end

return M
