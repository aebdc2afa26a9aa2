" Runs `mie-lsp` on the text of the buffer.

" The exit status, the output and the errors.
function! mie#cli#Run(command) abort
  let [error_file, folder] = [tempname(), expand('%:p:h')]
  " Standard input takes the dialects of the working folder.
  noautocmd let previous = isdirectory(folder) ? chdir(folder) : ''
  try
    silent let output = systemlist(a:command . ' 2>' . shellescape(error_file), getline(1, '$') + [''])
    return [v:shell_error, output, filereadable(error_file) ? readfile(error_file) : []]
  finally
    call delete(error_file)
    if !empty(previous)
      noautocmd call chdir(previous)
    endif
  endtry
endfunction
