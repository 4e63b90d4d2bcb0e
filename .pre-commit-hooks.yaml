- id: voiden-ls-check
  name: voiden-ls check
  description: Reports what is wrong with .void files, without sending a request. It needs voiden-ls on PATH.
  # Building the program would hold the first commit up for many minutes.
  language: system
  entry: voiden-ls check
  # A file's name may start with a dash.
  args: [--]
  files: (?i)\.void$
  # The program already uses every core.
  require_serial: true
