-- Sets nvim-dap up, and tells the adapter of unsaved text, which it cannot read for itself.

local M = {}

local function send_text(session, buffer)
  local lines = vim.api.nvim_buf_get_lines(buffer, 0, -1, true)
  local edit = { path = vim.api.nvim_buf_get_name(buffer), text = table.concat(lines, '\n') .. '\n' }
  session:request('mie/edited', edit, function() end)
end

local function is_ours(session)
  return session.config.type == 'mie'
end

--- It runs ahead of `launch`, so that the run is of the text on the screen.
local function send_unsaved(session)
  for _, buffer in ipairs(vim.api.nvim_list_bufs()) do
    if is_ours(session) and vim.bo[buffer].filetype == 'mie' and vim.bo[buffer].modified then
      send_text(session, buffer)
    end
  end
end

function M.report_edit(buffer)
  local dap = require('dap')
  dap.listeners.before.initialize.mie = send_unsaved
  for _, session in pairs(dap.sessions()) do
    if is_ours(session) then
      send_text(session, buffer)
    end
  end
end

function M.setup()
  local dap = require('dap')
  dap.listeners.before.initialize.mie = send_unsaved
  dap.adapters.mie = { type = 'executable', command = 'mie-lsp', args = { 'debug' } }
  dap.configurations.mie = {
    {
      type = 'mie',
      request = 'launch',
      name = 'The function under the cursor',
      program = '${file}',
      line = function()
        return vim.fn.line('.')
      end,
      args = function()
        return vim.fn.input('Arguments: ')
      end,
    },
  }
end

return M
