((front_matter) @injection.content
  (#set! injection.language "yaml"))

(void_block
  (fence_content) @injection.content
  (#match? @injection.content "body: *[|>]")
  (#set! injection.language "voiden_block"))

(void_block
  (fence_content) @injection.content
  (#not-match? @injection.content "body: *[|>]")
  (#set! injection.language "yaml"))

([
  (prose)
  (code_block)
] @injection.content
  (#set! injection.language "markdown")
  (#set! injection.include-children))
