-- Sets nvim-dap up, and tells the adapter what it cannot see: unsaved text, and the cursor.

local M = {}

local function send_text(session, buffer)
  local lines = vim.api.nvim_buf_get_lines(buffer, 0, -1, true)
  local edit = { path = vim.api.nvim_buf_get_name(buffer), text = table.concat(lines, '\n') .. '\n' }
  session:request('mie/edited', edit, function() end)
end

local function is_ours(session)
  return session.config.type == 'mie'
end

--- Where the expression is, if it is the one under the cursor in a Mie file.
local function place_of(expression)
  if vim.bo.filetype ~= 'mie' or vim.bo.buftype ~= '' or vim.fn.expand('<cexpr>') ~= expression then
    return nil
  end
  local column = vim.fn.utf16idx(vim.fn.getline('.'), vim.fn.col('.') - 1, true) + 1
  return { source = { path = vim.api.nvim_buf_get_name(0) }, line = vim.fn.line('.'), column = column }
end

--- nvim-dap does not say where a hover is, and the adapter needs that to rule out a namesake.
local function locate_hovers(session)
  local evaluate = session.evaluate
  function session:evaluate(arguments, callback)
    -- The hover's own window has the focus by now.
    local window = vim.bo.filetype == 'mie' and 0 or vim.fn.win_getid(vim.fn.winnr('#'))
    local place = arguments.context == 'hover'
      and vim.api.nvim_win_call(window, function()
        return place_of(arguments.expression)
      end)
    if not (place and callback) then
      return evaluate(self, arguments, callback)
    end
    return evaluate(self, vim.tbl_extend('force', arguments, place), function(refusal, answer)
      -- After an error, nvim-dap would show the variable of that name.
      callback(nil, refusal and { result = refusal.message, variablesReference = 0 } or answer)
    end)
  end
end

--- It runs ahead of `launch`, so that the run is of the text on the screen.
local function prepare(session)
  if not is_ours(session) then
    return
  end
  locate_hovers(session)
  for _, buffer in ipairs(vim.api.nvim_list_bufs()) do
    if vim.bo[buffer].filetype == 'mie' and vim.bo[buffer].modified then
      send_text(session, buffer)
    end
  end
end

function M.report_edit(buffer)
  local dap = require('dap')
  dap.listeners.before.initialize.mie = prepare
  for _, session in pairs(dap.sessions()) do
    if is_ours(session) then
      send_text(session, buffer)
    end
  end
end

--- Runs from the cursor's line, and stops at the first op. False if nvim-dap is not set up for Mie.
function M.debug(run)
  local dap = package.loaded.dap
  if not (dap and dap.adapters.mie) then
    return false
  end
  dap.run({
    type = 'mie',
    request = 'launch',
    name = 'The witness',
    program = vim.api.nvim_buf_get_name(0),
    ['function'] = run['function'],
    line = vim.fn.line('.'),
    args = run.arguments,
    stopOnEntry = true,
  })
  return true
end

function M.setup()
  local dap = require('dap')
  dap.listeners.before.initialize.mie = prepare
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
