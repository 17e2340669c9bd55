-- Uses memls through Neovim's own commands, and prints what the user would see as JSON.

local function eventually(what, probe)
  local found
  local came = vim.wait(1000 * tonumber(vim.env.PATIENCE_SECONDS), function()
    found = probe()
    return found ~= nil
  end, 100)
  assert(came, "never saw " .. what)
  return found
end

local function edit(path)
  vim.cmd.edit(path)
  return eventually("memls attach to " .. path, function()
    return vim.lsp.get_clients({ name = "memls", bufnr = 0 })[1]
  end)
end

local function wait_for_index(client)
  eventually("a finished index", function()
    local params = { command = "memls.status", arguments = { vim.empty_dict() } }
    local reply = client:request_sync("workspace/executeCommand", params, 10000)
    local status = reply and reply.result
    return status and status.state == "ready" and status.files > 0 or nil
  end)
end

local function hover(word)
  vim.fn.search(word)
  vim.lsp.buf.hover()
  local window = eventually("a hover", function()
    return vim.b.lsp_floating_preview
  end)
  return table.concat(vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(window), 0, -1, true), "\n")
end

local function first_symbol(query)
  vim.lsp.buf.workspace_symbol(query)
  local entry = eventually("a symbol", function()
    return vim.fn.getqflist()[1]
  end)
  vim.cmd.cclose()
  return { text = entry.text, file = vim.fn.fnamemodify(vim.fn.bufname(entry.bufnr), ":.") }
end

-- A script has no insert mode, so this asks as the completion menu does and applies the first item.
local function complete(client, typed)
  vim.api.nvim_buf_set_lines(0, -1, -1, true, { typed })
  vim.o.virtualedit = "onemore"
  vim.api.nvim_win_set_cursor(0, { vim.fn.line("$"), #typed })
  local params = vim.lsp.util.make_position_params(0, client.offset_encoding)
  local item = eventually("a completion", function()
    local reply = client:request_sync("textDocument/completion", params, 10000, vim.fn.bufnr())
    return reply and reply.result and reply.result.items[1]
  end)
  vim.lsp.util.apply_text_edits({ item.textEdit }, vim.fn.bufnr(), client.offset_encoding)
  return vim.fn.getline("$")
end

local client = edit("src/checkout.ts")
wait_for_index(client)
local seen = { hover = hover([[pool\.\zsacquire]]) }
seen.symbol = first_symbol("parallel request handling")
edit("docs/runbook.md")
seen.completed = { complete(client, "🦉 Ask Nigh"), complete(client, "请检查支付") }
io.stdout:write(vim.json.encode(seen))
