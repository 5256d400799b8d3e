if exists("b:current_syntax")
  finish
endif

" Few words are reserved, so a keyword counts only where it is not a field, an option or a call.
syntax match tenonKeyword /\v\.@1<!<(library|requires|param|let|type|connection|source|target|function|flow|sync|test|palette|return|sql|lua|example|given|expect)>(\s*:|[.(])@!/
syntax match tenonStep /\v\.@1<!<(from|in|join|left|right|full|semi|anti|lookup|nest|on|where|require|group|by|all|order|asc|desc|distinct|limit|pause|map|into|rejects)>(\s*:|[.(])@!/
syntax match tenonOperator /\v\.@1<!<(and|or|not|is|if|then|else)>(\s*:)@!/
syntax match tenonConstant /\v\.@1<!<(null|true|false)>(\s*:)@!/
syntax match tenonFunction /\v<(\h\w*::)?\h\w*\ze\(/
syntax match tenonType /\v\.@1<!<(text|bytes|bool|int|decimal|float|date|time|datetime|timestamp|duration|record|json\(@!)>(\s*:)@!/
syntax match tenonNumber /\v<\d+(\.\d+)?([eE][-+]?\d+)?(ms|s|m|h|d)?>/
syntax match tenonParam /\$\h\w*/
syntax match tenonKey /`[^`]\+`\|@\h\w*\|#text\>/

syntax match tenonEscape /\\u\x\{4}\|\\./ contained
syntax region tenonString start=/"/ skip=/\\./ end=/"/ oneline contains=tenonEscape
syntax region tenonString start=/'/ skip=/\\./ end=/'/ oneline contains=tenonEscape
syntax region tenonString start=/\<r\z(["']\)/ end=/\z1/ oneline
syntax region tenonString start=/"""/ end=/"""/
syntax match tenonComment "//.*" contains=@Spell
syntax match tenonDoc "///.*" contains=@Spell
syntax sync fromstart

highlight default link tenonKeyword Keyword
highlight default link tenonStep Statement
highlight default link tenonOperator Operator
highlight default link tenonConstant Constant
highlight default link tenonFunction Function
highlight default link tenonType Type
highlight default link tenonNumber Number
highlight default link tenonParam Identifier
highlight default link tenonKey Identifier
highlight default link tenonEscape SpecialChar
highlight default link tenonString String
highlight default link tenonComment Comment
highlight default link tenonDoc SpecialComment

let b:current_syntax = "tenon"
