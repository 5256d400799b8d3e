-- Drives `tenon lsp` through Neovim's own client, on the files of cases/editors/neovim.case.

local function equal(got, want)
  assert(vim.deep_equal(got, want), ("got %s, want %s"):format(vim.inspect(got), vim.inspect(want)))
end

local function holds(text, part)
  assert(text:find(part, 1, true), ("no %q in %q"):format(part, text))
end

local function wait(what, condition)
  assert(vim.wait(30000, condition, 5), "waited in vain for " .. what)
end

local function open(path)
  vim.cmd("edit " .. path)
  wait("the server", function()
    local client = vim.lsp.buf_get_clients(0)[1]
    return client and client.initialized
  end)
end

local function go(text)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search("\\V" .. text, "c") > 0, text)
end

local function ask(method, extra)
  local params = vim.tbl_extend("force", vim.lsp.util.make_position_params(), extra or {})
  local answer = vim.lsp.buf_request_sync(0, "textDocument/" .. method, params, 30000)[1]
  return answer.result, answer.error
end

-- Asks at the `|` of a line that stands in for line `row` meanwhile.
local function typing(row, line, method)
  local before = vim.fn.getline(row)
  vim.fn.setline(row, (line:gsub("|", "")))
  vim.fn.cursor(row, (line:find("|")))
  local result = ask(method)
  vim.fn.setline(row, before)
  return result
end

local function labels(row, line)
  return vim.tbl_map(function(item) return item.label end, typing(row, line, "completion"))
end

local function offers(row, line, ...)
  local all = labels(row, line)
  for _, label in ipairs({ ... }) do
    assert(vim.tbl_contains(all, label), ("%s offers no %s, but %s"):format(line, label, vim.inspect(all)))
  end
end

local function active_parameter(row, line)
  local help = typing(row, line, "signatureHelp")
  local span = help.signatures[1].parameters[help.activeParameter + 1].label
  return help.signatures[1].label:sub(span[1] + 1, span[2])
end

local function hover(text)
  go(text)
  return ask("hover").contents.value
end

local function place(location)
  return vim.fn.fnamemodify(vim.uri_to_fname(location.uri), ":t") .. ":" .. location.range.start.line + 1
end

local function definition(text)
  go(text)
  return place(ask("definition"))
end

local function rename(text, name)
  go(text)
  local edit, problem = ask("rename", { newName = name })
  if edit then vim.lsp.util.apply_workspace_edit(edit, "utf-16") end
  return problem and problem.message
end

local function highlight(text)
  go(text)
  return vim.fn.synIDattr(vim.fn.synID(vim.fn.line("."), vim.fn.col("."), 1), "name")
end

local function main()
  vim.o.virtualedit = "onemore"
  open("shop/main.tenon")
  local script = vim.api.nvim_get_current_buf()

  equal(vim.tbl_map(highlight, { "source", "where\\|from", "decimal", "names::", "$least", '"out', "price *" }),
    { "tenonKeyword", "tenonStep", "tenonType", "tenonFunction", "tenonParam", "tenonString", "" })

  equal(labels(8, "  let total = o.|"), { "id", "price" })
  equal(labels(8, "  let total = upper(p.la|"), { "first", "last", "`Home Town`" })
  equal(labels(8, "  let total = names::|"), { "names::full" })
  equal(labels(8, "  let total = $|"), { "$least" })
  equal(labels(8, "  // o.|"), {})
  equal(vim.list_slice(labels(8, "  let total = |"), 1, 2), { "p", "o" })
  offers(8, "  let total = up|", "upper", "names::", "orders")
  offers(8, "  let total = pad_left('a', 2, |)", "fill: ")
  offers(8, "  wh|", "where", "group by")
  offers(9, "  map { o.id, t| }", "total")
  offers(10, "  into |", "csv", "jsonl")
  offers(10, '  into csv("out.csv", |', "separator: ", "split: ")
  offers(2, "source people = |", "csv", "fixed")
  offers(2, 'source people = csv("people.csv") { a: |}', "text", "decimal")
  offers(2, 'source people = csv("people.csv") { a: date(|) }', "format: ")
  equal(labels(2, 'source people = csv("people.csv") { a: timestamp(ambiguous: "|") }'), { "earlier", "later" })
  offers(4, "fl|", "flow", "function")

  equal(active_parameter(8, "  let total = pad_left('a', |"), "width: int")
  equal(active_parameter(8, "  let total = names::full(upper('a'), p.la|st)"), "last")
  equal(active_parameter(8, "  let total = names::full(last: 'a', first: |)"), "first")

  holds(hover("total, name"), "total: decimal(")
  holds(hover("full("), "names::full(first, last) -> text")
  holds(hover("full("), "The given name.")
  holds(hover("price *"), "price: decimal(9, 2)")

  equal(definition("full("), "names.tenon:5")
  equal(definition("total, name"), "main.tenon:8")
  equal(definition("price *"), "main.tenon:3")
  equal(definition("$least"), "main.tenon:1")
  go("full(")
  equal(vim.tbl_map(place, ask("references", { context = { includeDeclaration = false } })), { "main.tenon:9", "été.tenon:1" })

  -- An unsaved change to a library shows in the script that calls it, at the right column after wide characters.
  open("libraries/names.tenon")
  vim.fn.setline(8, "  last: int,")
  vim.fn.setline(9, ") = first")
  wait("a diagnostic", function() return #vim.diagnostic.get(script) == 1 and vim.diagnostic.get(script)[1].lnum == 8 end)
  local found = vim.diagnostic.get(script)[1]
  equal({ found.code, vim.fn.getbufline(script, 9)[1]:sub(found.col + 1, found.end_col) }, { "CHECK0009", "p.last" })
  vim.fn.setline(8, { "  last,", ') = first || " " || last' })
  wait("no diagnostic", function() return #vim.diagnostic.get(script) == 0 end)
  equal(rename("last,", "family"), nil)

  open("shop/main.tenon")
  holds(rename("total =", "p"), "already in use")
  holds(rename("price *", "cost"), "cannot be renamed")
  equal(rename("total =", "amount"), nil)
  equal(rename("$least", "$count"), nil)
  equal(rename("full(", "printed"), nil)
  vim.lsp.util.apply_text_edits(ask("formatting"), script, "utf-16")
  vim.cmd("wall")
end

local passed, problem = xpcall(main, debug.traceback)
if not passed then io.stderr:write(problem, "\n") end
vim.cmd(passed and "qall!" or "cquit")
