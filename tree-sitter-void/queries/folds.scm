[
  (front_matter)
  (void_block)
  (code_block)
  (html_comment)
] @fold
