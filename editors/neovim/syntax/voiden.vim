" For what tree-sitter cannot colour: Neovim comes without parsers for YAML and JSON.
if exists('b:current_syntax')
  finish
endif

runtime! syntax/markdown.vim
unlet! b:current_syntax
syntax include @voidenYaml syntax/yaml.vim
unlet! b:current_syntax
syntax include @voidenJson syntax/json.vim
unlet! b:current_syntax
syntax include @voidenScript syntax/javascript.vim

syntax region voidenBlock matchgroup=Comment keepend contains=@voidenYaml,voidenCodeBlock
      \ start=/^ \{0,3}\z(`\{3,}\|\~\{3,}\)\s*void\%(\s.*\)\=$/ end=/^ \{0,3}\z1[`~]*\s*$/
" JavaScript's rules also fit JSON, and find no fault with its comments and variables.
syntax region voidenCodeBlock contained contains=@voidenYaml,voidenCode
      \ start=/^type: *\%(json_body\|gqlvariables\|pre_script\|post_script\)\>/
      \ end=/^\ze\%(---\| *language: *\W\=\%(python\|shell\)\)/
syntax region voidenCode contained keepend contains=@voidenScript matchgroup=Identifier
      \ start=/^  body: *[|>][-+]\=\s*$/ end=/^\ze \{0,2}\S/
syntax region voidenJsonSample matchgroup=Comment keepend contains=@voidenJson
      \ start=/^ \{0,3}\z(`\{3,}\|\~\{3,}\)\s*json\s*$/ end=/^ \{0,3}\z1[`~]*\s*$/

" A closing fence looks like an opening one, so start from a line that can only open.
syntax sync clear
syntax sync match voidenSync grouphere NONE /^\s*\n\ze \{0,3}[`~]\{3,}\s*\%(void\|json\)\>/

let b:current_syntax = 'voiden'
