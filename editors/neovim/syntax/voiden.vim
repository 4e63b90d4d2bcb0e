" For what tree-sitter cannot colour: Neovim comes without parsers for YAML and JSON.
if exists('b:current_syntax')
  finish
endif

runtime! syntax/markdown.vim
unlet! b:current_syntax
syntax include @voidenYaml syntax/yaml.vim
unlet! b:current_syntax
syntax include @voidenJson syntax/json.vim

syntax region voidenBlock matchgroup=Comment keepend contains=@voidenYaml
      \ start=/^ \{0,3}\z(`\{3,}\|\~\{3,}\)\s*void\%(\s.*\)\=$/ end=/^ \{0,3}\z1[`~]*\s*$/
syntax region voidenJsonSample matchgroup=Comment keepend contains=@voidenJson
      \ start=/^ \{0,3}\z(`\{3,}\|\~\{3,}\)\s*json\s*$/ end=/^ \{0,3}\z1[`~]*\s*$/

" A closing fence looks like an opening one, so start from a line that can only open.
syntax sync clear
syntax sync match voidenSync grouphere NONE /^\s*\n\ze \{0,3}[`~]\{3,}\s*\%(void\|json\)\>/

let b:current_syntax = 'voiden'
