function! mie#message#Error(lines) abort
  echohl ErrorMsg
  for line in a:lines
    echomsg line
  endfor
  echohl None
endfunction

" A message that is wider than the window would wait for a key.
function! mie#message#Tell(message) abort
  redraw
  echomsg strcharpart(a:message, 0, v:echospace)
endfunction
