profiles:
  pkcs8: { hosts: localhost, ca: server.crt, cert: client.crt, key: client.key }
  pkcs1: { hosts: localhost, ca: server.crt, cert: client.crt, key: pkcs1.key }
  der: { hosts: localhost, ca: server.crt, cert: client.crt.der, key: client.key.der }
  encrypted: { hosts: localhost, ca: server.crt, cert: client.crt, key: aes.key, passphrase: "{{PASSPHRASE}}" }
  encrypted-3des: { hosts: localhost, ca: server.crt, cert: client.crt, key: 3des.key, passphrase: "{{PASSPHRASE}}" }
  pfx: { hosts: localhost, ca: server.crt, pfx: aes.p12, passphrase: "{{PASSPHRASE}}" }
  pfx-rc2: { hosts: localhost, ca: server.crt, pfx: rc2.p12, passphrase: "{{PASSPHRASE}}" }
  pfx-plain: { hosts: localhost, ca: server.crt, pfx: plain.p12 }
  pfx-open: { hosts: localhost, ca: server.crt, pfx: open.p12 }
  pfx-3des: { hosts: localhost, ca: server.crt, pfx: 3des.p12, passphrase: "{{PASSPHRASE}}" }
