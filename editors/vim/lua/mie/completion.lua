-- Neovim's default 'completeopt' puts the first item into the text as soon as a list opens, and shows no
-- list for a single item, so that CTRL-Y also copies a character from the line above.
local M = {}

-- The server has matched and ranked the items: `fuzzy` lets `ret` find `func.return`, and `nosort` keeps the order.
local LIST = 'menuone,popup,fuzzy,nosort'
local ASKED_FOR = LIST .. ',noinsert'
local WHILE_TYPING = LIST .. ',noselect'

local function is_our_list_open()
  local first = vim.fn.pumvisible() == 1 and vim.fn.complete_info({ 'items' }).items[1]
  return first and type(first.user_data) == 'table' and vim.tbl_get(first.user_data, 'nvim', 'lsp') ~= nil
end

--- Neovim would only filter the list, and keep its old row highlighted even on a finished word.
local function ask_again()
  vim.api.nvim_select_popupmenu_item(-1, false, false, {})
  vim.schedule(function()
    vim.lsp.omnifunc(1, '')
  end)
end

--- Sets the option for the buffer, unless the user has a value of their own.
local function set_options(buffer)
  local options = vim.bo[buffer]
  if options.completeopt ~= '' or vim.go.completeopt ~= vim.api.nvim_get_option_info2('completeopt', {}).default then
    return
  end
  options.completeopt = WHILE_TYPING
  vim.api.nvim_create_autocmd('ModeChanged', {
    buffer = buffer,
    callback = function(event)
      if event.match == 'n:i' then
        options.completeopt = WHILE_TYPING
      elseif vim.endswith(event.match, ':ix') then -- CTRL-X
        options.completeopt = ASKED_FOR
      end
    end,
  })
  vim.api.nvim_create_autocmd('InsertCharPre', {
    buffer = buffer,
    callback = function()
      if options.completeopt == ASKED_FOR and vim.v.char:match('[%w._-]') and is_our_list_open() then
        ask_again()
      else
        options.completeopt = WHILE_TYPING
      end
    end,
  })
end

function M.attach(client_id, buffer)
  set_options(buffer)
  -- 'autocomplete' alone asks the server once for each word, so a finished word would keep its list.
  local sources = vim.split(vim.bo[buffer].complete, ',')
  if vim.fn.exists('+autocomplete') == 1 and vim.o.autocomplete and vim.list_contains(sources, 'o') then
    vim.lsp.completion.enable(true, client_id, buffer, { autotrigger = true })
  end
end

return M
