# In a real project, Git ignores this file. Its values are masked wherever they would show.
local:
  variables:
    SHOP_PASSWORD: "open-sesame"
