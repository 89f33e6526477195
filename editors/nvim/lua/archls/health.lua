local M = {}

function M.check()
  local health = vim.health
  health.start('archls')
  if vim.fn.has('nvim-0.11') == 0 then
    return health.error('archls needs Neovim 0.11 or later')
  end

  local server = vim.lsp.config.archls.cmd[1]
  if vim.fn.executable(server) == 0 then
    health.error(('`%s` is not on the PATH'):format(server), {
      'Run `go install ./cmd/archls` in a clone of archls (it needs a C compiler),',
      "or name the server: vim.lsp.config('archls', { cmd = { '/path/to/archls', 'serve' } })",
    })
  else
    local version = vim.system({ server, '--version' }, { text = true }):wait()
    health[version.code == 0 and 'ok' or 'error'](('%s (%s)'):format(vim.trim(version.stdout .. version.stderr), vim.fn.exepath(server)))
  end

  if vim.fn.executable('git') == 1 then
    health.ok('git is on the PATH')
  else
    health.warn('git is not on the PATH, so only reviewed docs can be checked against the code')
  end

  local folders = require('archls').folders
  for uri, folder in vim.spairs(folders) do
    local words = ('%s: %s'):format(vim.uri_to_fname(uri), folder.message or folder.state)
    health[folder.state == 'failed' and 'error' or 'ok'](words)
  end
  if not next(folders) then
    health.info('Not running. It starts with a doc or source file below a .git, an archls.yml or a project file such as go.mod.')
  end
end

return M
