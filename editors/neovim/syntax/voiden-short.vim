" The short form of a .void file, with its bodies and scripts in their own languages.
if exists('b:current_syntax')
  finish
endif

for [s:cluster, s:language] in [['Json', 'json'], ['Xml', 'xml'], ['Yaml', 'yaml'], ['Graphql', 'graphql'],
      \ ['Javascript', 'javascript'], ['Python', 'python'], ['Shell', 'sh']]
  execute 'silent! syntax include @voidenShort' .. s:cluster 'syntax/' .. s:language .. '.vim'
  unlet! b:current_syntax
endfor
syntax case match

syntax match voidenShortComment /^\s*\%(#\|\/\/\).*/
syntax match voidenShortLabel /^\s*###.*/
syntax match voidenShortMethod /^\u\+\ze\s/ nextgroup=voidenShortUrl
syntax match voidenShortUrl /.\+/ contained
syntax match voidenShortName /^[[:alnum:]_-]\+?\=\ze:\%(\s\|$\)/ nextgroup=voidenShortValue
syntax match voidenShortKeyword /^\%(??\|@\a\+\|<\ze\s\)/ nextgroup=voidenShortValue
syntax match voidenShortValue /.\+/ contained contains=voidenShortDescription
syntax match voidenShortDescription /  \/\/ .*/ contained

" A body goes on until a line that is syntax, or a comment after a blank line.
let s:end = 'end=/^\ze\%(###\|@\|??\|[<>] \|\n\/\/\)/ keepend'
execute 'syntax region voidenShortGraphqlBody start=/^\ze\%(\%(query\|mutation\|subscription\|fragment\)\>\|{\_s*\a\)/' s:end 'contains=@voidenShortGraphql'
execute 'syntax region voidenShortJsonBody start=/^\ze\%({\_s*["}]\|\[\)/' s:end 'contains=@voidenShortJson'
execute 'syntax region voidenShortXmlBody start=/^\ze<[[:alpha:]?!]/' s:end 'contains=@voidenShortXml'
execute 'syntax region voidenShortYamlBody matchgroup=voidenShortKeyword start=/^@body yaml.*/' s:end 'contains=@voidenShortYaml'

for [s:cluster, s:word] in [['Javascript', '\%(javascript\|old\)\='], ['Python', 'python'], ['Shell', 'shell']]
  execute 'syntax region voidenShortScript matchgroup=voidenShortKeyword keepend contains=@voidenShort' .. s:cluster
        \ 'start=/^[<>]\s*' .. s:word .. '\s*{%/ end=/\\\@<!%}\s*$/ end=/^\ze###/'
endfor

syntax sync clear
syntax sync match voidenShortSync grouphere NONE /^###/

highlight default link voidenShortComment Comment
highlight default link voidenShortDescription Comment
highlight default link voidenShortLabel Title
highlight default link voidenShortMethod Statement
highlight default link voidenShortUrl Underlined
highlight default link voidenShortName Identifier
highlight default link voidenShortKeyword Keyword
highlight default link voidenShortValue String

let b:current_syntax = 'voiden-short'
