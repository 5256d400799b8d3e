autocmd BufRead,BufNewFile *.tenon setfiletype tenon
