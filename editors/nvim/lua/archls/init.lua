local M = {}

--- The latest archls/status of each workspace folder, by URI.
---@type table<string, { state: string, staleDocs: integer, message: string? }>
M.folders = {}

--- The server to run: one built in the checkout that holds this plugin, else the one on the PATH.
---@return string
function M.executable()
  local this = debug.getinfo(1, 'S').source:sub(2)
  local built = vim.fs.normalize(vim.fs.dirname(this) .. '/../../../../archls')
  return vim.fn.executable(built) == 1 and built or 'archls'
end

--- A few words for a status line; empty when all is well.
---@return string
function M.status()
  local stale = 0
  for _, folder in pairs(M.folders) do
    if folder.state ~= 'ready' then
      return 'archls: ' .. folder.state
    end
    stale = stale + folder.staleDocs
  end
  return stale == 0 and '' or ('%d stale doc%s'):format(stale, stale == 1 and '' or 's')
end

return M
