if vim.g.loaded_archls then
  return
end
vim.g.loaded_archls = true

if vim.fn.has('nvim-0.11') == 0 then
  vim.notify_once('archls needs Neovim 0.11 or later', vim.log.levels.WARN)
  return
end

vim.filetype.add({ filename = { CODEOWNERS = 'codeowners' } })
vim.lsp.enable('archls')

vim.api.nvim_create_autocmd('LspAttach', {
  group = vim.api.nvim_create_augroup('archls', {}),
  callback = function(event)
    local client = vim.lsp.get_client_by_id(event.data.client_id)
    if client and client.name == 'archls' then
      require('archls.lenses').refresh(event.buf)
    end
  end,
})

vim.api.nvim_create_user_command('ArchlsWhy', function(command)
  require('archls.commands').why(command.args)
end, { nargs = '?', complete = 'file', desc = 'Show the blast radius of a target, or of what is under the cursor' })

vim.api.nvim_create_user_command('ArchlsDependents', function()
  require('archls.commands').dependents()
end, { desc = 'List the dependents of what is under the cursor, or of this file' })

vim.api.nvim_create_user_command('ArchlsImpact', function(command)
  require('archls.commands').impact(command.args)
end, { nargs = '?', desc = 'Show the impact of my changes, or of all since a branch or commit' })

vim.api.nvim_create_user_command('ArchlsReview', function()
  require('archls.commands').review(0)
end, { desc = 'Show what changed in the code of this doc, and mark it as reviewed' })

vim.api.nvim_create_user_command('ArchlsStale', function()
  require('archls.commands').stale()
end, { desc = 'List the stale and missing docs' })

vim.api.nvim_create_user_command('ArchlsMap', function()
  require('archls.map').open()
end, { desc = 'Open the map of the project in a browser' })
