" :MieGraph

function! mie#graph#Open(symbol, modifiers) abort
  if !executable('mie-lsp')
    return mie#message#Error(['mie-lsp is not on PATH; see :help mie-install'])
  endif
  let command = 'mie-lsp graph -'
  if !empty(a:symbol)
    " With `=`, a name that starts with a dash is not taken for an option.
    let command .= ' ' . shellescape('--symbol=' . substitute(a:symbol, '^@', '', ''))
  endif

  let error_file = tempname()
  try
    silent let dot = systemlist(command . ' 2>' . shellescape(error_file), getline(1, '$') + [''])
    let errors = filereadable(error_file) ? readfile(error_file) : []
  finally
    call delete(error_file)
  endtry
  if empty(dot)
    return mie#message#Error(empty(errors) ? ['mie-lsp found nothing to draw'] : errors)
  endif

  execute a:modifiers 'new'
  setlocal buftype=nofile bufhidden=wipe nobuflisted noswapfile nomodeline
  call setline(1, dot)
  setlocal filetype=dot
endfunction
