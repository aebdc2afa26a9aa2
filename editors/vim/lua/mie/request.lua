-- Sends the requests of autoload/mie/request.vim through the built-in client.

local M = {}

--- By their tokens: the client, the request's id, and the group of its autocommands.
local waiting = {}

local function forget(token)
  local request = waiting[token]
  if request then
    waiting[token] = nil
    vim.api.nvim_del_augroup_by_id(request.group)
  end
  return request
end

local function finish(token, reply)
  forget(token)
  vim.fn['mie#request#Done'](token, reply)
end

--- False if the current buffer has no client.
function M.start(method, token)
  local client, buffer = require('mie.changes').attached_client(), vim.api.nvim_get_current_buf()
  if not client then
    return false
  end
  local group = vim.api.nvim_create_augroup(token, {})
  vim.api.nvim_create_autocmd('LspProgress', {
    group = group,
    callback = function(event)
      if event.data.params.token == token then
        vim.fn['mie#request#Progress'](token, event.data.params.value)
      end
    end,
  })
  vim.api.nvim_create_autocmd('LspDetach', {
    group = group,
    buffer = buffer,
    callback = vim.schedule_wrap(function(event)
      if event.data.client_id == client.id then
        M.cancel(token)
        finish(token, { error = { message = 'mie-lsp has stopped, or the log was closed' } })
      end
    end),
  })
  local params = { textDocument = vim.lsp.util.make_text_document_params(buffer), workDoneToken = token }
  local _, id = client:request(method, params, function(problem, result)
    finish(token, problem and { error = { message = problem.message } } or { result = result or vim.NIL })
  end, buffer)
  waiting[token] = { client = client, id = id, group = group }
  return true
end

function M.cancel(token)
  local request = forget(token)
  if request and not request.client:is_stopped() then
    request.client:cancel_request(request.id)
  end
end

return M
