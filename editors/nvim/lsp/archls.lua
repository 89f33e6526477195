local lenses = require('archls.lenses')

---@type vim.lsp.Config
return {
  cmd = { require('archls').executable(), 'serve', '--stdio' },
  filetypes = {
    'markdown', 'markdown.mdx', 'mdx', 'rst', 'asciidoc', 'yaml', 'go', 'python', 'rust', 'java', 'kotlin', 'c', 'cpp',
    'typescript', 'typescriptreact', 'javascript', 'javascriptreact', 'vue', 'svelte', 'astro',
    'yaml.docker-compose', 'yaml.gitlab', 'yaml.github', 'yaml.helm-values', 'codeowners', 'proto',
  },
  -- The nearest folder with any of these, as on the command line.
  root_dir = function(bufnr, on_dir)
    local root = vim.fs.root(bufnr, function(name)
      return name == 'archls.yml' or name == '.beadloom' or name == '.git'
    end) or vim.fs.root(bufnr, { 'go.work', 'go.mod', 'package.json', 'pyproject.toml', 'Cargo.toml' })
    if root and root ~= vim.uv.os_homedir() and vim.fs.dirname(root) ~= root then
      on_dir(root)
    end
  end,
  workspace_required = true,
  -- The hover window shows Markdown source, in which each link would take a line.
  init_options = { hoverLinks = false, status = true, resolveLenses = true },
  capabilities = { workspace = { codeLens = { refreshSupport = true } } },
  commands = {
    ['archls.showDependents'] = function(command, context)
      local commands, locations, question = require('archls.commands'), command.arguments[3], command.arguments[4]
      if question then
        return commands.lens(context.bufnr, question)
      end
      commands.list('Dependents', locations, context.client_id)
    end,
    ['archls.showDrift'] = function(command, context)
      require('archls.commands').drift(context.bufnr, command.arguments[1].position)
    end,
    ['archls.review'] = function(_, context)
      require('archls.commands').review(context.bufnr)
    end,
  },
  handlers = {
    ['workspace/codeLens/refresh'] = function(_, _, context)
      lenses.refresh_all(context.client_id)
      return vim.NIL
    end,
    ['archls/status'] = function(_, status)
      require('archls').folders[status.folder] = status
      vim.cmd.redrawstatus()
    end,
  },
}
