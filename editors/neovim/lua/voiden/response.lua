-- Draws responses in the split: one part of a run at a time, or the summary of several.

local split = require("voiden.split")

local M = {}

---@class voiden.RunLine
---@field runId string
---@field uri string
---@field title string
---@field mark string
---@field summary string
---@field failure string|vim.NIL

---@type vim.lsp.Client?
local client
--- The last runs, if there were several.
---@type { tally: string, cancelled: boolean, runs: voiden.RunLine[] }?
local summary
--- The run that is on show: its `uri`, and the answer of `voiden.readResponse`.
---@type table?
local current
--- Counts the views, so that an answer which comes late does not replace a newer one.
local views = 0
--- What Enter does on each line of a list.
---@type table<integer, fun()>
local choices = {}
---@type table<string, [fun(), string]>
local keys = {}

local FILETYPES = { json = "json", xml = "xml", html = "html", yaml = "yaml", text = "text" }
local GROUPS = { ["✓"] = "DiagnosticOk", ["✗"] = "DiagnosticError" }
local HELP = "%=%#Comment# g? keys"

---@param text string
---@return string
local function inert(text)
  return (text:gsub("%c", " "):gsub("%%", "%%%%"))
end

---@param text string
---@param filetype string
---@param mark string
---@param title string
local function draw(text, filetype, mark, title)
  views, choices = views + 1, {}
  local buffer =
    split.show(text, filetype, ("%%#%s#%s%%* %s%s"):format(GROUPS[mark] or "Comment", mark, inert(title), HELP))
  for key, action in pairs(keys) do
    vim.keymap.set("n", key, action[1], { buffer = buffer, desc = action[2], nowait = true })
  end
end

---@param command string
---@param arguments table
---@param on_answer fun(answer: table)
local function execute(command, arguments, on_answer)
  local view = views
  assert(client):request(
    "workspace/executeCommand",
    { command = command, arguments = { arguments } },
    function(_, answer)
      if answer and not answer.error and view == views then
        on_answer(answer)
      end
    end
  )
end

---@param run table
---@param part string
---@param text string
---@param filetype string
local function draw_part(run, part, text, filetype)
  draw(text, filetype, run.mark, ("%s · %s · %s"):format(run.title, run.summary, part))
end

---@param run table
local function draw_checks(run)
  local lines = vim.tbl_map(function(check)
    return check.mark .. " " .. check.text
  end, run.checks)
  draw_part(run, "checks", #lines > 0 and table.concat(lines, "\n") or "This section has no assertions.", "text")
end

---@param run table
local function draw_body(run)
  local body = run.body
  if FILETYPES[body.kind] then
    return draw_part(run, "body", body.text, FILETYPES[body.kind])
  end
  local what = ("The body has %d bytes of %s."):format(
    run.size,
    body.mediaType == "" and "no stated type" or body.mediaType
  )
  draw_part(
    run,
    "body",
    body.kind == "empty" and "There is no body." or what .. " `X` opens it outside Neovim.",
    "text"
  )
end

---@param uri string
---@param id string
local function open(uri, id)
  views = views + 1
  execute("voiden.readResponse", { uri = uri, runId = id, indent = true }, function(run)
    run.uri, current = uri, run
    -- Without a response, the error is all that there is to see.
    local draw_first = type(run.status) == "string" and draw_body or draw_checks
    draw_first(run)
  end)
end

--- Shows a line for each run, and Enter opens it.
---@param runs voiden.RunLine[]
---@param describe fun(run: table): string
---@param mark string
---@param title string
local function draw_list(runs, describe, mark, title)
  local lines = vim.tbl_map(function(run)
    return (describe(run):gsub("%s*\n%s*", " "))
  end, runs)
  draw(table.concat(lines, "\n"), "text", mark, title)
  for line, run in ipairs(runs) do
    choices[line] = function()
      open(run.uri or assert(current).uri, run.runId)
    end
  end
end

local function draw_summary()
  if not summary then
    return vim.notify("The last run was of one section.")
  end
  local mark = summary.cancelled and "○" or summary.runs[1].mark == "✗" and "✗" or "✓"
  draw_list(summary.runs, function(run)
    local failure = type(run.failure) == "string" and " · " .. run.failure or ""
    return ("%s %s · %s%s"):format(run.mark, run.title, run.summary, failure)
  end, mark, (summary.cancelled and "Cancelled: " or "") .. summary.tally)
end

---@param run table
local function draw_history(run)
  draw_list(run.history, function(it)
    return ("%s %s · %s · %s %s"):format(it.mark, it.summary, it.at, it.who, it.environment)
  end, run.mark, run.title .. " · earlier runs")
end

---@param run table
local function filter(run)
  vim.ui.input({ prompt = "Path: ", default = "body" }, function(path)
    if path then
      execute(
        "voiden.readResponse",
        { uri = run.uri, runId = run.runId, path = path, indent = true },
        function(selected)
          draw_part(run, path, selected.body.text, FILETYPES[selected.body.kind] or "text")
        end
      )
    end
  end)
end

---@param run table
local function open_outside(run)
  execute("voiden.saveResponse", { uri = run.uri, runId = run.runId }, function(saved)
    local _, problem = vim.ui.open(saved.path)
    vim.notify(problem and ("The body is in %s (%s)"):format(saved.path, problem) or "Opened " .. saved.path)
  end)
end

---@param action fun(run: table)
---@return fun()
local function on_run(action)
  return function()
    if current then
      action(current)
    end
  end
end

local function list_keys()
  local lines = { "q     Close the split" }
  for key, action in vim.spairs(keys) do
    table.insert(lines, ("%-5s %s"):format(key, action[2]))
  end
  draw(table.concat(lines, "\n"), "text", "", "Keys")
end

keys = {
  B = { on_run(draw_body), "The body" },
  H = {
    on_run(function(run)
      draw_part(
        run,
        "headers",
        type(run.responseHead) == "string" and run.responseHead or "There is no response.",
        "http"
      )
    end),
    "The status and the headers",
  },
  C = { on_run(draw_checks), "The assertions, errors and log" },
  R = {
    on_run(function(run)
      draw_part(run, "request", run.request, "http")
    end),
    "The request as it was sent",
  },
  F = { on_run(filter), "Filter the body by a path" },
  E = { on_run(draw_history), "The section's earlier runs" },
  S = { draw_summary, "The summary of the last run" },
  X = { on_run(open_outside), "Open the body outside Neovim" },
  ["<CR>"] = {
    function()
      local choose = choices[vim.fn.line(".")]
      if choose then
        choose()
      end
    end,
    "Open the run under the cursor",
  },
  ["g?"] = { list_keys, "These keys" },
}

--- Handles `voiden/show`.
---@type lsp.Handler
function M.on_show(_, shown, context)
  if shown.kind == "event" then
    return split.append(shown.text)
  end
  client, current = vim.lsp.get_client_by_id(context.client_id), nil
  summary = shown.kind == "finished" and #shown.runs > 1 and shown or nil
  if shown.kind == "running" then
    draw("", "text", "▶", ("Running %s…"):format(shown.title))
  elseif summary then
    draw_summary()
  elseif shown.runs[1] then
    open(shown.runs[1].uri, shown.runs[1].runId)
  else
    draw("", "text", "○", "Cancelled")
  end
end

return M
