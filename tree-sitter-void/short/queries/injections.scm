((json) @injection.content
  (#set! injection.language "json"))

((xml) @injection.content
  (#set! injection.language "xml"))

((graphql) @injection.content
  (#set! injection.language "graphql"))

((yaml) @injection.content
  (#set! injection.language "yaml"))

((javascript) @injection.content
  (#set! injection.language "javascript"))

((python) @injection.content
  (#set! injection.language "python"))

((shell) @injection.content
  (#set! injection.language "bash"))
