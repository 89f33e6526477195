-- Run by `go test ./editors/...`, in a committed copy of testdata/example with a guide in each doc format added.

local function await(what, probe)
  local found
  assert(vim.wait(60000, function()
    found = probe()
    return found
  end, 10), 'gave up waiting for ' .. what)
  return found
end

local function open(file)
  vim.cmd.edit(file)
  local bufnr = vim.api.nvim_get_current_buf()
  await('archls to attach to ' .. file, function() return vim.lsp.get_clients({ bufnr = bufnr, name = 'archls' })[1] end)
  return bufnr
end

local function move_to(words)
  vim.api.nvim_win_set_cursor(0, { 1, 0 })
  assert(vim.fn.search('\\V' .. words, 'c') > 0, words .. ' is not in the buffer')
end

local function text(bufnr)
  return table.concat(vim.api.nvim_buf_get_lines(bufnr, 0, -1, false), '\n')
end

--- Waits until a lens is drawn.
local function await_lens(bufnr, words)
  vim.api.nvim_set_current_buf(bufnr)
  await('the lens ' .. words, function()
    vim.cmd('redraw!')
    return vim.inspect(vim.api.nvim_buf_get_extmarks(bufnr, -1, 0, -1, { details = true })):find(words, 1, true)
  end)
end

--- Runs an action, and returns the quickfix list that it opens as "file:line" strings.
local function listed(action)
  vim.fn.setqflist({}, 'f')
  action()
  local items = await('the quickfix list', function() return #vim.fn.getqflist() > 0 and vim.fn.getqflist() end)
  vim.cmd.cclose()
  return table.concat(vim.tbl_map(function(item)
    return vim.fn.fnamemodify(vim.fn.bufname(item.bufnr), ':.') .. ':' .. item.lnum
  end, items), ' ')
end

local function same(got, want)
  assert(got == want, ('got %s, want %s'):format(vim.inspect(got), vim.inspect(want)))
end

local function codes(bufnr)
  return table.concat(vim.tbl_map(function(d) return d.code end, vim.diagnostic.get(bufnr)), ' ')
end

-- Hover and references on a path in a doc.
local doc = open('docs/billing.md')
move_to('refunds.py')
await_lens(doc, '1 dependent · 1 transitive')
vim.lsp.buf.hover()
local float = await('the hover', function() return vim.b[doc].lsp_floating_preview end)
assert(text(vim.api.nvim_win_get_buf(float)):find('Used by: orders.py', 1, true))
vim.api.nvim_win_close(float, true)
same(listed(vim.lsp.buf.references), 'shop/checkout/orders.py:3')
same(listed(vim.cmd.ArchlsDependents), 'shop/checkout/orders.py:3')

-- A lens opens the dependents.
move_to('# Billing')
same(listed(vim.lsp.codelens.run), 'shop/checkout/orders.py:3')

-- Typing a parameter makes the doc stale before any save, and its lens follows; undo clears both.
local code = open('shop/billing/refunds.py')
move_to('):')
vim.cmd('normal! i, reason: str')
await('stale-doc', function() return codes(doc) == 'stale-doc' end)
await_lens(doc, '1 stale doc')
await('the status', function() return require('archls').status() == '1 stale doc' end)
same(listed(vim.cmd.ArchlsStale), 'docs/billing.md:3')
vim.api.nvim_set_current_buf(code)
vim.cmd('silent undo')
await('stale-doc to clear', function() return codes(doc) == '' end)

-- The lens of an edited buffer follows a change on disk.
vim.fn.writefile({ 'import shop.billing.refunds' }, 'shop/ledger/audit.py')
await_lens(code, '2 dependents')

-- The impact has an unsaved change, and lists each dependent at its import.
move_to('):')
vim.cmd('normal! i, note: str')
local places = listed(vim.cmd.ArchlsImpact)
assert(places:find('shop/checkout/orders.py:3 .*docs/billing.md:%d .*tests/test_orders.py'), places)
assert(text(0):find('refund  signature changed', 1, true), text(0))
vim.cmd.normal('q')

-- A review shows the change, then records it.
await('stale-doc again', function() return codes(doc) == 'stale-doc' end)
vim.api.nvim_set_current_buf(doc)
local shown
vim.ui.select = function(choices, _, choose)
  shown = text(0)
  choose(choices[1])
end
vim.cmd.ArchlsReview()
await('the review to clear it', function() return codes(doc) == '' end)
assert(shown:find('+ def refund(order: str, cents: int, note: str)', 1, true), shown)
same(vim.fn.filereadable('.archls/reviews/docs/billing.md.review'), 1)

-- Each doc format has findings, a hover, and a lens that opens the commits to a section's code.
for _, file in ipairs({ 'guides/one.md', 'guides/two.rst', 'guides/three.adoc' }) do
  local guide = open(file)
  await('the broken link of ' .. file, function() return codes(guide) == 'broken-link' end)
  await_lens(guide, '1 commit to its code since this was written')
  move_to('export.py')
  vim.lsp.buf.hover()
  float = await('the hover in ' .. file, function() return vim.b[guide].lsp_floating_preview end)
  assert(text(vim.api.nvim_win_get_buf(float)):find('Used by: nightly.py', 1, true))
  vim.api.nvim_win_close(float, true)
  move_to('Exports')
  vim.lsp.codelens.run()
  await('the drift of ' .. file, function() return vim.bo.filetype == 'archls' end)
  assert(text(0):find(file .. ', Exports', 1, true) and text(0):find('Export the orders', 1, true), text(0))
  vim.cmd.normal('q')
end

-- A Compose file has its services, and its paths are checked.
local compose = open('compose.yaml')
await('the missing folder', function() return codes(compose) == 'unmatched-path' end)
await_lens(compose, '1 service needs this')
move_to('exporter')
same(listed(vim.lsp.buf.references), 'compose.yaml:6')
local owners = open('.github/CODEOWNERS')
await('the pattern that matches nothing', function() return codes(owners) == 'unmatched-path' end)

vim.cmd.ArchlsWhy('ledger')
await('the tree', function() return vim.bo.filetype == 'archls' end)
assert(text(0):find('└── billing', 1, true), text(0))
vim.cmd.normal('q')

local address
vim.ui.open = function(url) address = url end
vim.cmd.ArchlsMap()
await('the address of the map', function() return address end)
local port, token = address:match('^http://127%.0%.0%.1:(%d+)(/%w+/)$')
local page = ''
local socket = vim.fn.sockconnect('tcp', '127.0.0.1:' .. port, { on_data = function(_, lines) page = page .. table.concat(lines, '\n') end })
vim.fn.chansend(socket, 'GET ' .. token .. ' HTTP/1.0\r\nHost: 127.0.0.1\r\n\r\n')
await('the map', function() return page:find('Open ledger', 1, true) or page:find('blast radius of ledger', 1, true) end)

vim.cmd('silent checkhealth archls')
await('the health report', function() return text(0):find(': ready', 1, true) end)
assert(text(0):find('archls version', 1, true) and not text(0):find('ERROR'), text(0))

local help = vim.fn.tempname()
vim.fn.mkdir(help .. '/doc', 'p')
vim.uv.fs_copyfile(vim.api.nvim_get_runtime_file('doc/archls.txt', false)[1], help .. '/doc/archls.txt')
vim.cmd.helptags(help .. '/doc')
vim.opt.runtimepath:prepend(help)
vim.cmd.help('ArchlsWhy')
same(vim.fs.basename(vim.api.nvim_buf_get_name(0)), 'archls.txt')
