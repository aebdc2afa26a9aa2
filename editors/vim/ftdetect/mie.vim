autocmd BufNewFile,BufRead *.mie,*.mie.log setlocal filetype=mie
