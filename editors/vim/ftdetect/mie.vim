autocmd BufNewFile,BufRead *.mie setlocal filetype=mie
