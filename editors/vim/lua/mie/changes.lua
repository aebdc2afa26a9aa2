-- Asks the built-in client what changed, and shows the code lenses of pass logs.

local M = {}

local TIMEOUT_MS = 120000

function M.attached_client()
  vim.wait(TIMEOUT_MS, function()
    return vim.iter(vim.lsp.get_clients({ name = 'mie', _uninitialized = true })):all(function(client)
      return client.initialized
    end)
  end)
  return vim.lsp.get_clients({ name = 'mie', bufnr = 0 })[1]
end

--- About the current buffer.
---@return [any, string] # the result, and the problem if there is one
function M.ask(method, params)
  local client = M.attached_client()
  if not client then
    return { vim.NIL, 'the language server is not attached to this buffer; see :checkhealth mie' }
  end
  -- An empty dictionary of Vimscript comes with this mark.
  params[vim.type_idx] = nil
  params.textDocument = vim.lsp.util.make_text_document_params(0)
  local reply, problem = client:request_sync(method, params, TIMEOUT_MS, vim.api.nvim_get_current_buf())
  if not reply or reply.err then
    return { vim.NIL, reply and reply.err.message or 'mie-lsp gave no answer: ' .. tostring(problem) }
  end
  return { reply.result, '' }
end

--- Lenses are off unless asked for, and in a log they are the point.
function M.show_lenses(buffer)
  if vim.lsp.codelens.enable and vim.api.nvim_buf_call(buffer, vim.fn['mie#log#IsLog']) == 1 then
    vim.lsp.codelens.enable(true, { bufnr = buffer })
  end
end

return M
