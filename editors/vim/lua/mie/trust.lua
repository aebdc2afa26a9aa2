-- Trust by `vim.secure`: a project's code runs once its mie.toml, or its folder, has had `:trust`.

local M = {}

local function read(path)
  local file = io.open(path, 'rb')
  if not file then
    return ''
  end
  local text = file:read('*a')
  file:close()
  return text or ''
end

--- `vim.secure.read` would stop to ask on opening a file. It also follows a link, so a stranger's
--- mie.toml could borrow the trust of another project's. Hence this reads the database.
---@return table # initialization options
function M.options(root)
  local entries = vim.split(read(vim.fn.stdpath('state') .. '/trust'), '\n')
  local folder = vim.uv.fs_realpath(root) or root
  local path = vim.fs.joinpath(folder, 'mie.toml')
  local text = read(path)
  local options = { trustRemedy = 'open mie.toml and run :trust' }
  if text:find('\0', 1, true) or vim.list_contains(entries, '! ' .. path) then
    return options
  elseif vim.list_contains(entries, 'directory ' .. folder) then
    options.trustWorkspace = true
  elseif vim.list_contains(entries, vim.fn.sha256(text) .. ' ' .. path) then
    options.trustWorkspace, options.trustedSettings = true, text
  end
  return options
end

local function options_of(config)
  return vim.fn['mie#trust#Options'](config.root_dir or '')
end

function M.before_init(params, config)
  config.mie_trust = options_of(config)
  params.initializationOptions = vim.tbl_extend('keep', config.init_options or {}, config.mie_trust)
end

--- A server learns of trust only as it starts, and `:trust` raises no event.
function M.restart_if_changed(buffer)
  for _, client in ipairs(vim.lsp.get_clients({ name = 'mie', bufnr = buffer })) do
    local config = client.config
    if config.root_dir and config.mie_trust and not vim.deep_equal(config.mie_trust, options_of(config)) then
      local buffers = vim.tbl_keys(client.attached_buffers)
      for _, each in ipairs(buffers) do
        vim.lsp.buf_detach_client(each, client.id)
      end
      client:stop()
      for _, each in ipairs(buffers) do
        vim.lsp.start(config, { bufnr = each })
      end
    end
  end
end

return M
