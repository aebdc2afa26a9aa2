" The keys of the motions and text objects.

let s:cpo = &cpoptions
set cpoptions&vim

" Each is the modes, the default key, the name of the <Plug> mapping, and what gives its keys.
let s:mappings = [
      \ ['nxo', ']]', 'next-function', "mie#motion#Keys('function', 1)"],
      \ ['nxo', '[[', 'previous-function', "mie#motion#Keys('function', -1)"],
      \ ['nxo', '][', 'next-function-end', "mie#motion#Keys('end', 1)"],
      \ ['nxo', '[]', 'previous-function-end', "mie#motion#Keys('end', -1)"],
      \ ['nxo', ']b', 'next-block', "mie#motion#Keys('block', 1)"],
      \ ['nxo', '[b', 'previous-block', "mie#motion#Keys('block', -1)"],
      \ ['n', ']C', 'next-dump', "'<Cmd>' . v:count1 . 'MieNextDump<CR>'"],
      \ ['n', '[C', 'previous-dump', "'<Cmd>' . v:count1 . 'MiePreviousDump<CR>'"],
      \ ['xo', 'af', 'a-function', "mie#object#Keys('function', 0)"],
      \ ['xo', 'if', 'inner-function', "mie#object#Keys('function', 1)"],
      \ ['xo', 'a^', 'a-block', "mie#object#Keys('block', 0)"],
      \ ['xo', 'i^', 'inner-block', "mie#object#Keys('block', 1)"],
      \ ['xo', 'ao', 'an-op', "mie#object#Keys('op', 0)"],
      \ ['xo', 'io', 'inner-op', "mie#object#Keys('op', 1)"],
      \ ]

function! mie#mappings#Define() abort
  " They need <Cmd>.
  if !(has('patch-8.2.1978') || has('nvim'))
    return
  endif
  let has_defaults = !get(g:, 'no_plugin_maps') && !get(g:, 'no_mie_maps')
  for [modes, key, name, keys] in s:mappings
    let plug = '<Plug>(mie-' . name . ')'
    for mode in split(modes, '\zs')
      call s:Map(mode, 'noremap <expr>', plug, keys)
      if has_defaults && !hasmapto(plug, mode)
        call s:Map(mode, 'map', key, plug)
      endif
    endfor
  endfor
  if has_defaults && empty(bufname('')) && mie#server#IsSupported()
    call s:Map('n', 'noremap', '<C-]>', '<Cmd>call mie#definition#Jump()<CR>')
  endif
endfunction

function! s:Map(mode, command, key, value) abort
  execute a:mode . a:command '<buffer>' a:key a:value
  let b:undo_ftplugin .= printf(" | execute 'silent! %sunmap <buffer> %s'", a:mode, a:key)
endfunction

let &cpoptions = s:cpo
unlet s:cpo
