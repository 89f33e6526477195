-- Neovim 0.11 ignores the server's request to refresh lenses, and 0.12 does once
-- a buffer has been edited, so the plugin refreshes them itself.
local M = {}

---@param bufnr integer
function M.refresh(bufnr)
  if vim.g.archls_lenses == false or not vim.api.nvim_buf_is_loaded(bufnr) then
    return
  end
  if vim.lsp.codelens.enable then
    vim.lsp.codelens.enable(false, { bufnr = bufnr })
    vim.lsp.codelens.enable(true, { bufnr = bufnr })
  else
    vim.lsp.codelens.refresh({ bufnr = bufnr })
  end
end

---@param client_id integer
function M.refresh_all(client_id)
  local client = vim.lsp.get_client_by_id(client_id)
  for bufnr in pairs(client and client.attached_buffers or {}) do
    M.refresh(bufnr)
  end
end

return M
