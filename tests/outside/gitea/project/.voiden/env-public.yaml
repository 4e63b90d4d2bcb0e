# GITEA_URL and GITEA_PASSWORD come from the process.
local:
  variables:
    API: "{{GITEA_URL}}/api/v1"
    LOGIN: gardener
    ISSUE_COUNT: "3"
