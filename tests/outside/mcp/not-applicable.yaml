# The conformance scenarios that do not apply to this server, and why.
server:
  # They need a capability that it does not declare: logging, completion, prompts, subscriptions.
  - logging-set-level
  - completion-complete
  - prompts-list
  - prompts-get-simple
  - prompts-get-with-args
  - prompts-get-embedded-resource
  - prompts-get-with-image
  - resources-subscribe
  - resources-unsubscribe
  # They call a test tool by its fixed name. Our own tests cover text, errors and progress with the real tools.
  - tools-call-simple-text
  - tools-call-error
  - tools-call-with-progress
  - tools-call-image
  - tools-call-audio
  - tools-call-embedded-resource
  - tools-call-mixed-content
  - tools-call-with-logging
  - tools-call-sampling
  - tools-call-elicitation
  - elicitation-sep1034-defaults
  - elicitation-sep1330-enums
  - json-schema-2020-12
  - server-sse-polling
  # They read a test resource by its fixed URI.
  - resources-read-text
  - resources-read-binary
  - resources-templates-read
