local M = {}

local function say(message, level)
  vim.notify('archls: ' .. message, level or vim.log.levels.INFO)
end

--- Runs one of the server's commands about the cursor's place in a buffer.
---@param done fun(result: any, client: vim.lsp.Client)
local function ask(bufnr, command, argument, done)
  local client = vim.lsp.get_clients({ name = 'archls', bufnr = bufnr })[1]
  if client then
    argument.uri = vim.uri_from_bufnr(bufnr)
    argument.position = argument.position or vim.lsp.util.make_position_params(0, client.offset_encoding).position
  else
    client = vim.lsp.get_clients({ name = 'archls' })[1]
  end
  if not client then
    return say('not running; see :checkhealth archls', vim.log.levels.WARN)
  end
  client:request('workspace/executeCommand', { command = command, arguments = { next(argument) and argument or vim.empty_dict() } }, function(err, result)
    if err then
      return say(err.message, vim.log.levels.ERROR)
    end
    done(result, client)
  end)
end

--- Shows text in a window below, which q closes.
local function show(text, syntax)
  local lines = vim.split(vim.trim(text), '\n')
  local bufnr = vim.api.nvim_create_buf(false, true)
  vim.api.nvim_buf_set_lines(bufnr, 0, -1, false, lines)
  local window = vim.api.nvim_open_win(bufnr, true, { split = 'below', win = -1, height = math.min(#lines + 1, math.floor(vim.o.lines / 2)), style = 'minimal' })
  vim.bo[bufnr].modifiable, vim.bo[bufnr].bufhidden, vim.bo[bufnr].filetype = false, 'wipe', 'archls'
  vim.keymap.set('n', 'q', '<Cmd>close<CR>', { buffer = bufnr, nowait = true })
  for group, pattern in pairs(syntax) do
    vim.fn.matchadd(group, pattern)
  end
  return window
end

local function quickfix(title, items, none)
  if #items == 0 then
    return say(none)
  end
  vim.fn.setqflist({}, ' ', { title = 'archls: ' .. title, items = items })
  vim.cmd('botright copen ' .. math.min(#items + 1, 10))
end

--- Opens locations in the quickfix list.
function M.list(title, locations, client_id)
  local encoding = vim.lsp.get_client_by_id(client_id).offset_encoding
  quickfix(title, vim.lsp.util.locations_to_items(locations, encoding), 'no ' .. title:lower())
end

--- Opens the places of a lens, which the server finds only now.
function M.lens(bufnr, question)
  ask(bufnr, 'archls.dependents', question, function(locations, client)
    M.list(question.staleDocs and 'Stale docs' or question.tests and 'Tests' or 'Dependents', locations, client.id)
  end)
end

function M.dependents()
  ask(0, 'archls.overview', {}, function(overview, client)
    M.list('Dependents', vim.tbl_map(function(item) return item.edge end, overview.dependents), client.id)
  end)
end

---@param target string empty for what is under the cursor
function M.why(target)
  ask(0, 'archls.why', { target = target ~= '' and target or nil }, function(why)
    show(why.text, { Title = [[\%1l^\S\+\|^Depends on$\|^Used by$\|^\d\+ direct dependents\?]], Comment = [[[│├└─]\|\s(\w\+)]] })
  end)
end

---@param base string empty for what is not committed, or else the branch
function M.impact(base)
  ask(0, 'archls.impact', { base = base ~= '' and base or nil }, function(impact)
    if #impact.change.files == 0 then
      return say('nothing has changed')
    end
    vim.fn.setqflist({}, ' ', { title = 'archls: Impact', items = vim.tbl_map(function(place)
      return { filename = vim.uri_to_fname(place.uri), lnum = place.range.start.line + 1, text = place.kind .. ': ' .. place.text }
    end, impact.places) })
    show(impact.text, { Title = [[^\S.*]], Special = [[`[^`]*`]] })
    if #impact.places > 0 then
      say((':copen lists the dependents, docs and tests (%d)'):format(#impact.places))
    end
  end)
end

--- Shows how far the code of the section at a position has moved.
function M.drift(bufnr, position)
  ask(bufnr, 'archls.drift', { position = position }, function(drift)
    show(drift.text, { Title = [[^\S.*]], Removed = [[^    - .*]], Added = [[^    + .*]], Comment = [[^    \x\{7} ]] })
  end)
end

function M.review(bufnr)
  bufnr = bufnr == 0 and vim.api.nvim_get_current_buf() or bufnr
  ask(bufnr, 'archls.previewReview', {}, function(preview)
    local window = show(preview.text, { Removed = [[^    - .*]], Added = [[^    + .*]], Comment = [[^    \x\{7} .*]] })
    vim.cmd.redraw()
    vim.ui.select({ 'Mark as reviewed', 'Not yet' }, { prompt = ('Is %s still true?'):format(preview.path) }, function(choice)
      if choice ~= 'Mark as reviewed' then
        return
      end
      pcall(vim.api.nvim_win_close, window, true)
      ask(bufnr, 'archls.review', { token = preview.token }, function()
        say('reviewed ' .. preview.path .. '; commit .archls/reviews/')
      end)
    end)
  end)
end

function M.stale()
  ask(0, 'archls.staleDocs', {}, function(docs, client)
    quickfix('Stale docs', vim.tbl_map(function(doc)
      local item = vim.lsp.util.locations_to_items({ doc }, client.offset_encoding)[1]
      item.text = doc.verdict == 'missing' and doc.path .. ' is missing' or doc.reason
      return item
    end, docs), 'no stale docs')
  end)
end

return M
