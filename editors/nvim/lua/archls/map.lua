-- Opens the map in a browser. Each root has one `archls web`, which ends with Neovim.
local M = {}

--- The address of each root's map, or false while its server starts.
---@type table<string, string|false>
local addresses = {}

local function show(address)
  vim.notify('archls: the map is at ' .. address)
  vim.ui.open(address)
end

function M.open()
  local client = vim.lsp.get_clients({ name = 'archls', bufnr = 0 })[1] or vim.lsp.get_clients({ name = 'archls' })[1]
  if not client or not client.root_dir then
    return vim.notify('archls: open a file of the project first; see :checkhealth archls', vim.log.levels.WARN)
  end
  local root, complaint = client.root_dir, ''
  if addresses[root] ~= nil then
    return addresses[root] and show(addresses[root])
  end
  addresses[root] = false
  vim.fn.jobstart({ client.config.cmd[1], 'web', '--project', root }, {
    on_stdout = function(_, lines)
      if not addresses[root] and vim.startswith(lines[1], 'http://') then
        addresses[root] = lines[1]
        show(lines[1])
      end
    end,
    on_stderr = function(_, lines)
      complaint = complaint .. table.concat(lines, '\n')
    end,
    on_exit = function()
      if addresses[root] == false then
        vim.notify(vim.trim(complaint), vim.log.levels.ERROR)
      end
      addresses[root] = nil
    end,
  })
end

return M
