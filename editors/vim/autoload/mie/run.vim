" :MieRun

let s:place = '^<stdin>:\(\d\+\):\(\d\+\): \(error\|note\): \(.*\)'
let s:title = 'mie-lsp run'

function! mie#run#Function(arguments) abort
  " A blank after a comma or around a colon is inside a memref or a pointer.
  let words = split(substitute(a:arguments, '\s*\([,:]\)\s*', '\1', 'g'))
  call mie#run#Words(get(words, 0, '') =~# '^@' ? words : ['@'] + words)
endfunction

" They are the function, its arguments and any options.
function! mie#run#Words(words) abort
  if !executable('mie-lsp')
    return mie#message#Error(['mie-lsp is not on PATH; see :help mie-install'])
  endif
  let words = ['mie-lsp', 'run', '--line', line('.'), '-'] + a:words
  let [status, results, remarks] = mie#cli#Run(join(map(words, 'shellescape(v:val)')))

  let stop = match(remarks, s:place)
  call s:ListStack(stop < 0 ? [] : remarks[stop :])
  if status && stop < 0
    return mie#message#Error(map(remarks[-1 :], 'substitute(v:val, "<stdin>: ", "", "")'))
  endif
  if stop < 0
    echo join(remarks + (empty(results) ? ['returned'] : results), "\n")
    return
  endif
  if stop > 0
    echo join(remarks[: stop - 1], "\n")
  endif
  cfirst
endfunction

" It replaces the stack of an earlier run, and leaves any other list alone.
function! s:ListStack(lines) abort
  let items = []
  for [_, row, column, kind, text; _] in filter(map(a:lines, 'matchlist(v:val, s:place)'), '!empty(v:val)')
    let column = byteidxcomp(getline(row), column - 1) + 1
    call add(items, {'bufnr': bufnr(''), 'lnum': row, 'col': column, 'type': toupper(kind[0]), 'text': text})
  endfor
  let is_ours = getqflist({'title': 1}).title ==# s:title
  if is_ours || !empty(items)
    call setqflist([], is_ours ? 'r' : ' ', {'title': s:title, 'items': items})
  endif
endfunction
