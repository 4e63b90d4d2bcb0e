local:
  variables:
    BASE_URL: "http://127.0.0.1:8787"
    SHOP_USER: "demo"
