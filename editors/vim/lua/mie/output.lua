-- Connects the panes of :MieOutput to the built-in client.

local M = {}

--- The client that has been asked to fill each pane, by its URI.
local clients = {}

function M.notify(input, method, params)
  if method == 'mie/showOutput' then
    clients[params.uri] = vim.lsp.get_clients({ name = 'mie', bufnr = input })[1]
  end
  local client = clients[params.uri]
  if not client or client:is_stopped() then
    return
  end
  if method == 'mie/showOutput' then
    params.textDocument = vim.lsp.util.make_text_document_params(input)
    -- Neovim attaches only files by itself.
    vim.lsp.buf_attach_client(vim.uri_to_bufnr(params.uri), client.id)
  end
  client:notify(method, params)
end

return M
