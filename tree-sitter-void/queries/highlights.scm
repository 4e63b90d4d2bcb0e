(heading) @markup.heading

(html_comment) @comment

[
  (fence_open)
  (fence_close)
] @punctuation.delimiter

(code_block
  (fence_content) @markup.raw.block)
