((yaml) @injection.content
  (#set! injection.language "yaml")
  (#set! injection.combined))

((json) @injection.content
  (#set! injection.language "json"))

((xml) @injection.content
  (#set! injection.language "xml"))

((javascript) @injection.content
  (#set! injection.language "javascript"))

((python) @injection.content
  (#set! injection.language "python"))

((shell) @injection.content
  (#set! injection.language "bash"))
